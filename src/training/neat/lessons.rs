//! What each candidate of a decision would really have brought.
//!
//! The champion plays a round. At each of its decisions every candidate is tried on the same cards,
//! and the round is played out by the same players, each from its own view.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::chance::Chance;
use super::table::{self, Player, after, finish, knowing};
use crate::bots::knowledge::Knowledge;
use crate::bots::neat::network::{Network, Probe};
use crate::bots::neat::player::{self, Question};
use crate::bots::neat::senses::{self, POINTS_PER_UNIT};
use crate::cards::{CardSet, Suit};
use crate::deal::{Draws, Seed};
use crate::engine::{Action, Game, Phase, RoundResult};
use crate::rules::{Bid, Rules, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// One probe, whose outcome is the tricks that the hand took as declarer.
    Estimate,
    /// The outcomes are leads in points.
    Bid,
    /// A discard, a trump, a call or a card. The outcomes are the tricks of the seat's side.
    Play,
}

pub(super) struct Lesson {
    pub(super) subject: Subject,
    pub(super) probes: Vec<Probe>,
    /// One for each probe, on the scale of its rating.
    pub(super) outcomes: Vec<f32>,
}

/// The lessons of so many deals, shuffled. About one seat in three goes to a `frozen` opponent.
pub(super) fn gather(
    teacher: &Network,
    frozen: &[Player<'_>],
    deals: u32,
    seed: &Seed,
) -> Vec<Lesson> {
    let of_deal = |number: u32| {
        let seed = seed.derive("deal", number.into());
        let mut draws = Draws::new(&seed.derive("class", 0));
        let rules = any_table(&mut draws);
        let pupils: Vec<bool> = rules.seats().map(|_| draws.percent(70)).collect();
        let seat =
            |&pupil: &bool| if pupil { Player::Network(teacher) } else { *draws.pick(frozen) };
        let players = pupils.iter().map(seat).collect();
        let mut class =
            Class { teacher, players, draws, played: BTreeMap::new(), lessons: Vec::new() };
        let mut game = table::deal(rules, seed);
        while let Some(seat) = table::turn(&game) {
            let action = knowing(&game, seat, |known| {
                if pupils[seat.index()] {
                    class.study(&game, known);
                }
                class.players[seat.index()].action(known)
            });
            game = after(&game, action);
        }
        class.lessons
    };
    let mut lessons: Vec<Lesson> = (0..deals).into_par_iter().flat_map_iter(of_deal).collect();
    Draws::new(&seed.derive("shuffle", 0)).shuffle(&mut lessons);
    lessons
}

/// Mostly the standard table, but enough of the others that the network can sit at any.
fn any_table(draws: &mut Draws) -> Rules {
    if draws.percent(60) {
        return Rules::STANDARD;
    }
    let mut switches = draws.pick(&[Rules::STANDARD, Rules::TRADITIONAL]).switches();
    (switches.seats, switches.kitty) = (3 + draws.below(4) as u8, draws.percent(50));
    Rules::new(switches).expect("both presets fit every table")
}

struct Class<'a> {
    teacher: &'a Network,
    players: Vec<Player<'a>>,
    draws: Draws,
    /// The round as it went with each declarer, alone or not.
    played: BTreeMap<(Seat, bool), Option<RoundResult>>,
    lessons: Vec<Lesson>,
}

