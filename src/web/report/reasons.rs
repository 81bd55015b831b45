//! The bots' reasons, recomputed from their seats' views.
//!
//! Recomputing a move takes as long as making it did. So a long game's figures go first to the moves
//! that a reader will ask about.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;

use super::ReportOptions;
use super::hindsight::Hindsight;
use super::outline::Outline;
use super::texts::{LANGUAGES, TextId, Texts};
use crate::bots::clock::Deadline;
use crate::bots::reasons::{Reasons, shown};
use crate::bots::{Bot, bot_moves};
use crate::engine::{Phase, Table};
use crate::log::{BotPin, GameLog, Record, Step};
use crate::parallel;
use crate::printable::printable;
use crate::rules::Seat;
use crate::text::signs;

/// The work for one page, in sampled worlds times the cards that are left to play in them.
const WORK_PER_GAME: u64 = 3_000_000;
/// A world can be slow under a bot's own settings, so no figures are begun after this.
const TIME_PER_GAME: Duration = Duration::from_secs(60);
/// The moves that are in memory at once.
const BATCH: usize = 256;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Agrees,
    Differs,
    Unknown,
    Skipped,
}

#[derive(Serialize)]
pub(super) struct Told {
    bot: TextId,
    outcome: Outcome,
    /// The revision to ask the server about.
    #[serde(skip_serializing_if = "Option::is_none")]
    later: Option<u64>,
    text: Vec<TextId>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ratings: bool,
    /// The move, its figure, its side's tricks, and the trump meant with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<(String, f64, Option<f64>, Option<char>)>,
}

/// By revision, for each bot move that the report shows.
pub(super) fn recompute(
    log: &GameLog,
    records: &[Record],
    outline: &Outline,
    hindsight: &Hindsight,
    options: &ReportOptions,
    texts: &mut Texts,
) -> HashMap<u64, Told> {
    let moves = || {
        bot_moves(log).filter(|(step, seat, _)| {
            outline.shows(step) && options.seat.is_none_or(|own| own == *seat)
        })
    };
    let (skipped, deadline) = match options.all_reasons {
        _ if options.reasons_later => (moves().map(|it| it.0.revision).collect(), Deadline::NEVER),
        true => (Vec::new(), Deadline::NEVER),
        false => (beyond_budget(moves().map(|it| it.0), hindsight), Deadline::after(TIME_PER_GAME)),
    };
    let explain = |(step, seat, pin): (Step, Seat, BotPin)| {
        let is_skipped = worlds(&step) > 0
            && (skipped.binary_search(&step.revision).is_ok() || deadline.has_passed());
        let (outcome, reasons) = match Bot::from_pin(&pin, records) {
            Err(_) => (Outcome::Unknown, None),
            Ok(_) if is_skipped => (Outcome::Skipped, Some(Reasons::of_work(worlds(&step)))),
            Ok(bot) => weigh(&bot, log, &step, seat),
        };
        (step.revision, pin, outcome, reasons)
    };

    let (mut moves, mut all) = (moves().peekable(), HashMap::new());
    while moves.peek().is_some() {
        let batch = moves.by_ref().take(BATCH).collect();
        for (revision, pin, outcome, reasons) in parallel::map(batch, explain) {
            let later = matches!(outcome, Outcome::Skipped)
                .then_some(revision)
                .filter(|_| options.reasons_later);
            all.insert(
                revision,
                Told { later, ..Told::new(&pin, outcome, reasons.as_ref(), texts) },
            );
        }
    }
    all
}

/// One move's reasons and their texts as JSON, if it is a bot's, and that of `own` if there is one.
#[cfg(feature = "server")]
pub(crate) fn reason_data(
    log: &GameLog,
    records: &[Record],
    revision: u64,
    own: Option<Seat>,
) -> Option<String> {
    let (step, seat, pin) = bot_moves(log)
        .find(|(step, seat, _)| step.revision == revision && own.is_none_or(|own| own == *seat))?;
    let (outcome, reasons) = Bot::from_pin(&pin, records)
        .map_or((Outcome::Unknown, None), |bot| weigh(&bot, log, &step, seat));
    let mut texts = Texts::default();
    let told =
        serde_json::to_string(&Told::new(&pin, outcome, reasons.as_ref(), &mut texts)).ok()?;
    Some(format!(r#"{{"reasons":{told},"texts":{}}}"#, texts.into_list()))
}

fn weigh(bot: &Bot, log: &GameLog, step: &Step, seat: Seat) -> (Outcome, Option<Reasons>) {
    let view = step.before.view(seat);
    let Ok(decision) = bot.recompute(&view, &log.bot_key(seat), step.entry.receipt.as_ref()) else {
        return (Outcome::Unknown, None);
    };
    let agrees = Some(decision.action) == step.entry.action();
    let outcome = if agrees { Outcome::Agrees } else { Outcome::Differs };
    (outcome, Some(Reasons::of(bot, &view, &decision)))
}

impl Told {
    fn new(pin: &BotPin, outcome: Outcome, reasons: Option<&Reasons>, texts: &mut Texts) -> Told {
        let rows = reasons.iter().flat_map(|reasons| &reasons.candidates).map(|it| {
            let trump = it.trump.map(|suit| suit.symbol());
            (signs::action(it.action), shown(it.millipoints), it.millitricks.map(shown), trump)
        });
        let sentences = |lang| reasons.map_or_else(Vec::new, |reasons| reasons.sentences(lang));
        Told {
            bot: texts.add(|_| printable(&pin.to_string()).into_owned()),
            outcome,
            later: None,
            text: texts.add_all(LANGUAGES.map(sentences)),
            ratings: reasons.is_some_and(|reasons| reasons.are_ratings),
            rows: rows.collect(),
        }
    }
}

fn worlds(step: &Step) -> u32 {
    step.entry.receipt.as_ref().map_or(0, |receipt| receipt.worlds())
}

/// The revisions of the moves that get no figures, rising.
fn beyond_budget(moves: impl Iterator<Item = Step>, hindsight: &Hindsight) -> Vec<u64> {
    let rank = |step: &Step| {
        let is_costly = hindsight.cost(step).is_some_and(|cost| cost > 0);
        [hindsight.decides(step), hindsight.turn(step).is_some(), is_costly]
    };
    let mut moves: Vec<_> = moves
        .map(|step| {
            (Reverse((rank(&step), step.revision)), work(worlds(&step), step.before.table()))
        })
        .collect();
    moves.sort_unstable();
    let (mut left, mut skipped) = (WORK_PER_GAME, Vec::new());
    for (Reverse((_, revision)), work) in moves {
        match left.checked_sub(work) {
            Some(rest) => left = rest,
            None => skipped.push(revision),
        }
    }
    skipped.sort_unstable();
    skipped
}

fn work(worlds: u32, table: &Table) -> u64 {
    let cards = table.rules().tricks() * table.rules().seat_count() - table.played().len();
    // A discard has about four times the candidates of other moves.
    u64::from(worlds) * cards as u64 * if table.phase() == Phase::Discard { 4 } else { 1 }
}
