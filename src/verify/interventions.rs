//! What was done to games from outside their play: rulings, changes of player, abandonments and looks at the cards.
#![deny(clippy::wildcard_enum_match_arm)]

use serde::Serialize;

use super::valid::Valid;
use crate::lang::{Lang, say};
use crate::log::kinds::Effect;
use crate::log::relation::History;
use crate::log::{Change, Player, Verdict};
use crate::paper::Row;
use crate::rules::{Points, Seat};

/// The interventions in an audit's valid games. They are no fault, but they change who won.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Interventions {
    /// The rulings, also those that were undone.
    pub rulings: u64,
    /// The times that someone else took over a seat.
    pub player_changes: u64,
    /// The games that were given up.
    pub abandonments: u64,
    /// The times that the operator asked for a running game's cards.
    pub shown: u64,
    /// The times that a seat got a key after its first.
    pub new_phones: u64,
    /// The first [`Interventions::MAX_LISTED`] of them all, in the order read.
    pub listed: Vec<Intervention>,
}

/// One ruling, change of player, abandonment or look at the cards. Its text is users' text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Intervention {
    /// The file or store.
    pub source: String,
    /// The game's id.
    pub game: String,
    /// The entry's number in the game's log, from 1.
    pub entry: u64,
    /// The number of actions before it.
    pub step: u64,
    /// What was done.
    #[serde(flatten)]
    pub kind: InterventionKind,
    /// The typed round that a ruling carries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    /// What is wrong in that round, such as a revoke. It is no finding of the audit.
    #[serde(rename = "evidenceShows", skip_serializing_if = "Option::is_none")]
    pub evidence_shows: Option<String>,
}

/// What an [`Intervention`] did. `player` is who sat in the seat just before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum InterventionKind {
    /// A ruling added to a seat's score, or took from it.
    #[non_exhaustive]
    Adjust { seat: Seat, player: String, points: Points, by: String, why: String },
    /// A ruling says that the game does not count.
    #[non_exhaustive]
    Void { by: String, why: String },
    /// Someone else took over a seat.
    #[non_exhaustive]
    Player { seat: Seat, player: String, successor: String },
    /// The game was given up.
    #[non_exhaustive]
    Abandon { reason: String },
    /// Someone else took over a seat, by a decision that says who made it and why.
    #[non_exhaustive]
    Substitute { seat: Seat, player: String, successor: String, by: String, why: String },
    /// A ruling ended the game with the scores so far.
    #[non_exhaustive]
    Stop { by: String, why: String },
    /// A ruling says that `player`, who was drawn in the seat, did not take part.
    #[non_exhaustive]
    Absent { seat: Seat, player: String, by: String, why: String },
    /// A ruling undid the one that is entry `revision`.
    #[non_exhaustive]
    Undo { revision: u64, by: String, why: String },
    /// A ruling let the game go on with real cards.
    #[serde(rename = "to-paper")]
    #[non_exhaustive]
    ToPaper { by: String, why: String },
    /// A ruling wrote a round of the sheet. `impossible` says why no legal round gives it, if none does.
    #[non_exhaustive]
    Round { number: u16, row: Row, impossible: Option<String>, by: String, why: String },
    /// The operator asked for the cards while they were secret.
    #[non_exhaustive]
    Shown {},
    /// A seat that has had a key got one again.
    #[serde(rename = "new-phone")]
    #[non_exhaustive]
    NewPhone { seat: Seat, player: String },
}

impl Interventions {
    /// The most that are listed. The counts are always whole.
    pub const MAX_LISTED: usize = 1000;

    /// How many there are, listed or not.
    pub fn count(&self) -> u64 {
        self.rulings + self.player_changes + self.abandonments + self.shown + self.new_phones
    }

