//! The bots' moves in a recorded game.

use std::collections::BTreeSet;

use super::{Bot, BotError, Decision};
use crate::log::kinds::Effect;
use crate::log::{BotPin, GameLog, Hash, Record, RecordKind, Step};
use crate::rules::Seat;

/// Each move that was made for a seat while a bot sat in it or stood in for its person, with that
/// seat and bot.
pub(crate) fn bot_moves(log: &GameLog) -> impl Iterator<Item = (Step, Seat, BotPin)> + '_ {
    let (mut players, mut stand_in) = (log.header().setup().players.clone(), None);
    log.steps().filter_map(move |step| {
        match step.entry.change.effect() {
            Effect::Seat(seat, player) => players[seat.index()] = player.clone(),
            Effect::SetClock(clock) => stand_in = Some(clock.stand_in.clone()),
            Effect::Move(action) => {
                let seat = action.seat()?;
                return players[seat.index()].bot.clone().map(|pin| (step, seat, pin));
            }
            Effect::TimeOut(action) => return Some((step, action.seat()?, stand_in.clone()?)),
            Effect::Deal(_)
            | Effect::Rule(_)
            | Effect::End(_)
            | Effect::Resume
            | Effect::Paper(_)
            | Effect::Mark(_)
            | Effect::Revoke(_)
            | Effect::Shown
            | Effect::Chance(_)
            | Effect::Key(..) => {}
        }
        None
    })
}

/// The hashes of the genomes that a game pins: its first players', later players' and stand-ins'.
pub(crate) fn pinned_genomes(log: &GameLog) -> BTreeSet<Hash> {
    let first = log.header().setup().players.iter().filter_map(|player| player.bot.clone());
    let entries = (log.revision() > log.actions()).then(|| log.entries()).into_iter().flatten();
    let later = entries.filter_map(|(entry, _)| match entry.change.effect() {
        Effect::Seat(_, player) => player.bot.clone(),
        Effect::SetClock(clock) => Some(clock.stand_in.clone()),
        Effect::Move(_)
        | Effect::TimeOut(_)
        | Effect::Deal(_)
        | Effect::Rule(_)
        | Effect::End(_)
        | Effect::Resume
        | Effect::Paper(_)
        | Effect::Mark(_)
        | Effect::Revoke(_)
        | Effect::Shown
        | Effect::Chance(_)
        | Effect::Key(..) => None,
    });
    let genome = |pin: BotPin| {
        pin.settings.split(',').find_map(|setting| setting.strip_prefix("genome=")?.parse().ok())
    };
    first.chain(later).filter_map(genome).collect()
}

/// Those of the records that are genomes which the game pins, each once.
pub(crate) fn genomes_of(log: &GameLog, records: &[Record]) -> Vec<Record> {
    let mut wanted = pinned_genomes(log);
    let genomes = records.iter().filter(|record| record.kind() == RecordKind::Genome);
    genomes.filter(|genome| !wanted.is_empty() && wanted.remove(&genome.hash())).cloned().collect()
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
