//! `analyze` on leagues of bots: `-- honest SEED GAMES` for false flags and for skill, and `-- cheats SEED GAMES` for how soon
//! each kind is found. A game has twelve rounds. The same games are judged again under other names, so that a player can have any
//! number of rounds.

#[path = "../tests/cli/cheats.rs"]
mod cheats;
mod support;

use std::collections::{BTreeMap, HashMap};

use amerikaner_replay::analysis::{Analysis, League, Memory, Player};
use amerikaner_replay::{Action, Seed};
use cheats::Habit::{self, Hides, Honest, Looks, Noisy, Shares};
use rayon::prelude::*;
use support::{memory_mb, seconds};

type Style = (&'static str, (&'static str, Habit));

const ROUNDS: usize = 12;
const HONEST: [Style; 10] = [
    ("greedy", ("greedy", Honest)),
    ("pimc", ("pimc", Honest)),
    ("neat", ("neat", Honest)),
    ("beginner", ("beginner", Honest)),
    ("regular", ("regular", Honest)),
    ("master", ("master:worlds=64", Honest)),
    ("expert", ("expert", Honest)),
    ("networks", ("master:worlds=0", Honest)),
    ("noisy-pimc", ("pimc:fast", Noisy)),
    ("noisy-regular", ("regular", Noisy)),
];

