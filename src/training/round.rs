//! The loop that plays a round. It keeps no log, since training runs it millions of times.

use std::io;

use super::entrant::Kind;
use super::program::Program;
use super::{Entrant, Forfeit};
use crate::bots::{Bot, Decision};
use crate::deal::Seed;
use crate::engine::{Action, Game, Phase, RoundResult};
use crate::lang::Lang;
use crate::rules::{Rules, Seat};

/// Who makes a seat's moves.
pub(crate) enum Seated<'a> {
    /// A bot with its seat's key. It never forfeits.
    Bot(&'a Bot, Seed),
    Program(Box<Program>),
    /// One who bids, and one who does the rest.
    Pair(Box<[Seated<'a>; 2]>),
}

impl<'a> Seated<'a> {
    /// An outside program is started anew, so that it cannot remember a deal that comes again.
    pub(super) fn new(entrant: &'a Entrant, key: Seed) -> io::Result<Seated<'a>> {
        Ok(match &entrant.0 {
            Kind::Bot(bot) => Seated::Bot(bot, key),
            Kind::Program { command, time_limit } => {
                Seated::Program(Box::new(Program::start(command, *time_limit)?))
            }
        })
    }

    /// A legal move for `seat`, whose turn it must be.
    pub(super) fn decide(&mut self, game: &Game, seat: Seat) -> Result<Decision, Forfeit> {
        let view = game.view(seat);
        match self {
            Seated::Bot(bot, key) => Ok(bot.decide(&view, key).expect("it is the seat's turn")),
            Seated::Pair(pair) => {
                pair[usize::from(game.table().phase() != Phase::Auction)].decide(game, seat)
            }
            Seated::Program(program) => {
                let legal = program.ask(&view).and_then(|action| match game.apply(action) {
                    Ok(_) => Ok(action.into()),
                    Err(illegal) => {
                        Err(format!("illegal move: {}", illegal.message(Lang::English)))
                    }
                });
                legal.map_err(|reason| Forfeit { seat, reason, last_words: program.stop() })
            }
        }
    }
}

/// Fills a table. A key follows from `seed` and the seat alone, so equal bots in a seat play alike.
pub(super) fn seat_all<'a>(
    rules: &Rules,
    seed: &Seed,
    bidder: Option<&'a Bot>,
    entrant: impl Fn(Seat) -> &'a Entrant,
) -> io::Result<Vec<Seated<'a>>> {
    let seated = |seat: Seat| {
        let key = seed.derive("seat", seat.index() as u64);
        let own = Seated::new(entrant(seat), key)?;
        Ok(match bidder {
            Some(bidder) => Seated::Pair(Box::new([Seated::Bot(bidder, key), own])),
            None => own,
        })
    };
    rules.seats().map(seated).collect()
}

/// Plays the rest of the game's current deal. There is no result if all pass, and the game is then
/// at its next deal.
pub(crate) fn play_round(
    game: &mut Game,
    seats: &mut [Seated<'_>],
) -> Result<Option<RoundResult>, Forfeit> {
    play_noting(game, seats, |_| ())
}

pub(super) fn play_noting(
    game: &mut Game,
    seats: &mut [Seated<'_>],
    mut note: impl FnMut(Action),
) -> Result<Option<RoundResult>, Forfeit> {
    let round = game.table().round();
    while let Some(seat) = game.table().turn().filter(|_| game.table().round() == round) {
        let decision = seats[seat.index()].decide(game, seat)?;
        note(decision.action);
        game.advance(decision.action).expect("a decision is legal");
    }
    Ok(game.table().result())
}
