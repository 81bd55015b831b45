//! Durable appends beside a bare `fdatasync` loop, with and without a follower on the feed.
//!
//! - `-- size [GAMES]`: opening, listing, the feed and an empty poll, at 100,000 whole games and a tenth of it
//! - `-- soak`: 100,000 games played move by move

#[path = "support/sizes.rs"]
mod sizes;
mod support;

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use amerikaner_replay::Rules;
use amerikaner_replay::store::Store;
use support::appends::{STRETCH_SECONDS, Scripts, stretch};
use support::{asked_for, bytes_in, median, memory_mb, run_measured, seconds, text};

fn main() {
    let after = |word: &str| std::env::args().skip_while(|other| other != word).nth(1);
    if let Some(store) = after("open") {
        return open(Path::new(&store));
    }
    if let Some(store) = after("victim") {
        return sizes::write_until_killed(Path::new(&store));
    }
    // Beside the build, since the temporary folder may be in memory, where a sync is free.
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    if asked_for("size") {
        let games = after("size").filter(|word| !word.starts_with("--"));
        sizes::run(
            scratch.path(),
            games.map_or(100_000, |games| games.parse().expect("a number of games")),
        );
    } else if asked_for("soak") {
        soak(scratch.path());
    } else {
        appends(scratch.path());
    }
}

fn appends(scratch: &Path) {
    let (store, scripts) =
        (Store::create(scratch.join("store")).unwrap(), Scripts::new(Rules::STANDARD));
    let file = std::fs::File::create(scratch.join("bare")).unwrap();
    let bare = |_: &Instant, times: &mut Vec<f64>| {
        times
            .push(seconds(|| (&file).write_all(&[7; 110]).and_then(|()| file.sync_data()).unwrap()))
    };
    let submit = |start: &Instant, times: &mut Vec<f64>| {
        scripts.play(&store, |time| {
            times.push(time);
            start.elapsed().as_secs_f64() < STRETCH_SECONDS
        });
    };
    let mut feed = store.news(None);
    let mut followed = || {
        while !feed.page(1000).unwrap().is_empty() {}
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    feed.wait(1000, Duration::from_millis(50)).unwrap();
                }
            });
            let figures = stretch(64, submit);
            is_over.store(true, Ordering::Relaxed);
            figures
        })
    };
    let rounds: Vec<_> = (0..5)
        .map(|_| [stretch(1, bare), stretch(1, submit), stretch(64, submit), followed()])
        .collect();
    let figure = |job: usize, column: usize| {
        median(&rounds.iter().map(|round| round[job][column]).collect::<Vec<_>>())
    };
    let names = ["a bare fdatasync loop", "one writer", "64 writers", "64 and a follower"];
    for (job, name) in names.into_iter().enumerate() {
        println!(
            "{name:<22} {:7.0} a second  {:5.2} times the loop  p99 {:.2} ms",
            figure(job, 0),
            median(&Vec::from_iter(rounds.iter().map(|round| round[job][0] / round[0][0]))),
            figure(job, 1)
        );
    }
}

/// Games of one round, so that the soak is 5.7 million synced moves and not 70.
fn soak(scratch: &Path) {
    let mut switches = Rules::STANDARD.switches();
    switches.rounds = Some(1);
    let (path, scripts) = (scratch.join("store"), Scripts::new(Rules::new(switches).unwrap()));
    let store = Store::create(&path).unwrap();
    for tenth in 1..=10 {
        let slowest = AtomicU64::new(0);
        let writer = || {
            while scripts.started.load(Ordering::Relaxed) < tenth * 10_000 {
                scripts.play(&store, |time| {
                    slowest.fetch_max((time * 1e3) as u64, Ordering::Relaxed) < u64::MAX
                });
            }
        };
        let time =
            seconds(|| std::thread::scope(|scope| (0..64).for_each(|_| drop(scope.spawn(writer)))));
        let memory = memory_mb(std::process::id(), "VmRSS").unwrap_or_default();
        println!(
            "{tenth:>2}0,000 games  {:4.0} games a second  slowest move {:4} ms  {memory:.0} MB",
            1e4 / time,
            slowest.into_inner()
        );
    }
    store.close().unwrap();
    println!("the store takes {} MB", bytes_in(&path) / 1_000_000);
    assert!(
        std::process::Command::new(std::env::current_exe().unwrap())
            .args(["open", text(&path)])
            .status()
            .unwrap()
            .success()
    );
    let (time, memory) =
        run_measured(&["verify", text(&path), "--no-bots", "--journal-only", "--require-finished"]);
    println!("verify --journal-only takes {time:.1} s and {memory:.0} MB");
}

/// In a process of its own, so that the memory is that of opening alone.
fn open(path: &Path) {
    let mut store = None;
    let time = seconds(|| store = Some(Store::open(path).unwrap()));
    let [now, peak] =
        ["VmRSS", "VmHWM"].map(|key| memory_mb(std::process::id(), key).unwrap_or_default());
    println!("opening takes {time:.3} s and {now:.0} MB (peak {peak:.0} MB)");
}
