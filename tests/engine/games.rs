//! Random games at every kind of table, and every action that could be tried in them.

use amerikaner_replay::log::Change;
use amerikaner_replay::{
    Action, Amerikaner, Bid, Card, CardSet, Deal, Deals, Events, FirstBid, Game, Legal, Phase,
    Rules, Seed, Suit, WinnerRule,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::seat;

/// About three rounds.
const MOST_MOVES: usize = 190;

/// Repeatable choices.
pub struct Dice(Seed);

impl Dice {
    pub fn new(number: u64) -> Dice {
        Dice(Seed::for_simulation(number))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.derive("dice", 0);
        u32::from_le_bytes(*self.0.to_bytes().first_chunk().unwrap()) as usize % bound
    }

    pub fn shuffled(&mut self, cards: CardSet) -> Vec<Card> {
        let mut cards: Vec<Card> = cards.iter().collect();
        (1..cards.len()).for_each(|last| cards.swap(last, self.below(last + 1)));
        cards
    }
}

pub struct Move {
    pub before: Game,
    pub change: Change,
    pub events: Events,
    pub after: Game,
}

pub struct Played {
    pub deals: Deals,
    pub moves: Vec<Move>,
}

impl Played {
    pub fn states(&self) -> impl Iterator<Item = &Game> {
        self.moves.iter().map(|made| &made.before).chain(self.moves.last().map(|last| &last.after))
    }

    /// For slow checks: most of card play is left out. Each state has the moves that follow it.
    pub fn sampled_states(&self) -> impl Iterator<Item = (&Game, &[Move])> {
        let states = self.states().enumerate();
        states
            .filter(|(index, game)| game.table().phase() != Phase::Play || index % 7 == 0)
            .map(|(index, game)| (game, &self.moves[index..]))
    }
}

pub fn advance(game: &Game, change: &Change) -> (Game, Events) {
    match change {
        Change::Action(action) => game.apply(*action).unwrap(),
        Change::Deal(deal) => game.deal(deal).unwrap(),
        other => panic!("{other:?} is not for the engine"),
    }
}

pub fn play(rules: Rules, deals: Deals, number: u64) -> Played {
    let mut dice = Dice::new(number);
    let mut before = Game::new(rules, deals).unwrap();
    let mut moves = Vec::new();
    while moves.len() < MOST_MOVES && before.table().phase() != Phase::Finished {
        let change = random_change(&before, &mut dice);
        let (after, events) = advance(&before, &change);
        moves.push(Move { before, change, events, after: after.clone() });
        before = after;
    }
    Played { deals, moves }
}

fn random_change(game: &Game, dice: &mut Dice) -> Change {
    let (rules, legal) = (game.table().rules(), game.legal());
    let actions = legal.actions();
    let choice = match (legal, dice.below(20)) {
        (Legal::Dealing, _) => {
            let deck = dice.shuffled(rules.deck());
            let hands =
                deck.chunks_exact(rules.tricks()).map(|hand| hand.iter().copied().collect());
            return Change::Deal(Deal::new(rules, &hands.collect::<Vec<_>>()).unwrap());
        }
        // Uniform bids would seldom give a redeal, a long auction or a contract that is made.
        (Legal::Bid { .. }, 0..13) => 0,
        (Legal::Bid { .. }, 13..18) => 1,
        (Legal::Bid { .. }, 18) => actions.len() - 1 - dice.below(2),
        _ => dice.below(actions.len()),
    };
    Change::Action(actions[choice])
}

fn house_rules(seats: u8, kitty: bool) -> impl Strategy<Value = Rules> {
    let switches = (
        prop_oneof![1..=30u16, 1..=10_000u16],
        proptest::option::weighted(0.3, 1..=3u16),
        any::<Index>(),
        1..=2u8,
        select(&[Amerikaner::WithPartner, Amerikaner::Alone, Amerikaner::AloneNoTrump][..]),
        select(&[FirstBid::Forehand, FirstBid::Dealer][..]),
        select(&[WinnerRule::DeclaringSide, WinnerRule::Highest][..]),
    );
    switches.prop_map(move |(target, rounds, lowest, factor, amerikaner, first_bid, winner)| {
        let mut all = Rules::STANDARD.switches();
        (all.seats, all.kitty, all.target, all.rounds) = (seats, kitty, target, rounds);
        (all.declarer_factor, all.amerikaner) = (factor, amerikaner);
        (all.first_bid, all.winner) = (first_bid, winner);
        all.lowest_bid = 1 + lowest.index(Rules::new(all).unwrap().tricks()) as u8;
        Rules::new(all).unwrap()
    })
}

/// Checks `cases` games for each table size, with and without a kitty, from each source of deals.
pub fn for_all_games(cases: u32, check: impl Fn(&Played)) {
    let sources: [fn(u64) -> Deals; 3] = [
        |number| Deals::Seeded(Seed::for_simulation(number)),
        |_| Deals::Given,
        |number| Deals::Original(number as u32),
    ];
    let mut tables = 0;
    for (seats, kitty) in (3..=6).flat_map(|seats| [(seats, true), (seats, false)]) {
        // The original's shuffle needs the whole deck.
        for source in &sources[..if kitty || seats == 4 { 3 } else { 2 }] {
            tables += 1;
            let config = Config { cases, failure_persistence: None, ..Config::default() };
            let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[tables; 32]);
            let games = (house_rules(seats, kitty), any::<u64>().no_shrink());
            let outcome = TestRunner::new_with_rng(config, rng).run(&games, |(rules, number)| {
                check(&play(rules, source(number), !number));
                Ok(())
            });
            outcome.unwrap();
        }
    }
}

/// Every bid, call and card, from each of six seats. Discards are too many: these are the runs of
/// up to five cards in the seat's hand and in the deck.
pub fn conceivable_actions(game: &Game) -> Vec<Action> {
    let mut actions = vec![Action::Next];
    for seat in (0..6).map(seat) {
        let numbers = (0..=32).chain([u8::MAX]).map(Bid::Tricks);
        let bids = numbers.chain([Bid::Pass, Bid::Amerikaner, Bid::Solo]);
        actions.extend(bids.map(|bid| Action::Bid { seat, bid }));
        actions.extend(CardSet::DECK.iter().map(|card| Action::Play { seat, card }));
        for trump in Suit::ALL {
            let calls = CardSet::DECK.iter().map(Some).chain([None]);
            actions.extend(calls.map(|called| Action::Choose { seat, trump, called }));
        }
        actions.push(Action::Discard { seat, cards: CardSet::EMPTY });
        for pile in [game.view(seat).hand(), CardSet::DECK] {
            let pile: Vec<Card> = pile.iter().collect();
            let runs = (1..=5).flat_map(|size| pile.windows(size));
            actions.extend(
                runs.map(|run| Action::Discard { seat, cards: run.iter().copied().collect() }),
            );
        }
    }
    actions
}
