//! The data of a game's report. `assets/report/types.d.ts` describes it.

mod checks;
mod coaching;
mod findings;
mod frames;
mod hindsight;
mod outline;
mod reasons;
mod rule;
mod summary;
mod table;
mod texts;

use serde::Serialize;

pub use self::findings::finding_in_words;
use self::frames::{Remarks, Story};
use self::hindsight::Hindsight;
use self::outline::Outline;
#[cfg(feature = "server")]
pub(crate) use self::reasons::reason_data;
#[cfg(feature = "club")]
pub(crate) use self::summary::house_rules;
#[cfg(feature = "server")]
pub(super) use self::summary::result;
use self::texts::{TextId, Texts};
use crate::lang::Lang;
use crate::log::{GameLog, Record};
use crate::printable::printable;
use crate::rules::{Points, Seat};
use crate::text::Sight;
use crate::verify::{Finding, Report};

/// What a report holds, and how it opens.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// The language that it opens in. It has both.
    pub lang: Lang,
    /// Holds only what this seat knew. A seat that the table lacks knew what a spectator does.
    pub seat: Option<Seat>,
    /// Recomputes the figures behind every bot move, however long that takes.
    pub all_reasons: bool,
    /// Recomputes none, since the page can ask a server for each.
    pub(crate) reasons_later: bool,
}

/// All of the data but its long lists.
#[derive(Serialize)]
struct Overview {
    lang: &'static str,
    id: String,
    seat: Option<Seat>,
    rules: TextId,
    bots: Vec<TextId>,
    result: TextId,
    adjustments: Option<Vec<Points>>,
    omitted: Omitted,
    checks: checks::Checks,
}

#[derive(Serialize)]
struct Omitted {
    moves: u64,
    notices: u64,
}

/// A game's report as JSON, for `show(element, data)` in the module `report/viewer.js`. It holds
/// every hand unless a seat is chosen, but neither the seed nor the key.
///
/// `records` are those of the game's store or file, `audit` is an audit of this game alone, and
/// `fault` is what cut the log short, if anything did.
pub fn report_data(
    log: &GameLog,
    records: &[Record],
    audit: &Report,
    fault: Option<&Finding>,
    options: &ReportOptions,
) -> String {
    let (outline, mut texts) = (Outline::of(log), Texts::default());
    let sight = options.seat.map_or(Sight::Everybody, Sight::Seat);
    let hindsight = match sight {
        Sight::Everybody => Hindsight::of(&outline),
        _ => Hindsight::default(),
    };
    let reasons = reasons::recompute(log, records, &outline, &hindsight, options, &mut texts);
    let checks = checks::of(log, audit, fault, sight, &mut texts);
    let remarks = Remarks { reasons, coach: coaching::of(log, &hindsight, sight, &mut texts) };
    let story = Story::tell(log, fault, &outline, &hindsight, remarks, sight, &mut texts);
    let rest = Overview {
        lang: options.lang.pick("en", "no"),
        id: printable(log.id()).into_owned(),
        seat: options.seat,
        rules: texts.add(|lang| summary::house_rules(log.game().table().rules(), lang)),
        bots: summary::bots(log, &mut texts),
        result: texts.add(|lang| summary::result(log, fault, lang)),
        adjustments: summary::adjustments(log),
        omitted: Omitted { moves: outline.omitted_moves(), notices: outline.omitted_notices() },
        checks,
    };
    // The long lists are text already, since as values they would take thirty times the memory.
    let Story { frames, rounds, notices, lineups } = story;
    let (texts, rest) =
        (texts.into_list(), serde_json::to_string(&rest).expect("the report's keys are strings"));
    format!(
        r#"{{"frames":{frames},"rounds":{rounds},"notices":{notices},"lineups":{lineups},"texts":{texts},{}"#,
        &rest[1..]
    )
}
