//! How each version gets from an even draw of the unseen cards to a likely one.

use super::beliefs::{self, Clues};
use super::beliefs_2;
use super::hindsight::Hindsight;
use super::manner::Version;
use super::network::{all_odds, luck, pick};
use super::traces::Traces;
use super::weights::{BELIEFS_2, SHIPPED};
use crate::bots::knowledge::Knowledge;
use crate::bots::sampler::World;
use crate::deal::Draws;

/// The worlds among which hindsight picks one.
const CANDIDATES: usize = 8;
/// The exchanges for each unseen card: to leave the even draw behind, and from one candidate to the next.
const FIRST_EXCHANGES: usize = 12;
const NEXT_EXCHANGES: usize = 2;

pub(super) enum Reader {
    First(Box<beliefs::Beliefs>),
    Second {
        beliefs: Box<beliefs_2::Beliefs>,
        hindsight: Box<Hindsight>,
        /// The eighths of the beliefs' score that hindsight would count again. The rest is about the
        /// declarer's hand, which hindsight says little of.
        counted_twice: i32,
    },
}

impl Reader {
    pub(super) fn new(known: &Knowledge<'_>, version: Version) -> Reader {
        match version {
            Version::First => {
                Reader::First(Box::new(beliefs::Beliefs::new(&SHIPPED.beliefs, &Clues::of(known))))
            }
            Version::Second => Reader::Second {
                beliefs: beliefs_2::Beliefs::new(&BELIEFS_2, &Traces::of(known)),
                hindsight: Box::new(Hindsight::new(known)),
                counted_twice: if known.is_declarer() { 6 } else { 1 },
            },
        }
    }

    pub(super) fn likely(&self, even: World, draws: &mut Draws) -> World {
        match self {
            Reader::First(beliefs) => beliefs.stir(even, draws),
            Reader::Second { beliefs, hindsight, counted_twice } => {
                let mut dealt = beliefs.deal(&even);
                beliefs.stir(&mut dealt, FIRST_EXCHANGES, draws);
                let candidates = [(); CANDIDATES].map(|()| {
                    beliefs.stir(&mut dealt, NEXT_EXCHANGES, draws);
                    dealt
                });
                let scores = candidates.each_ref().map(|it| {
                    hindsight.score(beliefs.world(even, it)) - beliefs.score(it) * counted_twice / 8
                });
                beliefs.world(even, &candidates[pick(&all_odds(&scores), luck(draws))])
            }
        }
    }
}
