//! Solving every legal card of a played round, with and without what the other positions of that round have proved.

mod support;

use amerikaner_replay::bots::simulate;
use amerikaner_replay::solver::{Position, Solver};
use amerikaner_replay::{Action, Rules, Seed};
use support::seconds;

const ROUNDS: u64 = 200;

fn main() {
    let rounds = Vec::from_iter((0..ROUNDS).map(positions));
    let mut solver = Solver::new();
    let mut solve = |way: &str, forgets: bool, from_the_end: bool| {
        let (mut sum, nodes) = (0, solver.nodes());
        let time = seconds(|| {
            for round in &rounds {
                for place in 0..round.len() {
                    if forgets || place == 0 {
                        solver.clear();
                    }
                    let position =
                        &round[if from_the_end { round.len() - 1 - place } else { place }];
                    sum += solver.cards(position).unwrap().iter().map(|it| it.1).sum::<usize>();
                }
            }
        });
        let (millis, nodes) = (time * 1e3 / ROUNDS as f64, (solver.nodes() - nodes) / ROUNDS);
        println!("{way:<24} {millis:5.1} ms and {nodes} nodes for a round");
        sum
    };
    let alone = solve("each position afresh", true, false);
    assert_eq!(solve("from the first card", false, false), alone);
    assert_eq!(solve("from the last card", false, true), alone);
}

/// Those of a round of four `regular` in which there was a choice.
fn positions(seed: u64) -> Vec<Position> {
    let mut switches = Rules::STANDARD.switches();
    switches.rounds = Some(1);
    let (rules, seed) = (Rules::new(switches).unwrap(), Seed::for_simulation(seed));
    let log = simulate("round", rules, seed, &["regular".parse().unwrap()]).unwrap();
    let cards = log.steps().filter(|step| matches!(step.entry.action(), Some(Action::Play { .. })));
    let positions = cards.map(|step| Position::of(&step.before).unwrap());
    positions.filter(|position| position.legal_cards().len() > 1).collect()
}
