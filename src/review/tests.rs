use super::*;
use crate::deal::{Deals, Seed};
use crate::lang::Lang;
use crate::rules::Rules;

/// Each state of a round where every seat makes its first legal move, but for one opening bid.
fn states(seed: u64) -> Vec<Game> {
    let mut game = Game::new(Rules::STANDARD, Deals::Seeded(Seed::for_simulation(seed))).unwrap();
    game.advance(game.legal().actions()[3]).unwrap();
    let next =
        |game: &Game| game.table().turn().map(|_| game.apply(game.legal().actions()[0]).unwrap().0);
    std::iter::successors(Some(game), next).collect()
}

#[test]
fn a_round_that_stops_early_has_the_turns_up_to_there() {
    let (mut solver, mut turns) = (Solver::new(), 0);
    for states in (0..4).map(states) {
        let whole = Round::of(&states[states.len() - 1]).unwrap().fate(&mut solver, u64::MAX);
        turns += whole.turns.len();
        for game in &states {
            let Some(round) = Round::of(game) else {
                assert!(Position::of(game).is_none());
                continue;
            };
            let mut expected = whole.clone();
            expected.turns.retain(|turn| turn.place < game.table().played().len());
            let (mut fate, mut game) = (round.fate(&mut solver, u64::MAX), game.clone());
            for card in fate.way.drain(..).flat_map(|(_, cards)| cards) {
                let seat = game.table().turn().unwrap();
                game.advance(crate::Action::Play { seat, card }).unwrap();
            }
            let after = Round::of(&game).unwrap();
            assert!(after.plays.len() == round.plays.len() || after.taken == after.needed);
            assert_eq!(fate, expected);
        }
    }
    assert!(turns > 0);
}

#[test]
fn without_work_nothing_is_claimed() {
    let round = Round::of(states(1).last().unwrap()).unwrap();
    let fate = round.fate(&mut Solver::new(), 0);
    assert_eq!(fate, Fate { turns: Vec::new(), makeable: None, way: Vec::new() });
    assert!(fate.describe("", Lang::English).contains("work limit"));
    let values = round.values(&mut Solver::new(), 0);
    assert!(values.contains(&Some(Err(Stopped))) && values.iter().flatten().all(Result::is_err));
}

#[test]
fn a_round_that_is_solved_from_its_end_has_the_values_of_each_position_alone() {
    for seed in 0..4 {
        let round = Round::of(states(seed).last().unwrap()).unwrap();
        for (play, values) in
            round.plays.iter().zip(round.values(&mut Solver::new(), u64::MAX)).skip(8)
        {
            let own = |team| if play.position.is_team(play.seat) { team } else { 12 - team };
            let alone = Solver::new().cards(&play.position).unwrap().into_iter();
            let alone =
                Values::from_iter(alone.map(|(card, tricks)| (card, own(play.taken + tricks))));
            assert_eq!(values, (alone.len() > 1).then_some(Ok(alone)));
        }
    }
}
