use std::io;

use super::estimate::Samples;
use super::round::{Seated, play_noting, play_round, seat_all};
use super::trials::run_trials;
use super::{Entrant, Estimate, Forfeit};
use crate::bots::Bot;
use crate::deal::{Deals, Seed};
use crate::engine::{Action, Game, Phase, RoundResult};
use crate::rules::{Bid, Points, Rules, Seat};

/// Two entrants, A and B, on the same cards.
///
/// Its measurements fail only if the system cannot start a process.
#[derive(Clone, Debug)]
pub struct Arena {
    rules: Rules,
    seed: Seed,
    bidder: Option<Bot>,
    measures_skill: bool,
}

/// What one entrant did, over all its seats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conduct {
    /// The rounds in which it was the declarer.
    pub declared: u64,
    /// Those in which it made the contract.
    pub made: u64,
    /// The rounds or games that it forfeited.
    pub forfeits: u64,
    /// The first of those.
    pub first_forfeit: Option<Forfeit>,
}

/// The outcome of [`Arena::deals`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DealsOutcome {
    /// The mean points per round of a seat of A, less those of a seat of B.
    pub edge: Estimate,
    /// The same with luck taken out as `analyze` does, if the arena measures it.
    pub skill: Option<Estimate>,
    /// What A did, and what B did.
    pub conduct: [Conduct; 2],
}

/// The outcome of [`Arena::games`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GamesOutcome {
    /// The share of the games that A won.
    pub win_rate: Estimate,
    /// Their number.
    pub wins: u64,
    /// What A did, and what B did.
    pub conduct: [Conduct; 2],
}

const A: usize = 0;
const B: usize = 1;

impl Arena {
    /// An arena whose deals and keys all follow from `seed`.
    pub fn new(rules: Rules, seed: Seed) -> Arena {
        Arena { rules, seed, bidder: None, measures_skill: false }
    }

    /// This arena with one bot bidding for both entrants, so that it measures only their play.
    pub fn with_bidder(self, bidder: Bot) -> Arena {
        Arena { bidder: Some(bidder), ..self }
    }

    /// This arena, also measuring [`DealsOutcome::skill`]. That takes about a tenth of a second for each deal.
    #[cfg(feature = "server")]
    pub fn with_skill(self) -> Arena {
        Arena { measures_skill: true, ..self }
    }

    /// Plays each deal twice: A in the even seats, and then in the odd ones. `progress` is called
    /// after each deal.
    ///
    /// A round that all pass scores nothing. A forfeit costs each seat of that entrant the highest
    /// stake of the rules.
    pub fn deals(
        &self,
        a: &Entrant,
        b: &Entrant,
        count: u32,
        progress: impl Fn() + Sync,
    ) -> io::Result<DealsOutcome> {
        let (mut leads, mut conduct) = (Samples::default(), Default::default());
        let mut skills = Samples::default();
        let play = |number| self.duplicate([a, b], number).inspect(|_| progress());
        run_trials(count, &[a, b], play, |([quarters, thousandths], more)| {
            skills.add(thousandths, 1000 * self.rules.seat_count());
            // Each seat was A's once, and a point has four quarters.
            leads.add(quarters, 4 * self.rules.seat_count());
            merge(&mut conduct, more);
        })?;
        Ok(DealsOutcome {
            edge: leads.estimate(),
            skill: self.measures_skill.then(|| skills.estimate()),
            conduct,
        })
    }

    /// Plays whole games of one A against a table of B. A takes each seat in turn on the same
    /// seed. `progress` is called after each game.
    ///
    /// A game that A forfeits is lost, and one that B forfeits is won.
    pub fn games(
        &self,
        a: &Entrant,
        b: &Entrant,
        count: u32,
        progress: impl Fn() + Sync,
    ) -> io::Result<GamesOutcome> {
        let (mut samples, mut wins, mut conduct) = (Samples::default(), 0, Default::default());
        let seats = self.rules.seat_count() as u32;
        // The games of one seed share their luck, so together they are one sample.
        let rotation = |number: u32| {
            let seed = self.seed.derive("game", number.into());
            let places = self.rules.seats().take((count - number * seats) as usize);
            let game = |seat| self.game([a, b], seed, seat).inspect(|_| progress());
            places.map(game).collect::<io::Result<Vec<_>>>()
        };
        run_trials(count.div_ceil(seats), &[a, b], rotation, |games| {
            let won = games.iter().filter(|(won, _)| *won).count();
            samples.add(won as i64, games.len());
            wins += won as u64;
            games.into_iter().for_each(|(_, more)| merge(&mut conduct, more));
        })?;
        Ok(GamesOutcome { win_rate: samples.estimate(), wins, conduct })
    }

