//! An audit never changes the evidence.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use amerikaner_replay::log::{Change, Ruling, Setup, Verdict};
use amerikaner_replay::store::Store;
use amerikaner_replay::{Deals, Rules, Seed};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{Scratch, assert_contains, column};

fn club() -> Scratch {
    let scratch = Scratch::new();
    scratch.run("simulate --games 3 --seed 1 --store club", 0);
    scratch
}

/// The bytes and the time of each file and folder in the store.
fn evidence(scratch: &Scratch) -> BTreeMap<PathBuf, (Option<Vec<u8>>, SystemTime)> {
    let paths =
        WalkDir::new(scratch.path("club")).into_iter().map(|found| found.unwrap().into_path());
    paths
        .map(|path| {
            let contents = (fs::read(&path).ok(), path.metadata().unwrap().modified().unwrap());
            (path, contents)
        })
        .collect()
}

#[test]
fn reading_a_store_changes_nothing() {
    let scratch = club();
    let before = evidence(&scratch);
    for arguments in
        ["verify club", "verify club --journal-only", "list club", "export club --out -"]
    {
        scratch.run(arguments, 0);
        assert!(evidence(&scratch) == before, "{arguments}");
    }
}

#[test]
fn a_damaged_store_fails_and_stays_as_it_was() {
    let scratch = club();
    let mut journal = scratch.read("club/journal");
    let middle = journal.len() / 2;
    journal[middle] ^= 1;
    scratch.write("club/journal", journal);
    let before = evidence(&scratch);
    assert_eq!(scratch.verify("club", 1)["findings"][0]["code"], "store-damaged");
    assert!(evidence(&scratch) == before);
}

/// Modes do not bind root, so the times show that nothing was written.
#[cfg(unix)]
#[test]
fn a_read_only_store_can_be_audited() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = club();
    let before = evidence(&scratch);
    let set_modes = |mode| {
        for path in before.keys() {
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    set_modes(0o555);
    let report = scratch.verify("club --require hashes --expect-games 3", 0);
    set_modes(0o755);
    assert_eq!(report["notes"], json!([]));
    assert!(evidence(&scratch) == before);
}

#[test]
fn beside_a_writer_the_journal_alone_is_read() {
    let scratch = club();
    let _writer = Store::open(scratch.path("club")).unwrap();
    let printed = scratch.run("verify club --expect-games 3", 0);
    assert_contains(&printed.stdout, "its journal alone was read");
}

#[test]
fn every_game_that_a_journal_has_lost_is_named_or_counted() {
    let scratch = Scratch::new();
    let store = Store::create(scratch.path("club")).unwrap();
    let journal_end = || scratch.read("club/journal").len();
    let mut ends = Vec::new();
    for id in ["a", "b", "c", "d", "e", "f"] {
        let deals = Deals::Seeded(Seed::for_simulation(1));
        store.create_game(Setup::new(id, Rules::STANDARD, deals)).unwrap();
        ends.push(journal_end());
    }
    store.abandon("a", "rain").unwrap();
    ends.push(journal_end());
    store.append("a", Change::Ruling(Ruling::new(Verdict::Void, "Liv", "rain"))).unwrap();
    store.close().unwrap();
    drop(store);

    // All of b, c and f is lost, and the middle of a.
    let mut journal = scratch.read("club/journal");
    [1, 2, 5, 6].iter().for_each(|&frame| journal[ends[frame] - 1] ^= 1);
    scratch.write("club/journal", journal);
    let named = |report: &Value| {
        let mut games = column(&report["findings"], "game");
        games.as_array_mut().unwrap().retain(Value::is_string);
        games
    };
    let report = scratch.verify("club", 1);
    assert_eq!((named(&report), &report["games"]), (json!(["a", "b", "c", "f"]), &json!(6)));
    assert_contains(&report.to_string(), "games lost from the journal: 3;");
    assert_eq!(named(&scratch.verify("club --game c", 1)), json!(["c"]));

    let report = scratch.verify("club --journal-only", 1);
    assert_eq!(named(&report), json!(["a"]));
    assert_contains(&report.to_string(), "at least 2, of which 2 cannot be named");
}

#[test]
fn a_backup_that_keeps_going_saves_every_whole_game() {
    let scratch = club();
    let first = scratch.read("club/journal").len();
    scratch.run("simulate --games 2 --seed 2 --store club", 0);
    let mut journal = scratch.read("club/journal");
    journal[first / 2] ^= 1;
    scratch.write("club/journal", journal);
    assert_contains(&scratch.run("backup club --out copy", 1).stderr, "--keep-going");
    assert!(!scratch.path("copy").exists());
    let printed = scratch.run("backup club --out copy --keep-going --json", 1);
    assert_contains(&printed.stderr, "store-damaged");
    assert_eq!(printed.json()["new"], 2);
    scratch.verify("copy --expect-games 2", 0);
}
