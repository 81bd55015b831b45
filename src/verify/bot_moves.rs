//! The level `bots`: each move of a bot's seat, or of a clock's stand-in, is recomputed from that seat's view.

use super::{BotCounts, Finding};
use crate::bots::{Bot, BotError, bot_moves};
use crate::lang::Lang;
use crate::log::{BotPin, Change, GameLog, Record};
use crate::parallel;

/// So many moves are recomputed side by side, so that one game can keep all cores busy.
const BATCH: usize = 256;

/// Gives the game's first wrong move, and the first move of each bot that cannot be recomputed. Moves
/// up to the revision `after` are passed over.
pub(super) fn check(
    log: &GameLog,
    after: u64,
    records: &[Record],
    lang: Lang,
) -> (BotCounts, Vec<Finding>) {
    let (mut counts, mut findings) = (BotCounts::default(), Vec::new());
    let (mut bots, mut unknown) = (Vec::<(BotPin, _)>::new(), Vec::new());
    let mut moves = bot_moves(log).skip_while(|(step, ..)| step.revision <= after).peekable();
    while moves.peek().is_some() {
        let batch: Vec<_> = moves.by_ref().take(BATCH).collect();
        for (_, _, pin) in &batch {
            if !bots.iter().any(|(known, ..)| known == pin) {
                bots.push((pin.clone(), Bot::from_pin(pin, records)));
            }
        }
        let recomputed = parallel::map(batch, |(step, seat, pin)| {
            let (_, bot) =
                bots.iter().find(|(known, _)| *known == pin).expect("each pin is listed");
            let (view, receipt) = (step.before.view(seat), step.entry.receipt.as_ref());
            let outcome = bot.as_ref().map(|bot| bot.recompute(&view, &log.bot_key(seat), receipt));
            (step, pin, outcome)
        });
        for (step, pin, outcome) in recomputed {
            let placed =
                |finding: Finding| finding.at_step(log, step.step, step.before.table(), lang);
            let receipt = step.entry.receipt.as_ref();
            let outcome = match outcome {
                Ok(outcome) => outcome,
                Err(error) => {
                    if !unknown.contains(&pin) {
                        findings.push(placed(Finding::unchecked("bot-unchecked", error)));
                        unknown.push(pin);
                    }
                    continue;
                }
            };
            let wrong = match outcome {
                Ok(decision) if Some(decision.action) == step.entry.action() => {
                    counts.decisions += 1;
                    counts.cut_short += u64::from(decision.is_cut_short);
                    counts.fell_back +=
                        u64::from(receipt.is_some_and(|receipt| !receipt.capped().is_empty()));
                    continue;
                }
                // The move that it would have made is left out, since that is a card of a hand.
                Ok(_) if matches!(step.entry.change, Change::TimedOut(_)) => Finding::new(
                    "bot-move",
                    format!("the clock's stand-in, {pin}, would not have made this move"),
                ),
                Ok(_) => Finding::new(
                    "bot-move",
                    format!("the seat's bot, {pin}, would not have made this move"),
                ),
                Err(error @ BotError::BadReceipt(_)) if receipt.is_none() => {
                    Finding::new("bot-receipt-missing", error)
                }
                Err(error) => Finding::new("bot-receipt", error),
            };
            findings.push(placed(wrong));
            return (counts, findings);
        }
    }
    (counts, findings)
}
