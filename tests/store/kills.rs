//! A busy writer is killed at random moments. All that it acknowledged must be there afterwards.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use amerikaner_replay::Seed;
use amerikaner_replay::log::Status;
use amerikaner_replay::store::{Filter, Store};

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

/// Kills a writer after it has acknowledged this many moves, or with none, as it opens the store.
fn acknowledged_before_a_kill(path: &std::path::Path, moves: usize, then: Duration) -> Vec<String> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["kills::victim", "--exact", "--ignored", "--nocapture"])
        .env(STORE_VARIABLE, path);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "ready"));
    let mut seen: Vec<String> = lines.by_ref().take(moves).collect();
    assert!(seen.len() == moves && seen.iter().all(|line| line.starts_with("ack")), "{seen:?}");
    std::thread::sleep(then);
    child.kill().unwrap();
    child.wait().unwrap();
    seen.extend(lines.filter(|line| line.starts_with("ack") && line.ends_with(" .")));
    seen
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
        let store = Store::open(folder.path()).unwrap();
        for line in &acknowledged {
            let [_, id, revision, head, _] = line.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            assert_eq!(
                store.log(id).unwrap().head_at(revision.parse().unwrap()),
                Some(head.parse().unwrap()),
                "{line}"
            );
        }
        store.close().unwrap();
        let report = audit(folder.path());
        assert!(report.is_ok(), "{report:?}");
        total += acknowledged.len();
    }
    assert!(total > 4000);
}
