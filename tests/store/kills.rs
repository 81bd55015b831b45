//! A busy writer is killed at random moments. All that it acknowledged must be there afterwards.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use amerikaner_replay::Seed;
use amerikaner_replay::log::Status;
use amerikaner_replay::store::{Filter, Store, StoreError, erase};

use crate::damage::{files, laid_out};
use crate::erased_bytes::{GAME, files_with, play_secret_game};
use crate::large::large;
use crate::{audit, make_move, setup};

const STORE_VARIABLE: &str = "AMERIKANER_TEST_VICTIM";

#[test]
#[ignore = "the process that another test starts and kills"]
fn victim() {
    let Some(path) = std::env::var_os(STORE_VARIABLE) else { return };
    println!("\nready");
    let store = Store::open_or_create(path).unwrap();
    let mut running = Filter::default();
    running.status = Some(Status::Running);
    let (resumed, store) = (store.list(&running, None, 4).unwrap(), &store);
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let mut resumed = resumed.get(writer).map(|game| game.id.clone());
            scope.spawn(move || {
                for number in 0..100 {
                    let id = resumed.take().unwrap_or_else(|| {
                        let id = Seed::random().unwrap().reveal();
                        println!(
                            "ack {id} 0 {} .",
                            store.create_game(setup(&id, number)).unwrap().head
                        );
                        id
                    });
                    while let Some(version) = make_move(store, &id) {
                        println!("ack {id} {} {} .", version.revision, version.head);
                    }
                }
            });
        }
    });
}

#[test]
#[ignore = "the process that another test starts and kills"]
fn eraser() {
    let Some(path) = std::env::var_os(STORE_VARIABLE) else { return };
    println!("\nready");
    erase(path, GAME, "asked").unwrap();
}

/// Runs one of the processes above until it is ready, and gives what it prints from then on.
fn start(test: &str, path: &Path) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--ignored", "--nocapture"]).env(STORE_VARIABLE, path);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "ready"));
    (child, lines)
}

/// Kills a writer after it has acknowledged this many moves, or with none, as it opens the store.
fn acknowledged_before_a_kill(path: &Path, moves: usize, then: Duration) -> Vec<String> {
    let (mut child, mut lines) = start("kills::victim", path);
    let mut seen: Vec<String> = lines.by_ref().take(moves).collect();
    assert!(seen.len() == moves && seen.iter().all(|line| line.starts_with("ack")), "{seen:?}");
    std::thread::sleep(then);
    child.kill().unwrap();
    child.wait().unwrap();
    seen.extend(lines.filter(|line| line.starts_with("ack") && line.ends_with(" .")));
    seen
}

fn assert_all_kept(path: &Path, acknowledged: &[String]) {
    let store = Store::open(path).unwrap();
    for line in acknowledged {
        let [_, id, revision, head, _] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert_eq!(
            store.log(id).unwrap().head_at(revision.parse().unwrap()),
            Some(head.parse().unwrap()),
            "{line}"
        );
    }
    store.check_in_background();
    while store.condition().is_checking {
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(store.condition().problems, [""; 0]);
    store.close().unwrap();
    let report = audit(path);
    assert!(report.is_ok(), "{report:?}");
}

#[test]
fn two_hundred_kills_lose_no_acknowledged_move() {
    let mut total = 0;
    for series in 0..10 {
        let folder = tempfile::tempdir().unwrap();
        // No clean open comes between the kills of a series, so each writer recovers from the last.
        let kill = |number| {
            let [moves, micros, ..] =
                Seed::for_simulation(series).derive("kill", number).to_bytes();
            let moves = if number % 4 == 3 { 0 } else { 1 + usize::from(moves) / 4 };
            acknowledged_before_a_kill(
                folder.path(),
                moves,
                Duration::from_micros(u64::from(micros) * 20),
            )
        };
        let acknowledged: Vec<String> = (0..20).flat_map(kill).collect();
        assert_all_kept(folder.path(), &acknowledged);
        total += acknowledged.len();
    }
    assert!(total > 4000);
}

#[test]
fn kills_while_an_index_is_made_or_committed_lose_nothing() {
    let (folder, mut acknowledged) = (large(), Vec::new());
    let index = folder.path().join("index");
    std::fs::remove_file(&index).unwrap();
    let start = Instant::now();
    acknowledged.extend(acknowledged_before_a_kill(folder.path(), 1, Duration::ZERO));
    let migration = start.elapsed();
    for eighths in 1..=8 {
        // As in a store of the first release.
        let _ = std::fs::remove_file(&index);
        acknowledged.extend(acknowledged_before_a_kill(folder.path(), 0, migration * eighths / 8));
    }
    // Around the first commit, which comes half a second after the opening.
    for millis in [0, 490, 500, 505, 510, 520, 20] {
        let then = Duration::from_millis(millis);
        acknowledged.extend(acknowledged_before_a_kill(folder.path(), 1, then));
    }
    assert_all_kept(folder.path(), &acknowledged);
}

#[test]
fn a_killed_erasure_has_done_all_or_can_be_done_again() {
    let folder = tempfile::tempdir().unwrap();
    let secrets = play_secret_game(folder.path());
    let (before, timed) = (files(folder.path()), Instant::now());
    erase(folder.path(), GAME, "asked").unwrap();
    let (whole, mut outcomes) = (timed.elapsed(), [0; 2]);
    // Later and later, until some have come to their end.
    for step in 0.. {
        let folder = laid_out(&before);
        let (mut child, _lines) = start("kills::eraser", folder.path());
        std::thread::sleep(whole * step / 24);
        child.kill().unwrap();
        child.wait().unwrap();
        let report = audit(folder.path());
        assert!(report.is_ok(), "{:?} {:?}", report.findings, report.unchecked);
        let store = Store::open(folder.path()).unwrap();
        assert_eq!(store.log("kept").unwrap().revision(), 10);
        let game = store.log(GAME);
        drop(store);
        outcomes[usize::from(game.is_err())] += 1;
        match game {
            Ok(log) => assert_eq!(erase(folder.path(), GAME, "again").unwrap().head, log.head()),
            Err(error) => assert!(matches!(error, StoreError::Erased(_)), "{error}"),
        }
        assert_eq!(files_with(folder.path(), &secrets), [] as [&Path; 0]);
        if outcomes[1] == 4 {
            break;
        }
        assert!(step < 200, "the erasure never ends");
    }
    assert!(outcomes[0] > 0);
}
