//! The bots' moves in a recorded game.

use super::{Bot, BotError, Decision};
use crate::log::{BotPin, Change, GameLog, Record, Step};
use crate::rules::Seat;

/// Each move that was made for a seat while a bot sat in it, with that seat and bot.
pub(crate) fn bot_moves(log: &GameLog) -> impl Iterator<Item = (Step, Seat, BotPin)> + '_ {
    let mut players = log.header().setup().players.clone();
    log.steps().filter_map(move |step| {
        if let Change::Player { seat, player } = &step.entry.change {
            players[seat.index()] = player.clone();
        }
        let seat = step.entry.action()?.seat()?;
        players[seat.index()].bot.clone().map(|pin| (step, seat, pin))
    })
}

/// Recomputes the decision behind one step of a game, from that seat's view and the step's receipt.
/// There is none if no bot's seat acted there. `records` are those of the game's store or file.
pub fn explain(
    log: &GameLog,
    step: u64,
    records: &[Record],
) -> Result<Option<(BotPin, Decision)>, BotError> {
    let Some((step, seat, pin)) = bot_moves(log).find(|(found, ..)| found.step == step) else {
        return Ok(None);
    };
    let decision = Bot::from_pin(&pin, records)?.recompute(
        &step.before.view(seat),
        &log.bot_key(seat),
        step.entry.receipt.as_ref(),
    )?;
    Ok(Some((pin, decision)))
}