struct Played {
    seed: Seed,
    styles: [&'static str; 4],
    actions: Vec<Action>,
}

fn main() {
    let words = Vec::from_iter(std::env::args().skip(1));
    let number =
        |place: usize, usual| words.get(place).and_then(|it| it.parse().ok()).unwrap_or(usual);
    let (has_cheats, seed) = (support::asked_for("cheats"), Seed::for_simulation(number(1, 1)));
    let play = |game: u64| {
        let seed = seed.derive("game", game);
        let honest = |seat: usize| HONEST[usize::from(seed.to_bytes()[seat]) % HONEST.len()];
        let seats = match (has_cheats, game % 2) {
            (false, _) => [0, 1, 2, 3].map(honest),
            (true, 0) => [
                ("sees-all", ("pimc:fast", Looks(1))),
                ("a-third", ("pimc:fast", Looks(3))),
                ("pair-a", ("regular", Shares(3))),
                ("pair-b", ("regular", Shares(2))),
            ],
            (true, _) => [
                ("hides-it", ("regular", Hides)),
                ("a-third-good", ("master:worlds=0", Looks(3))),
                ("pair-a", ("regular", Shares(3))),
                ("pair-b", ("regular", Shares(2))),
            ],
        };
        Played {
            seed,
            styles: seats.map(|it| it.0),
            actions: cheats::play(seed, ROUNDS as u16, seats.map(|it| it.1)),
        }
    };
    let games = Vec::from_par_iter(
        (0..number(2, 60) as usize).into_par_iter().with_max_len(1).map(|game| play(game as u64)),
    );
    let memory = Memory::default();
    let [first, again] = [(); 2].map(|()| seconds(|| drop(judge(&games, 60, &memory))));
    let peak = memory_mb(std::process::id(), "VmHWM").unwrap_or_default();
    println!(
        "{} rounds: {first:.0} s and {peak:.0} MB, and {again:.1} s from memory",
        ROUNDS * games.len()
    );
    for rounds in if has_cheats { &[36, 60, 120, 240, 396][..] } else { &[24, 60, 120] } {
        let analysis = judge(&games, *rounds, &memory);
        if has_cheats {
            found(&analysis, *rounds)
        } else {
            calibrated(&analysis, *rounds, &judge(&games, usize::MAX, &memory))
        }
    }
    for (style, players) in by_style(&judge(&games, usize::MAX, &memory), 0) {
        let (rounds, [skill, luck]) =
            (players.iter().map(|it| it.skill.rounds).sum::<usize>(), pooled(&players));
        let score = players.iter().map(|it| it.fair_play.score).sum::<f64>()
            / (players.len() as f64).sqrt();
        let error = mean(players.iter().map(|it| it.skill.points_stderr.unwrap()))
            / (players.len() as f64).sqrt();
        println!(
            "{style:<14} {rounds:5} rounds  skill {skill:5.2}  luck {luck:5.2} ± {error:.2}  score {score:5.2}"
        );
    }
}

/// Each style's games in a seat go to one player until she has so many rounds, and then to the next.
fn judge(games: &[Played], rounds: usize, memory: &Memory) -> Analysis {
    let (mut league, mut played) = (League::new(&[]), HashMap::new());
    for Played { seed, styles, actions } in games {
        let names = [0, 1, 2, 3].map(|seat| {
            let count = played.entry((styles[seat], seat)).and_modify(|it| *it += 1).or_insert(0);
            format!("{} {seat} {}", styles[seat], *count * ROUNDS / rounds)
        });
        league.add(&cheats::log_of(*seed, ROUNDS as u16, actions, names));
    }
    league.analyze(memory, &|| ())
}

fn by_style(analysis: &Analysis, rounds: usize) -> BTreeMap<&str, Vec<&Player>> {
    let mut styles = BTreeMap::<_, Vec<_>>::new();
    for player in analysis.players.iter().filter(|it| 10 * it.skill.rounds >= 9 * rounds) {
        styles.entry(player.name.split(' ').next().unwrap()).or_default().push(player);
    }
    styles
}

fn mean(figures: impl Iterator<Item = f64>) -> f64 {
    let all = Vec::from_iter(figures);
    all.iter().sum::<f64>() / all.len() as f64
}

/// Skill and luck.
fn pooled(players: &[&Player]) -> [f64; 2] {
    let each = |figure: fn(&Player) -> f64| {
        mean(players.iter().flat_map(|it| vec![figure(it); it.skill.rounds]))
    };
    [each(|it| it.skill.skill), each(|it| it.skill.luck)]
}

fn found(analysis: &Analysis, rounds: usize) {
    for (style, players) in by_style(analysis, rounds) {
        let (flagged, score) = (
            players.iter().filter(|it| it.flagged).count(),
            mean(players.iter().map(|it| it.fair_play.score)),
        );
        println!(
            "{rounds:3} rounds  {style:<13} {flagged:2} of {:2} flagged, with a mean score of {score:.1}",
            players.len()
        );
    }
}

/// `whole` has each style's long run.
fn calibrated(analysis: &Analysis, rounds: usize, whole: &Analysis) {
    let (styles, long_run) = (by_style(analysis, rounds), by_style(whole, 0));
    let all = Vec::from_iter(styles.iter().flat_map(|(style, own)| {
        let [skill, _] = pooled(&long_run[style]);
        own.iter().map(move |&it| (it, skill))
    }));
    let share = |holds: &dyn Fn(&Player, f64) -> bool| {
        100.0 * mean(all.iter().map(|&(it, truth)| f64::from(u8::from(holds(it, truth)))))
    };
    let below = [0.5, 0.1, 0.05, 0.01].map(|chance| share(&|it, _| it.fair_play.chance < chance));
    let covered = [1.0, 1.96].map(|errors| {
        share(&|it, truth| (it.skill.skill - truth).abs() < errors * it.skill.skill_stderr)
    });
    let ratio = mean(all.iter().map(|(it, _)| it.skill.skill_stderr))
        / mean(all.iter().map(|(it, _)| it.skill.points_stderr.unwrap()));
    let (flagged, highest) = (
        all.iter().filter(|(it, _)| it.flagged).count(),
        all.iter().map(|(it, _)| it.fair_play.score).fold(f64::MIN, f64::max),
    );
    println!(
        "{} players of {rounds} rounds: {flagged} flagged, highest score {highest:.2}; % with a chance under 0.5, 0.1, 0.05 and 0.01: {below:.1?}",
        all.len()
    );
    println!(
        "  the error of skill is {ratio:.2} of that of points; % within 1 and 1.96 errors: {covered:.1?}"
    );
}
