use super::{Bot, BotError};
use crate::deal::{Deals, Seed};
use crate::engine::Action;
use crate::log::{Entry, GameLog, Header, Player, Setup, Status};
use crate::rules::Rules;

/// Has bots play a whole game. Seat n gets `bots[n]`, and the list repeats if it is short.
/// Equal arguments give the same head.
pub fn simulate(id: &str, rules: Rules, seed: Seed, bots: &[Bot]) -> Result<GameLog, BotError> {
    let seated: Vec<&Bot> = bots.iter().cycle().take(rules.seat_count()).collect();
    let mut setup = Setup::new(id, rules, Deals::Seeded(seed));
    setup.players = seated.iter().map(|bot| Player::bot(bot.pin())).collect();
    let mut log = GameLog::new(Header::simulated(setup))
        .map_err(|fault| BotError::Unknown(fault.to_string()))?;
    while log.status() == Status::Running {
        let entry: Entry = match log.game().table().turn() {
            Some(seat) => {
                seated[seat.index()].decide(&log.game().view(seat), &log.bot_key(seat))?.into()
            }
            None => Action::Next.into(),
        };
        log.append(&entry).expect("our bots make legal moves");
    }
    Ok(log)
}
