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
