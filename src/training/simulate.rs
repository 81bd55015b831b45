use std::io;

use super::round::Seated;
use super::{Entrant, Forfeit};
use crate::bots::Turn;
use crate::deal::{Deals, Seed};
use crate::engine::Action;
use crate::log::{Change, Entry, GameLog, Header, Player, Setup};
use crate::rules::Rules;

/// Has entrants play a whole, recorded game. Seat n gets `entrants[n]`, and the list repeats if it
/// is short. A forfeit abandons the game, with its reason.
///
/// It fails if the id is not valid, if there is no entrant, or if the system cannot start a process.
pub fn simulate(
    id: &str,
    rules: Rules,
    seed: Seed,
    entrants: &[Entrant],
) -> io::Result<(GameLog, Option<Forfeit>)> {
    let seated = || rules.seats().zip(entrants.iter().cycle());
    let mut setup = Setup::new(id, rules, Deals::Seeded(seed));
    setup.players = seated().map(|(_, entrant)| Player::bot(entrant.pin())).collect();
    let mut log = GameLog::new(Header::simulated(setup))
        .map_err(|fault| io::Error::new(io::ErrorKind::InvalidInput, fault))?;
    let seats = seated().map(|(seat, entrant)| Seated::new(entrant, log.bot_key(seat)));
    let mut seats = seats.collect::<io::Result<Vec<_>>>()?;

    let mut forfeit = None;
    while let Some(turn) = Turn::of(&log) {
        let entry: Entry =
            match turn.pin.map(|_| seats[turn.seat.index()].decide(log.game(), turn.seat)) {
                None => Action::Next.into(),
                Some(Ok(decision)) => decision.into(),
                Some(Err(lost)) => {
                    // Standard error stays out of the log, since it may name the command.
                    let reason = Forfeit { last_words: String::new(), ..lost.clone() }.to_string();
                    forfeit = Some(lost);
                    Change::Abandon { reason }.into()
                }
            };
        log.append(&entry).map_err(io::Error::other)?;
    }
    Ok((log, forfeit))
}