    pub(super) fn of(game: Valid<'_>, source: &str, lang: Lang) -> Interventions {
        let mut found = Interventions::default();
        if !game.may_have_interventions() {
            return found;
        }
        let (mut players, mut step) = (game.header().setup().players.clone(), 0);
        let mut keyed = std::collections::HashSet::new();
        for (logged, entry) in game.entries().zip(1..) {
            step += u64::from(logged.action().is_some());
            if matches!(logged.change, Change::Key { seat, .. } if keyed.insert(seat)) {
                continue;
            }
            let Some(kind) = InterventionKind::of(&logged.change, game, &mut players, lang) else {
                continue;
            };
            *match kind {
                InterventionKind::Adjust { .. }
                | InterventionKind::Void { .. }
                | InterventionKind::Stop { .. }
                | InterventionKind::Absent { .. }
                | InterventionKind::Undo { .. }
                | InterventionKind::ToPaper { .. }
                | InterventionKind::Round { .. } => &mut found.rulings,
                InterventionKind::Player { .. } | InterventionKind::Substitute { .. } => {
                    &mut found.player_changes
                }
                InterventionKind::Abandon { .. } => &mut found.abandonments,
                InterventionKind::Shown {} => &mut found.shown,
                InterventionKind::NewPhone { .. } => &mut found.new_phones,
            } += 1;
            if found.listed.len() < Interventions::MAX_LISTED {
                let evidence =
                    if let Change::Ruling(ruling) = logged.change { ruling.evidence } else { None };
                #[cfg(feature = "tournament")]
                let evidence_shows = evidence.as_deref().and_then(|text| {
                    super::written_files::fault_in(text, game.header().setup().rules, lang)
                });
                #[cfg(not(feature = "tournament"))]
                let evidence_shows = None;
                let (source, game) = (source.to_owned(), game.id().to_owned());
                found.listed.push(Intervention {
                    source,
                    game,
                    entry,
                    step,
                    kind,
                    evidence,
                    evidence_shows,
                });
            }
        }
        found
    }

    pub(super) fn add(&mut self, more: Interventions) {
        self.rulings += more.rulings;
        self.player_changes += more.player_changes;
        self.abandonments += more.abandonments;
        self.shown += more.shown;
        self.new_phones += more.new_phones;
        let room = Interventions::MAX_LISTED - self.listed.len();
        self.listed.extend(more.listed.into_iter().take(room));
    }
}

impl InterventionKind {
    /// Also keeps `players` up to date.
    fn of(
        change: &Change,
        game: Valid<'_>,
        players: &mut [Player],
        lang: Lang,
    ) -> Option<InterventionKind> {
        Some(match change.effect() {
            Effect::Move(_)
            | Effect::TimeOut(_)
            | Effect::Deal(_)
            | Effect::SetClock(_)
            | Effect::Resume
            | Effect::Paper(_)
            | Effect::Mark(_)
            | Effect::Chance(_)
            | Effect::Revoke(_) => return None,
            Effect::Key(seat, _) => {
                InterventionKind::NewPhone { seat, player: players[seat.index()].label(seat, lang) }
            }
            Effect::Shown => InterventionKind::Shown {},
            Effect::Seat(seat, successor) => {
                let player = std::mem::replace(&mut players[seat.index()], successor.clone());
                let (player, successor) = (player.title(seat, lang), successor.title(seat, lang));
                if let Change::Substitute { by, why, .. } = change.clone() {
                    InterventionKind::Substitute { seat, player, successor, by, why }
                } else {
                    InterventionKind::Player { seat, player, successor }
                }
            }
            Effect::Rule(ruling) => {
                let (by, why) = (ruling.by.clone(), ruling.why.clone());
                match ruling.verdict {
                    Verdict::Void => InterventionKind::Void { by, why },
                    Verdict::Paper => InterventionKind::ToPaper { by, why },
                    Verdict::Round { number, row } => {
                        let impossible =
                            game.sheet().and_then(|sheet| sheet.scorer.readings(&row).err());
                        InterventionKind::Round {
                            number,
                            row,
                            impossible: impossible.map(|cause| cause.message(lang)),
                            by,
                            why,
                        }
                    }
                    Verdict::End => InterventionKind::Stop { by, why },
                    Verdict::Undo { revision } => InterventionKind::Undo { revision, by, why },
                    Verdict::Absent { seat } => {
                        let player = game.header().setup().players[seat.index()].label(seat, lang);
                        InterventionKind::Absent { seat, player, by, why }
                    }
                    Verdict::Adjust { seat, points } => {
                        let player = players[seat.index()].label(seat, lang);
                        InterventionKind::Adjust { seat, player, points, by, why }
                    }
                }
            }
            // An effect holds only what the fold needs, and that is not the reason.
            Effect::End(_) => {
                let Change::Abandon { reason } = change else { return None };
                InterventionKind::Abandon { reason: reason.clone() }
            }
        })
    }
}

