//! The level `bots`: each move of a bot's seat, or of a clock's stand-in, is recomputed from that seat's view.

use std::time::Duration;

use super::{BotCounts, Code, Finding, Options};
use crate::bots::{Bot, BotError, bot_moves};
use crate::lang::words;
use crate::log::{BotPin, Change, GameLog, Record};
use crate::parallel;

/// So many moves are recomputed side by side, so that one game can keep all cores busy.
const BATCH: usize = 256;

/// What a log calls an outside program.
const OUTSIDE: &str = "exec";

/// What recomputing some moves takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub(super) worlds: u64,
    pub(super) time: Duration,
    pub(super) costliest_move: Duration,
}

/// What the bots' moves in one game came to.
#[derive(Default)]
pub(super) struct Recomputed {
    pub(super) counts: BotCounts,
    /// The first wrong move, and the first move of each bot that cannot be recomputed.
    pub(super) findings: Vec<Finding>,
    /// No file can show how an outside program thought, so that fails only an audit that insists.
    pub(super) has_outside_program: bool,
}

/// The bots that a game pins, each found once.
struct Known<'a>(Vec<(BotPin, Result<Bot, BotError>)>, &'a [Record]);

impl Known<'_> {
    fn add(&mut self, pin: &BotPin) -> &Result<Bot, BotError> {
        if self.0.iter().all(|(known, _)| known != pin) {
            self.0.push((pin.clone(), Bot::from_pin(pin, self.1)));
        }
        self.get(pin)
    }

    fn get(&self, pin: &BotPin) -> &Result<Bot, BotError> {
        &self.0.iter().find(|(known, _)| known == pin).expect("each pin is added first").1
    }
}

/// The work that a game's receipts ask for after the revision `after`.
pub(super) fn work(log: &GameLog, after: u64) -> Work {
    let (mut work, mut bots) = (Work::default(), Known(Vec::new(), &[]));
    let has_worlds = |receipt: crate::log::Receipt| receipt.worlds() > 0;
    if !log.entries_after(after).any(|(entry, _)| entry.receipt.is_some_and(has_worlds)) {
        return work;
    }
    for (step, _, pin) in bot_moves(log).filter(|(step, ..)| step.revision > after) {
        if let (Ok(bot), Some(receipt)) = (bots.add(&pin), &step.entry.receipt) {
            let time = bot.cost(step.before.table(), receipt);
            work.worlds += u64::from(receipt.worlds());
            work.time += time;
            work.costliest_move = work.costliest_move.max(time);
        }
    }
    work
}

/// Recomputes the moves after the revision `after`, and tells `done` the cost of each.
pub(super) fn check(
    log: &GameLog,
    after: u64,
    records: &[Record],
    options: &Options,
    done: &(dyn Fn(Duration) + Sync),
) -> Recomputed {
    let (mut found, lang) = (Recomputed::default(), options.lang);
    let (mut bots, mut unknown) = (Known(Vec::new(), records), Vec::new());
    let mut moves = bot_moves(log).skip_while(|(step, ..)| step.revision <= after).peekable();
    while moves.peek().is_some() {
        let batch: Vec<_> = moves.by_ref().take(BATCH).collect();
        for (_, _, pin) in &batch {
            bots.add(pin);
        }
        let recomputed = parallel::map(batch, |(step, seat, pin)| {
            let (view, receipt) = (step.before.view(seat), step.entry.receipt.as_ref());
            let outcome = bots.get(&pin).as_ref().map(|bot| {
                let decision = bot.recompute(&view, &log.bot_key(seat), receipt);
                receipt.iter().for_each(|receipt| done(bot.cost(view.table(), receipt)));
                decision
            });
            (step, pin, outcome)
        });
        for (step, pin, outcome) in recomputed {
            let placed = |finding: Finding| {
                finding.at_entry(step.revision).at_step(log, step.step, step.before.table(), lang)
            };
            let receipt = step.entry.receipt.as_ref();
            let outcome = match outcome {
                Ok(outcome) => outcome,
                Err(_) if pin.name() == OUTSIDE && !options.bots => {
                    found.has_outside_program = true;
                    continue;
                }
                Err(error) => {
                    if !unknown.contains(&pin) {
                        found.findings.push(placed(Finding::quoting(Code::BotUnchecked, error)));
                        unknown.push(pin);
                    }
                    continue;
                }
            };
            let wrong = match outcome {
                Ok(decision) if Some(decision.action) == step.entry.action() => {
                    found.counts.decisions += 1;
                    found.counts.cut_short += u64::from(decision.is_cut_short);
                    found.counts.fell_back +=
                        u64::from(receipt.is_some_and(|receipt| !receipt.capped().is_empty()));
                    continue;
                }
                // The move that it would have made is left out, since that is a card of a hand.
                Ok(_) if matches!(step.entry.change, Change::TimedOut(_)) => Finding::new(
                    Code::BotMove,
                    words!(
                        "the clock's stand-in, {pin}, would not have made this move",
                        "klokkens stedfortreder, {pin}, ville ikke ha gjort dette trekket"
                    ),
                ),
                Ok(_) => Finding::new(
                    Code::BotMove,
                    words!(
                        "the seat's bot, {pin}, would not have made this move",
                        "boten på plassen, {pin}, ville ikke ha gjort dette trekket"
                    ),
                ),
                Err(error @ BotError::BadReceipt(_)) if receipt.is_none() => {
                    Finding::quoting(Code::BotReceiptMissing, error)
                }
                Err(error) => Finding::quoting(Code::BotReceipt, error),
            };
            found.findings.push(placed(wrong));
            return found;
        }
    }
    found
}
