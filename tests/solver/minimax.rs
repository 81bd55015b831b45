use std::collections::HashMap;

use amerikaner_replay::solver::{Layout, Position, Solver};
use amerikaner_replay::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

type Memo = HashMap<(Vec<CardSet>, Option<Seat>), usize>;

/// The declaring side's tricks from here on. It prunes nothing, and knows no rule itself.
fn minimax(game: &Game, team: &[Seat], memo: &mut Memo) -> usize {
    let table = game.table();
    let Some(seat) = table.turn() else { return 0 };
    let key =
        table.current_trick().cards().is_empty().then(|| (game.hands().to_vec(), table.turn()));
    if let Some(&known) = key.as_ref().and_then(|key| memo.get(key)) {
        return known;
    }
    let values = after_each_card(game, team, memo).into_iter().map(|(_, tricks)| tricks);
    let value = if team.contains(&seat) { values.max() } else { values.min() }.unwrap();
    memo.extend(key.map(|key| (key, value)));
    value
}

fn after_each_card(game: &Game, team: &[Seat], memo: &mut Memo) -> Vec<(Card, usize)> {
    let value = |action| {
        let (Action::Play { card, .. }, (next, events)) = (action, game.apply(action).unwrap())
        else {
            panic!("not card play")
        };
        let won = events
            .iter()
            .any(|event| matches!(event, Event::TrickWon { winner, .. } if team.contains(winner)));
        (card, usize::from(won) + minimax(&next, team, memo))
    };
    game.legal().actions().into_iter().map(value).collect()
}

/// A game at its first card, with a partner in any seat, alone, or without trump.
fn contract(
    seats: u8,
    kind: usize,
    seed: u64,
    picks: &mut impl Iterator<Item = Index>,
) -> (Game, Vec<Seat>) {
    let mut switches = if kind == 0 { Rules::TRADITIONAL } else { Rules::STANDARD }.switches();
    switches.seats = seats;
    let mut game =
        Game::new(Rules::new(switches).unwrap(), Deals::Seeded(Seed::for_simulation(seed)))
            .unwrap();
    let declarer = game.table().turn().unwrap();
    let bid = [Bid::Amerikaner, Bid::Solo].get(kind).copied().unwrap_or(Bid::Tricks(6));
    game.advance(Action::Bid { seat: declarer, bid }).unwrap();
    while game.table().phase() != Phase::Play {
        let actions = game.legal().actions();
        let pick = if game.table().phase() == Phase::Auction {
            0
        } else {
            picks.next().unwrap().index(actions.len())
        };
        game.advance(actions[pick]).unwrap();
    }
    let holds_call = |seat: &Seat| {
        kind > 1 && game.hands()[seat.index()].contains(game.table().called().unwrap())
    };
    let team = game.table().rules().seats().filter(holds_call).chain([declarer]).collect();
    (game, team)
}

fn check(position: &Position, expected: &[(Card, usize)], value: usize, solver: &mut Solver) {
    assert_eq!(solver.tricks(position), Ok(value), "{position:?}");
    assert_eq!(solver.cards(position).unwrap(), expected, "{position:?}");
    assert_eq!(
        (solver.can_take(position, value), solver.can_take(position, value + 1)),
        (Ok(true), Ok(false))
    );
}

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

thread_local! {
    /// Outlives the cases, so that proofs from other deals, sides and table sizes are in its table.
    static REUSED: std::cell::RefCell<Solver> = std::cell::RefCell::default();
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn the_solver_agrees_with_minimax_at_every_card(seats in 3..=6u8, kind in 0..6usize, seed: u64, picks in prop::collection::vec(any::<Index>(), 60)) {
        let mut picks = picks.into_iter();
        let (mut game, team) = contract(seats, kind, seed, &mut picks);
        let (ending, mut memo) = ([6, 5, 4, 3][usize::from(seats) - 3], Memo::new());
        while let Some(position) = Position::of(&game) {
            if position.tricks_left() <= ending {
                let (expected, value) = (after_each_card(&game, &team, &mut memo), minimax(&game, &team, &mut memo));
                let mut fresh = Solver::new();
                fresh.set_portable(seed % 2 == 0);
                check(&position, &expected, value, &mut fresh);
                REUSED.with_borrow_mut(|reused| check(&position, &expected, value, reused));
            }
            let actions = game.legal().actions();
            game.advance(*picks.next().unwrap().get(&actions)).unwrap();
        }
    }
}

/// The first trick by minimax over the engine's moves, and the rest by the solver, as checked above.
fn through_first_trick(game: &Game, team: &[Seat], solver: &mut Solver) -> usize {
    let table = game.table();
    if table.tricks_played() == 1 {
        return team
            .iter()
            .map(|seat| usize::from(table.tricks_won()[seat.index()]))
            .sum::<usize>()
            + solver.tricks(&Position::of(game).unwrap()).unwrap();
    }
    let values = game
        .legal()
        .actions()
        .into_iter()
        .map(|action| through_first_trick(&game.apply(action).unwrap().0, team, solver));
    if team.contains(&table.turn().unwrap()) { values.max() } else { values.min() }.unwrap()
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn the_first_trick_has_the_engines_duties(seats in 4..=6u8, kind in 0..6usize, seed: u64, picks in prop::collection::vec(any::<Index>(), 9)) {
        let mut picks = picks.into_iter();
        let (mut game, team) = contract(seats, kind, seed, &mut picks);
        let mut solver = Solver::new();
        while game.table().tricks_played() == 0 {
            let actions = game.legal().actions();
            let cards = Solver::new().cards(&Position::of(&game).unwrap()).unwrap();
            prop_assert_eq!(cards.len(), actions.len());
            let pick = picks.next().unwrap().index(actions.len());
            game.advance(actions[pick]).unwrap();
            prop_assert_eq!(cards[pick].1, through_first_trick(&game, &team, &mut solver));
        }
    }
}

#[test]
fn the_comparison_can_fail() {
    let mut layout = Layout::default();
    layout.hands = [["SA", "SQ"], ["SK", "S2"], ["H3", "H2"]]
        .map(|hand| hand.iter().map(|id| id.parse::<Card>().unwrap()).collect())
        .into();
    layout.team = vec![Seat::new(0).unwrap()];
    let position = Position::new(&layout).unwrap();
    let cards = [("SQ".parse().unwrap(), 0), ("SA".parse().unwrap(), 1)];
    let agrees = |value, first| {
        std::panic::catch_unwind(|| {
            check(&position, &[(cards[0].0, first), cards[1]], value, &mut Solver::new())
        })
        .is_ok()
    };
    assert_eq!([agrees(1, 1), agrees(2, 1), agrees(1, 0)], [true, false, false]);
}
