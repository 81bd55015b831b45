use super::{Bot, BotError, Turn};
use crate::deal::{Deals, Seed};
use crate::log::{GameLog, Header, Player, Record, Setup};
use crate::rules::Rules;

/// Has bots play a whole game. Seat n gets `bots[n]`, and the list repeats if it is short.
/// Equal arguments give the same head.
pub fn simulate(id: &str, rules: Rules, seed: Seed, bots: &[Bot]) -> Result<GameLog, BotError> {
    let mut setup = Setup::new(id, rules, Deals::Seeded(seed));
    setup.players =
        bots.iter().cycle().take(rules.seat_count()).map(|bot| Player::bot(bot.pin())).collect();
    let mut log = GameLog::new(Header::simulated(setup))
        .map_err(|fault| BotError::Unknown(fault.to_string()))?;
    let genomes: Vec<Record> = bots.iter().filter_map(Bot::genome).cloned().collect();
    play_out(&mut log, &genomes)?;
    Ok(log)
}

/// Has the bots that a game pins play on, until it ends or waits for a person or a deal. `records` are
/// those of its store.
pub fn play_out(log: &mut GameLog, records: &[Record]) -> Result<(), BotError> {
    let pinned = log
        .players()
        .iter()
        .map(|player| player.bot.as_ref().map(|pin| Bot::from_pin(pin, records)).transpose());
    let bots = pinned.collect::<Result<Vec<_>, _>>()?;
    while let Some(turn) = Turn::of(log) {
        let seated = |_: &_| bots[turn.seat.index()].clone().ok_or(BotError::NotToAct);
        log.append(&turn.decide_with(seated)?.into()).expect("our bots make legal moves");
    }
    Ok(())
}
