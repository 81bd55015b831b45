//! The scripts and styles in `assets/`, built into the program.

#[derive(Clone, Copy)]
pub(super) struct Asset {
    /// Below `assets/`.
    pub(super) path: &'static str,
    pub(super) text: &'static str,
}

macro_rules! assets {
    ($($path:literal),* $(,)?) => {
        &[$(Asset { path: $path, text: include_str!(concat!("assets/", $path)) }),*]
    };
}

/// What every page is drawn with. A module comes after those that it imports.
pub(super) const SHARED: &[Asset] = assets![
    "shared/base.css",
    "shared/table.css",
    "shared/scores.css",
    "shared/dom.js",
    "shared/words.js",
    "shared/cards.js",
    "shared/menu.js",
    "shared/table.js",
    "shared/scores.js",
    "shared/plot.js",
];

/// The report, in the same order.
pub(super) const REPORT: &[Asset] = assets![
    "report/report.css",
    "report/words.js",
    "report/frames.js",
    "report/address.js",
    "report/sight.js",
    "report/audit.js",
    "report/summary.js",
    "report/board.js",
    "report/move.js",
    "report/controls.js",
    "report/play.js",
    "report/viewer.js",
    "report/main.js",
];

/// What draws a season, in its own file and in the archive.
#[cfg(feature = "server")]
pub(super) const SEASON: &[Asset] = assets![
    "shared/standings.css",
    "shared/standings.js",
    "season/season.css",
    "season/words.js",
    "season/panels.js"
];

#[cfg(feature = "server")]
pub(super) const SEASON_FILE: &[Asset] = assets!["season/file.css", "season/main.js"];

/// The pages that a server has, after those.
#[cfg(feature = "server")]
pub(super) const APP: &[Asset] = assets![
    "print/sheets.css",
    "app/forms.css",
    "app/app.css",
    "app/play.css",
    "app/sheet.css",
    "app/desk.css",
    "app/sentence.js",
    "app/evening-words.js",
    "app/table-words.js",
    "app/witness-words.js",
    "app/words.js",
    "app/server.js",
    "app/storage.js",
    "app/api.js",
    "app/controls.js",
    "app/dialog.js",
    "app/shell.js",
    "app/link-field.js",
    "app/qr.js",
    "app/seats.js",
    "app/board.js",
    "witness/signer.js",
    "witness/view.js",
    "witness/notes.js",
    "witness/file.js",
    "witness/phone.js",
    "app/witness.js",
    "app/witness-panel.js",
    "app/access.js",
    "app/deck.js",
    "app/motion.js",
    "app/signals.js",
    "app/hand.js",
    "app/felt.js",
    "app/choices.js",
    "app/sheet-form.js",
    "app/sheet.js",
    "app/feed.js",
    "app/extras.js",
    "app/coach.js",
    "app/ending.js",
    "app/notices.js",
    "app/table.js",
    "app/lobby.js",
    "app/rules-form.js",
    "app/new-game.js",
    "app/home.js",
    "app/player.js",
    "app/projector.js",
    "app/results.js",
    "app/desk-room.js",
    "app/desk-mending.js",
    "app/desk-steps.js",
    "app/desk-tables.js",
    "app/desk-preview.js",
    "app/desk-players.js",
    "app/desk.js",
    "app/print.js",
    "app/people.js",
    "app/archive.js",
    "app/main.js",
];

/// What takes the place of `report/main.js` on a server.
#[cfg(feature = "server")]
pub(super) const SERVED_REPORT: &[Asset] = assets![
    "app/forms.css",
    "app/server.js",
    "app/storage.js",
    "app/api.js",
    "app/controls.js",
    "app/link-field.js",
    "app/served-report.js"
];
