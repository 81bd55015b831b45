//! The fold and `verify`, in units of one BLAKE3 hash of 128 bytes. With `-- scale`, large archives,
//! and with `-- budget`, how long the work takes that an audit counts as a second.

mod support;

use std::hint::black_box;
use std::path::Path;

use amerikaner_replay::bots::simulate;
use amerikaner_replay::{Action, Game, Rules, Seed};
use support::{asked_for, bytes_in, median, run, run_measured, seconds, text};

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    if asked_for("scale") {
        ["10000", "100000"].into_iter().for_each(|games| scale(scratch.path(), games));
    } else if asked_for("budget") {
        budget();
    } else {
        speed(scratch.path());
        bots(scratch.path());
    }
}

fn hash_seconds() -> f64 {
    let input = [7; 128];
    seconds(|| (0..1_000_000).for_each(|_| _ = black_box(blake3::hash(black_box(&input))))) / 1e6
}

fn actions_in(path: &Path) -> f64 {
    let report: serde_json::Value =
        serde_json::from_str(&run(&["verify", text(path), "--no-bots", "--json"])).unwrap();
    report["actions"].as_f64().unwrap()
}

/// With every shuffle and every event.
fn fold_seconds(games: &[(Game, Vec<Action>)], step: impl Fn(&mut Game, Action)) -> f64 {
    let total = seconds(|| {
        for (start, actions) in games {
            let mut game = start.clone();
            actions.iter().for_each(|&action| step(&mut game, action));
            black_box(&game);
        }
    });
    total / games.iter().map(|(_, actions)| actions.len()).sum::<usize>() as f64
}

fn speed(scratch: &Path) {
    let greedy = ["greedy".parse().unwrap()];
    let logs = (0..2000).map(|seed| {
        simulate("fold", Rules::STANDARD, Seed::for_simulation(seed), &greedy).unwrap()
    });
    let games: Vec<_> = logs
        .map(|log| {
            (log.first_state(), log.entries().filter_map(|(entry, _)| entry.action()).collect())
        })
        .collect();
    let file = scratch.join("games.amlog");
    run(&["simulate", "--games", "5000", "--seed", "1", "--out", text(&file)]);
    let actions = actions_in(&file);
    let lines = scratch.join("games.jsonl");
    run(&["export", text(&file), "--out", text(&lines)]);
    let verify = |file: &Path, threads| {
        seconds(|| drop(run(&["verify", text(file), "--no-bots", "--threads", threads]))) / actions
    };

    let advance = |game: &mut Game, action| assert!(black_box(&game.advance(action)).is_ok());
    let apply = |game: &mut Game, action| {
        *game = black_box(&game.apply(action)).as_ref().unwrap().0.clone()
    };
    let round = |_| {
        [
            hash_seconds(),
            fold_seconds(&games, advance),
            fold_seconds(&games, apply),
            verify(&file, "1"),
            verify(&file, "2"),
            verify(&lines, "1"),
        ]
    };
    let rounds: Vec<[f64; 6]> = (0..7).map(round).collect();
    let [unit, fold, copying, one, two, text] = [0, 1, 2, 3, 4, 5]
        .map(|column| median(&rounds.iter().map(|round| round[column]).collect::<Vec<_>>()));
    println!("one hash of 128 bytes  {:6.1} ns", unit * 1e9);
    println!("fold with advance      {:6.1} ns  {:.2} hashes", fold * 1e9, fold / unit);
    println!("fold with apply        {:6.1} ns  {:.2} hashes", copying * 1e9, copying / unit);
    println!("verify, one thread     {:6.1} ns  {:.2} hashes", one * 1e9, one / unit);
    println!("verify, two threads    {:6.1} ns  {:.2} times one", two * 1e9, one / two);
    println!("verify JSON Lines      {:6.1} ns  {:.2} hashes", text * 1e9, text / unit);
}

/// One game of four `master`.
fn bots(scratch: &Path) {
    let file = scratch.join("master.amlog");
    run(&["simulate", "--games", "1", "--seed", "1", "--bots", "master", "--out", text(&file)]);
    let verify = |threads| run(&["verify", text(&file), "--bots", "--json", "--threads", threads]);
    let report: serde_json::Value = serde_json::from_str(&verify("2")).unwrap();
    let decisions = report["bots"]["decisions"].as_f64().unwrap();
    let rounds = [(); 3].map(|()| ["1", "2"].map(|threads| seconds(|| drop(verify(threads)))));
    let [one, two] = [0, 1].map(|column| median(&rounds.map(|round| round[column])));
    println!(
        "verify --bots, one thread   {:.2} ms for each of {decisions} decisions",
        one * 1e3 / decisions
    );
    println!("verify --bots, two threads  {:.2} times one", one / two);
}

fn scale(scratch: &Path, games: &str) {
    let (store, file) = (scratch.join(games), scratch.join("games.amlog"));
    let count: f64 = games.parse().unwrap();
    let report = |job: &str, (seconds, memory): (f64, f64)| {
        println!(
            "{games:>6} games  {job:<24} {:6.0} µs per game  {memory:5.0} MB",
            seconds * 1e6 / count
        );
    };
    report(
        "simulate --store",
        run_measured(&["simulate", "--games", games, "--seed", "1", "--store", text(&store)]),
    );
    report("export", run_measured(&["export", text(&store), "--out", text(&file)]));
    report("verify a log file", run_measured(&["verify", text(&file), "--no-bots"]));
    report(
        "verify --journal-only",
        run_measured(&["verify", text(&store), "--no-bots", "--journal-only"]),
    );
    report("verify both copies", run_measured(&["verify", text(&store), "--no-bots"]));
    println!(
        "{games:>6} games  the store takes {:.1} bytes per action",
        bytes_in(&store) as f64 / actions_in(&file)
    );
}

/// The time that recomputing takes, over the time that it was counted as.
fn budget() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering};

    use amerikaner_replay::log::LogWriter;
    use amerikaner_replay::verify::{Audit, Options, Source};

    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    for bot in ["pimc:fast", "pimc", "pimc:exact=9", "pimc:max:worlds=4", "master", "expert"] {
        print!("{bot:20}");
        for seats in 3..=6 {
            let rules = serde_json::json!({ "antallSpillere": seats, "antallRunder": 2 });
            let (rules, seed) = (serde_json::from_value(rules).unwrap(), Seed::for_simulation(1));
            let mut writer = LogWriter::new(Vec::new()).unwrap();
            writer
                .game(&simulate("budget", rules, seed, &[bot.parse().unwrap()]).unwrap())
                .unwrap();
            let (file, counted) = (writer.finish().unwrap(), Arc::new(AtomicU64::new(0)));
            let taken = seconds(|| {
                let (mut audit, counted) = (Audit::new(Options::default()), counted.clone());
                audit.on_bot_progress(move |_, all| {
                    counted.store(all.as_micros() as u64, Ordering::Relaxed)
                });
                audit.check(Source::reader("budget.amlog", &file[..]), |_| {});
                assert!(audit.finish().is_ok());
            });
            print!("  {seats} seats: {:.2}", taken * 1e6 / counted.load(Ordering::Relaxed) as f64);
        }
        println!();
    }
}