    /// A's quarter points less B's, over both plays of one deal, and the same in thousandths without luck.
    fn duplicate(
        &self,
        entrants: [&Entrant; 2],
        number: u32,
    ) -> io::Result<([i64; 2], [Conduct; 2])> {
        let seed = self.seed.derive("duplicate", number.into());
        let (mut lead, mut skill, mut conduct) = (0, 0, <[Conduct; 2]>::default());
        for parity in 0..2 {
            let side = |seat: Seat| if seat.index() % 2 == parity { A } else { B };
            let mut seats =
                seat_all(&self.rules, &seed, self.bidder.as_ref(), |seat| entrants[side(seat)])?;
            let (start, mut actions) = (self.new_game(seed), Vec::new());
            let outcome =
                play_noting(&mut start.clone(), &mut seats, |action| actions.push(action));
            // What the yardstick would have scored in the deal is the same for both, and cancels.
            #[cfg(feature = "server")]
            let gains = (self.measures_skill && outcome.is_ok())
                .then(|| crate::analysis::without_luck(&start, &actions));
            #[cfg(not(feature = "server"))]
            let gains = None::<[i32; 0]>;
            for seat in self.rules.seats() {
                let points = match &outcome {
                    Ok(Some(result)) => result.points[seat.index()],
                    Err(forfeit) if side(forfeit.seat) == side(seat) => -self.highest_stake(),
                    _ => Points::ZERO,
                };
                let sign = if side(seat) == A { 1 } else { -1 };
                lead += sign * i64::from(points.quarters());
                skill += sign
                    * i64::from(gains.map_or(250 * points.quarters(), |gains| gains[seat.index()]));
            }
            match outcome {
                Ok(Some(result)) => conduct[side(result.contract.declarer)].declare(&result),
                Ok(None) => {}
                Err(forfeit) => conduct[side(forfeit.seat)].forfeit(forfeit),
            }
        }
        Ok(([lead, skill], conduct))
    }

    /// Whether A wins from this seat.
    fn game(
        &self,
        entrants: [&Entrant; 2],
        seed: Seed,
        seat_of_a: Seat,
    ) -> io::Result<(bool, [Conduct; 2])> {
        let side = |seat: Seat| if seat == seat_of_a { A } else { B };
        let mut seats =
            seat_all(&self.rules, &seed, self.bidder.as_ref(), |seat| entrants[side(seat)])?;
        let mut conduct = <[Conduct; 2]>::default();
        let winner = play_game(self.new_game(seed), &mut seats, |result| {
            conduct[side(result.contract.declarer)].declare(result)
        });
        let won = match winner {
            Ok(winner) => winner == Some(seat_of_a),
            Err(forfeit) => {
                let offender = side(forfeit.seat);
                conduct[offender].forfeit(forfeit);
                offender == B
            }
        };
        Ok((won, conduct))
    }

    fn new_game(&self, seed: Seed) -> Game {
        Game::new(self.rules, Deals::Seeded(seed)).expect("a full seed fits all rules")
    }

    fn highest_stake(&self) -> Points {
        let stake = |bid| self.rules.stakes(bid).0;
        stake(Bid::Solo).max(stake(Bid::Tricks(self.rules.tricks() as u8)))
    }
}

/// The winner, if the game has one.
fn play_game(
    mut game: Game,
    seats: &mut [Seated<'_>],
    mut scored: impl FnMut(&RoundResult),
) -> Result<Option<Seat>, Forfeit> {
    while game.table().phase() != Phase::Finished {
        play_round(&mut game, seats)?.iter().for_each(&mut scored);
        if game.table().phase() == Phase::RoundOver {
            game.advance(Action::Next).expect("the round is over");
        }
    }
    Ok(game.table().winner())
}

impl Conduct {
    fn declare(&mut self, result: &RoundResult) {
        self.declared += 1;
        self.made += u64::from(result.made);
    }

    fn forfeit(&mut self, forfeit: Forfeit) {
        self.forfeits += 1;
        self.first_forfeit.get_or_insert(forfeit);
    }
}

fn merge(totals: &mut [Conduct; 2], later: [Conduct; 2]) {
    for (total, later) in totals.iter_mut().zip(later) {
        total.declared += later.declared;
        total.made += later.made;
        total.forfeits += later.forfeits;
        total.first_forfeit = total.first_forfeit.take().or(later.first_forfeit);
    }
}