impl Class<'_> {
    fn study(&mut self, game: &Game, known: &Knowledge<'_>) {
        let seat = known.seat;
        match known.table.phase() {
            Phase::Auction => {
                self.study_estimate(game, known);
                let bids = senses::bids(known, player::expected_tricks(self.teacher, known));
                self.try_each(Subject::Bid, bids, |class, bid| {
                    let result = class.settle(after(game, Action::Bid { seat, bid }));
                    table::lead(result, seat) / POINTS_PER_UNIT as f32
                });
            }
            // A discard has many candidates, and matters less than the cards.
            Phase::Discard if self.draws.percent(40) => {}
            Phase::Discard => self.study_discard(game, known),
            // These are soon learnt, and each try costs a whole round.
            Phase::Choose if self.draws.percent(75) => {}
            Phase::Choose => {
                let trump = player::intended_trump(self.teacher, known).expect("it is to be named");
                self.try_each(Subject::Play, senses::calls(known, trump), |class, called| {
                    class.tricks(after(game, Action::Choose { seat, trump, called }), seat)
                });
                if known.rules().kitty_size() == 0 {
                    self.try_each(Subject::Play, player::trumps(known), |class, trump| {
                        class.tricks_with(game.clone(), seat, Some(trump))
                    });
                }
            }
            _ => {
                let cards = senses::cards(known, senses::distinct_cards(known));
                self.try_each(Subject::Play, cards, |class, card| {
                    class.tricks(after(game, Action::Play { seat, card }), seat)
                });
            }
        }
    }

    /// The seat declares, whatever it would have bid: a network that has stopped bidding still learns
    /// what its hands are worth.
    fn study_estimate(&mut self, game: &Game, known: &Knowledge<'_>) {
        let Some(bid @ Bid::Tricks(_)) = known.table.legal_bids().nth(1) else { return };
        let mut game = after(game, Action::Bid { seat: known.seat, bid });
        while let Some(seat) = table::turn(&game).filter(|_| game.table().contract().is_none()) {
            game = after(&game, Action::Bid { seat, bid: Bid::Pass });
        }
        let result = self.settle(game).expect("the round has a contract");
        let share = f32::from(result.side_tricks) / known.rules().tricks() as f32;
        let probes = vec![player::prospects(self.teacher, known)];
        self.lessons.push(Lesson {
            subject: Subject::Estimate,
            probes,
            outcomes: vec![4.0 * share - 2.0],
        });
    }

    /// The suit to discard for, and one of the cards.
    fn study_discard(&mut self, game: &Game, known: &Knowledge<'_>) {
        let (teacher, seat, count) = (self.teacher, known.seat, known.rules().kitty_size());
        let tricks = |class: &Self, trump, chosen| {
            let cards = player::discard(teacher, known, trump, chosen, count);
            class.tricks_with(after(game, Action::Discard { seat, cards }), seat, trump)
        };
        let trump = player::intended_trump(teacher, known);
        if trump.is_some() {
            self.try_each(Subject::Play, player::trumps(known), |class, trump| {
                tricks(class, Some(trump), CardSet::EMPTY)
            });
        }
        let chosen =
            player::discard(teacher, known, trump, CardSet::EMPTY, self.draws.below(count));
        self.try_each(Subject::Play, senses::discards(known, trump, chosen), |class, card| {
            tricks(class, trump, chosen | card)
        });
    }

    fn try_each<T>(
        &mut self,
        subject: Subject,
        question: impl Question<T>,
        mut outcome: impl FnMut(&mut Self, T) -> f32,
    ) {
        let (moves, probes): (Vec<T>, Vec<Probe>) = question.unzip();
        if moves.len() > 1 {
            let outcomes = moves.into_iter().map(|it| outcome(self, it)).collect();
            self.lessons.push(Lesson { subject, probes, outcomes });
        }
    }

    /// How the round ends after the auction's next bid. No player's cards depend on how high the
    /// contract is, so each declarer's round is played only once.
    fn settle(&mut self, mut game: Game) -> Option<RoundResult> {
        while game.table().contract().is_none() {
            let seat = table::turn(&game)?;
            game = after(
                &game,
                knowing(&game, seat, |known| self.players[seat.index()].action(known)),
            );
        }
        let (rules, contract) = (*game.table().rules(), game.table().contract()?);
        let played = self.played.entry((contract.declarer, game.table().is_alone()));
        let played = (*played.or_insert_with(|| finish(game, &self.players)))?;
        Some(RoundResult::new(&rules, contract, played.partner, played.tricks_won))
    }

    /// The declarer's tricks, after he has named this trump.
    fn tricks_with(&self, mut game: Game, seat: Seat, trump: Option<Suit>) -> f32 {
        if let Some(trump) = trump {
            let choice = knowing(&game, seat, |known| player::choose(self.teacher, known, trump));
            game = after(&game, choice);
        }
        self.tricks(game, seat)
    }

    /// The tricks of the seat's side, once the round is played out.
    fn tricks(&self, game: Game, seat: Seat) -> f32 {
        let all = game.table().rules().tricks() as u8;
        let result = finish(game, &self.players).expect("the round has a contract");
        let attacks = seat == result.contract.declarer || Some(seat) == result.partner;
        f32::from(if attacks { result.side_tricks } else { all - result.side_tricks })
    }
}
