use super::{Bot, BotError};
use crate::deal::{Deals, Seed};
use crate::engine::{Action, Phase};
use crate::log::{Entry, GameLog, Header, Player, Record, Setup, Status};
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
    while log.status() == Status::Running {
        let table = log.game().table();
        let entry: Entry = match table.turn().map(|seat| (seat, &bots[seat.index()])) {
            Some((seat, Some(bot))) => {
                bot.decide(&log.game().view(seat), &log.bot_key(seat))?.into()
            }
            None if table.phase() == Phase::RoundOver && bots.iter().all(Option::is_some) => {
                Action::Next.into()
            }
            _ => break,
        };
        log.append(&entry).expect("our bots make legal moves");
    }
    Ok(())
}
