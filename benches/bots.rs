//! Time for each decision on one core. With `-- deadlines`, the worst overrun of a deadline.
//! Other arguments name the bots to measure.

mod support;

use std::time::Duration;

use amerikaner_replay::bots::{Agent, Bot};
use amerikaner_replay::{Action, Deals, Game, Phase, Rules, Seed, View};
use support::{asked_for, quantile, seconds};

fn main() {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| word.parse::<Bot>().is_ok()).collect();
    let or = |usual: &[&str]| {
        if named.is_empty() {
            usual.iter().map(|&name| name.into()).collect()
        } else {
            named.clone()
        }
    };
    if asked_for("deadlines") {
        or(&["pimc:quality", "pimc:max", "master:worlds=100000"])
            .iter()
            .for_each(|name| deadlines(name));
    } else {
        rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
        or(&["greedy", "pimc:fast", "pimc", "pimc:max", "master", "master:version=2", "regular"])
            .iter()
            .for_each(|name| speed(name));
    }
}

/// Plays one round, and returns each decision's phase and seconds.
fn round(rules: Rules, seed: u64, mut decide: impl FnMut(&View) -> Action) -> Vec<(Phase, f64)> {
    let (mut game, mut times) =
        (Game::new(rules, Deals::Seeded(Seed::for_simulation(seed))).unwrap(), Vec::new());
    // An opening bid, so that the round is played even if the bot passes.
    game.advance(game.legal().actions()[1]).unwrap();
    while let Some(seat) = game.table().turn() {
        times.push((
            game.table().phase(),
            seconds(|| drop(game.advance(decide(&game.view(seat))).unwrap())),
        ));
    }
    times
}

fn speed(name: &str) {
    let (bot, key): (Bot, _) = (name.parse().unwrap(), Seed::for_simulation(0));
    let times: Vec<_> = (0..20)
        .flat_map(|seed| {
            round(Rules::STANDARD, seed, |view| bot.decide(view, &key).unwrap().action)
        })
        .collect();
    let mean = |cards_only: bool| {
        let chosen: Vec<f64> = times
            .iter()
            .filter(|(phase, _)| !cards_only || *phase == Phase::Play)
            .map(|&(_, time)| time)
            .collect();
        1e3 * chosen.iter().sum::<f64>() / chosen.len() as f64
    };
    let slowest = times.iter().map(|&(_, time)| 1e3 * time).fold(0.0, f64::max);
    println!(
        "{name:<16} {:8.3} ms for each card  {:8.3} ms for each decision  {slowest:6.1} ms at worst",
        mean(true),
        mean(false)
    );
}

fn deadlines(name: &str) {
    const BUDGET: Duration = Duration::from_millis(100);
    let mut overruns = Vec::new();
    for seats in 3..=6 {
        let mut switches = Rules::STANDARD.switches();
        switches.seats = seats;
        let mut agent = Agent::new(name.parse().unwrap(), Seed::for_simulation(0));
        let times = round(Rules::new(switches).unwrap(), seats.into(), |view| {
            agent.decide_within(view, BUDGET).unwrap().action
        });
        overruns.extend(times.iter().map(|(_, time)| 1e3 * (time - BUDGET.as_secs_f64())));
    }
    // A full budget fills the solver's table, which takes longest to grow and to clear.
    let mut switches = Rules::STANDARD.switches();
    switches.seats = 3;
    for seed in 0..3 {
        let game =
            Game::new(Rules::new(switches).unwrap(), Deals::Seeded(Seed::for_simulation(seed)))
                .unwrap();
        let mut agent = Agent::new(name.parse().unwrap(), Seed::for_simulation(0));
        let (view, budget) =
            (game.view(game.table().turn().unwrap()), agent.bot().time_budget().unwrap());
        overruns.push(1e3 * (seconds(|| drop(agent.decide(&view))) - budget.as_secs_f64()));
    }
    println!(
        "{name:<12} the latest of {} answers came {:+.1} ms after its deadline",
        overruns.len(),
        quantile(&overruns, 1.0)
    );
}
