//! The level `bots`: each move of a bot's seat, or of a clock's stand-in, is recomputed from that seat's view.

use super::{BotCounts, Finding};
use crate::bots::{Bot, BotError, bot_moves};
use crate::lang::Lang;
use crate::log::{BotPin, Change, GameLog, Record};

/// Gives the game's first wrong move, and the first move of each bot that cannot be recomputed. Moves
/// up to the revision `after` are passed over.
pub(super) fn check(
    log: &GameLog,
    after: u64,
    records: &[Record],
    lang: Lang,
) -> (BotCounts, Vec<Finding>) {
    let (mut counts, mut findings) = (BotCounts::default(), Vec::new());
    let mut bots: Vec<(BotPin, Option<Bot>)> = Vec::new();
    for (step, seat, pin) in bot_moves(log).skip_while(|(step, ..)| step.revision <= after) {
        let placed = |finding: Finding| finding.at_step(log, step.step, step.before.table(), lang);
        if !bots.iter().any(|(known, _)| *known == pin) {
            let bot = Bot::from_pin(&pin, records)
                .map_err(|error| findings.push(placed(Finding::unchecked("bot-unchecked", error))));
            bots.push((pin.clone(), bot.ok()));
        }
        let Some((_, Some(bot))) = bots.iter().find(|(known, _)| *known == pin) else { continue };
        let (view, key, receipt) =
            (step.before.view(seat), log.bot_key(seat), step.entry.receipt.as_ref());
        let wrong = match bot.recompute(&view, &key, receipt) {
            Ok(decision) if Some(decision.action) == step.entry.action() => {
                counts.decisions += 1;
                counts.cut_short += u64::from(bot.was_cut_short(&decision, &view, &key));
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
        break;
    }
    (counts, findings)
}