#[cfg(feature = "tournament")]
impl Interventions {
    /// Where two had each other's chairs, a ruling on a seat falls on the one whose result it now is.
    pub(super) fn follow_swaps(&mut self, evening: &crate::tournament::Evening, source: &str) {
        let tables =
            evening.rounds().iter().flat_map(|it| it.tables.iter().zip(evening.credited(it)));
        for (table, credited) in tables.filter(|(table, credited)| table.seats != *credited) {
            for listed in
                self.listed.iter_mut().filter(|it| it.game == table.game && it.source == source)
            {
                if let InterventionKind::Adjust { seat, player, .. }
                | InterventionKind::Absent { seat, player, .. } = &mut listed.kind
                    && let Some(&Some(member)) = credited.get(seat.index())
                    && table.seats[seat.index()] != Some(member)
                {
                    *player = evening.labels().swap_remove(member);
                }
            }
        }
    }
}

impl Intervention {
    /// One line for people: where, then what. It quotes users' text.
    pub fn describe(&self, lang: Lang) -> String {
        let what = match &self.kind {
            InterventionKind::Adjust { player, points, by, why, .. } => {
                let points = points.to_f64();
                say!(
                    lang,
                    "ruling by {by}: {points:+} points for {player}: {why}",
                    "avgjørelse av {by}: {points:+} poeng til {player}: {why}"
                )
            }
            InterventionKind::Void { by, why } => say!(
                lang,
                "ruling by {by}: the game is void: {why}",
                "avgjørelse av {by}: kampen er annullert: {why}"
            ),
            InterventionKind::Player { seat, player, successor } => say!(
                lang,
                "{successor} took over seat {seat} from {player}",
                "{successor} overtok plass {seat} etter {player}"
            ),
            InterventionKind::Substitute { seat, player, successor, by, why } => say!(
                lang,
                "ruling by {by}: {successor} took over seat {seat} from {player}: {why}",
                "avgjørelse av {by}: {successor} overtok plass {seat} etter {player}: {why}"
            ),
            InterventionKind::ToPaper { by, why } => say!(
                lang,
                "ruling by {by}: the game went on with real cards: {why}",
                "avgjørelse av {by}: kampen fortsatte med ekte kort: {why}"
            ),
            InterventionKind::Round { number, impossible: None, by, why, .. } => say!(
                lang,
                "ruling by {by}: round {number} of the sheet was written: {why}",
                "avgjørelse av {by}: runde {number} ble ført på arket: {why}"
            ),
            InterventionKind::Round { number, impossible: Some(cause), by, why, .. } => say!(
                lang,
                "ruling by {by}: round {number} of the sheet stands, though {cause}: {why}",
                "avgjørelse av {by}: runde {number} på arket står, selv om {cause}: {why}"
            ),
            InterventionKind::Stop { by, why } => say!(
                lang,
                "ruling by {by}: the game ended with the scores so far: {why}",
                "avgjørelse av {by}: kampen ble avsluttet med poengene så langt: {why}"
            ),
            InterventionKind::Absent { player, by, why, .. } => say!(
                lang,
                "ruling by {by}: {player} was absent: {why}",
                "avgjørelse av {by}: {player} møtte ikke: {why}"
            ),
            InterventionKind::Undo { revision, by, why } => say!(
                lang,
                "ruling by {by}: entry {revision} is undone: {why}",
                "avgjørelse av {by}: oppføring {revision} er omgjort: {why}"
            ),
            InterventionKind::Shown {} => say!(
                lang,
                "the operator asked to see all the cards",
                "operatøren ba om å få se alle kortene"
            ),
            InterventionKind::NewPhone { player, .. } => say!(
                lang,
                "a phone began anew to sign for {player}",
                "en telefon begynte på nytt å signere for {player}"
            ),
            InterventionKind::Abandon { reason } => {
                say!(lang, "the game was abandoned: {reason}", "kampen ble avbrutt: {reason}")
            }
        };
        let what = match (&self.evidence, &self.evidence_shows) {
            (_, Some(fault)) => say!(
                lang,
                "{what}; its typed round shows: {fault}",
                "{what}; den nedskrevne runden viser: {fault}"
            ),
            (Some(_), None) => {
                say!(lang, "{what}; it has a typed round", "{what}; den har en nedskrevet runde")
            }
            (None, None) => what,
        };
        let Intervention { source, game, step, entry, .. } = self;
        say!(
            lang,
            "{source}: game {game}, step {step}: {what} (entry {entry})",
            "{source}: kamp {game}, steg {step}: {what} (oppføring {entry})"
        )
    }
}
