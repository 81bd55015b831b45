//! `erase`, and what every other command then says.

use amerikaner_replay::store::Snapshot;
use serde_json::{Value, json};

use crate::logs::{cut, greedy};
use crate::schemas::assert_described;
use crate::support::{Scratch, assert_contains, column};

const ERASED: &str = r#"the game "gone" was erased: asked"#;

/// The store `club`, with the games `gone` and `kept`, and a key.
fn club() -> Scratch {
    let scratch = Scratch::new();
    scratch.store("club", &[&greedy("gone", 1), &greedy("kept", 2)]);
    scratch.run("tournament keygen --name club.example --out club.key", 0);
    scratch
}

#[track_caller]
fn erase(scratch: &Scratch, store: &str, id: &str) -> Value {
    scratch.run(&format!("erase {store} --game {id} --why asked --json"), 0).json()
}

#[track_caller]
fn codes(scratch: &Scratch, arguments: &str) -> Value {
    column(&scratch.verify(arguments, 1)["findings"], "code")
}

#[test]
fn every_command_tells_of_an_erased_game() {
    let (scratch, game) = (club(), greedy("gone", 1));
    let mut erasure = erase(&scratch, "club", "gone");
    assert_described("erase", std::slice::from_ref(&erasure));
    assert_eq!(
        json!([erasure["revision"], erasure["head"]]),
        json!([game.revision(), game.head()])
    );
    assert_eq!(erase(&scratch, "club", "gone"), erasure);

    let report = scratch.verify("club --expect-games 1", 0);
    assert_described("verify-report", std::slice::from_ref(&report));
    erasure["source"] = json!("club");
    assert_eq!(report["erased"], json!([erasure]));
    assert_contains(&scratch.run("verify club", 0).stdout, "club: game gone was erased");
    assert_eq!(scratch.verify("club --game kept", 0)["erased"], json!([]));
    assert_contains(&scratch.run("verify club --game gone", 2).stdout, ERASED);
    for command in ["list club", "tournament standings club", "export club --out -"] {
        assert_contains(&scratch.run(command, 0).stderr, ERASED);
    }
    let standings = scratch.run("tournament standings club --json", 0).json();
    assert_eq!(column(&standings["erased"], "game"), json!(["gone"]));
    for command in ["list club", "replay club", "export club --out -", "report club --out a.html"] {
        assert_contains(&scratch.run(&format!("{command} --game gone"), 2).stderr, ERASED);
    }

    erase(&scratch, "club", "kept");
    assert_contains(&scratch.run("verify club", 2).stdout, "no games; 2 games were erased");
    for command in ["list", "tournament standings", "export --out -", "import --store new"] {
        assert_contains(&scratch.run(&format!("{command} club"), 2).stderr, "2 games were erased");
    }
}

#[test]
fn a_mistaken_erasure_changes_nothing() {
    let scratch = club();
    assert_contains(&scratch.run("erase club --game none --why asked", 2).stderr, "no game");
    assert_contains(&scratch.run("erase club --game gone --why=", 2).stderr, "must say why");
    assert_contains(&scratch.run("erase nowhere --game gone --why asked", 2).stderr, "no store");
    scratch.verify("club --expect-games 2", 0);
}

#[test]
fn an_export_carries_the_erasure_in_both_forms_and_an_import_never_takes_it() {
    let scratch = club();
    scratch.run("export club --out before.amlog", 0);
    scratch.run("import before.amlog --store other", 0);
    let erasure = erase(&scratch, "club", "gone");
    scratch.run("export club --out log.amlog", 0);
    scratch.run("export log.amlog --out log.jsonl", 0);
    scratch.run("export log.jsonl --out again.amlog", 0);
    assert_eq!(scratch.read("again.amlog"), scratch.read("log.amlog"));
    assert_eq!(scratch.verify("log.jsonl", 0)["erased"][0]["head"], erasure["head"]);
    assert!(!scratch.run("export club --game kept --out -", 0).stdout.contains("erasure"));

    for (store, games) in [("other", 2), ("new", 1)] {
        assert_contains(
            &scratch.run(&format!("import log.jsonl --store {store}"), 0).stderr,
            ERASED,
        );
        let report = scratch.verify(&format!("{store} --expect-games {games}"), 0);
        assert_eq!(report["erased"], json!([]));
    }
    let again = scratch.run("import before.amlog --store club --json", 1);
    assert_contains(&again.stderr, r#""gone" was erased from the store"#);
    assert_eq!(again.json(), json!({ "new": 0, "extended": 0, "unchanged": 1, "refused": 1 }));
}

#[test]
fn an_erasure_beside_its_game_is_a_finding_in_either_order() {
    let (scratch, game) = (club(), greedy("gone", 1));
    scratch.write_log("both/game.amlog", &[], &[&game]);
    scratch.verify("both --remember memory", 0);
    erase(&scratch, "club", "gone");
    let records = Snapshot::open(scratch.path("club")).unwrap().records().to_vec();
    scratch.write_log("first.amlog", &records, &[&game]);
    let mut writer = amerikaner_replay::log::LogWriter::new(Vec::new()).unwrap();
    writer.game(&game).and(writer.record(&records[0])).unwrap();
    scratch.write("last.amlog", writer.finish().unwrap());
    for arguments in ["first.amlog", "last.amlog", "last.amlog --remember memory"] {
        assert_eq!(codes(&scratch, arguments), json!(["erased-but-present"]));
    }
    scratch.write_log("both/record.amlog", &records, &[]);
    scratch.verify("both", 0);
    assert_contains(&scratch.run("export both --out log.amlog", 2).stderr, "cannot say both");
}

#[test]
fn seals_go_on_and_list_the_erased_game() {
    let scratch = club();
    scratch.run("tournament seal club --key club.key --out before.txt", 0);
    let erasure = erase(&scratch, "club", "gone");
    scratch.run("tournament seal club --key club.key --out after.txt", 0);
    let line = format!("\n{} {} gone\n", erasure["revision"], erasure["head"].as_str().unwrap());
    assert_contains(&scratch.read_text("after.txt"), &line);
    for seal in ["before.txt", "after.txt"] {
        let report = scratch.verify(&format!("club --checkpoint {seal} --key club.key.pub"), 0);
        assert_eq!(column(&report["erased"], "game"), json!(["gone"]));
    }
}

#[test]
fn an_erasure_cannot_hide_that_a_sealed_or_remembered_game_was_changed() {
    let scratch = Scratch::new();
    let game = |seed, entries| cut(&greedy("gone", seed), entries);
    scratch.store("club", &[&game(1, 9), &greedy("kept", 2)]);
    scratch.run("tournament keygen --name club.example --out club.key", 0);
    scratch.run("tournament seal club --key club.key --out seal.txt", 0);
    scratch.verify("club --remember memory", 0);
    let audit = "--checkpoint seal.txt --key club.key.pub --remember memory";
    for (how, forged) in [("shortened", game(1, 8)), ("rewritten", game(3, 9))] {
        scratch.store(how, &[&forged, &greedy("kept", 2)]);
        erase(&scratch, how, "gone");
        let expected = json!([format!("seal-{how}"), format!("memory-{how}")]);
        assert_eq!(codes(&scratch, &format!("{how} {audit}")), expected);
        scratch.run(&format!("tournament seal {how} --key club.key --out seal.txt"), 1);
    }
    scratch.store("club", &[&game(1, 12)]);
    erase(&scratch, "club", "gone");
    let report = scratch.verify(&format!("club {audit}"), 0);
    assert_eq!(report["newer"], json!([{ "game": "gone", "sealed": true, "entries": 3 }]));
    assert_eq!(column(&report["erased"], "game"), json!(["gone"]));

    scratch.run("export club --game kept --out kept.amlog", 0);
    assert_eq!(codes(&scratch, "kept.amlog --remember memory"), json!(["memory-removed"]));
}

#[test]
fn erasing_a_promised_game_is_a_finding_and_does_not_block_the_rest() {
    let scratch = Scratch::new();
    scratch.tournament("club");
    scratch.run("tournament play club", 0);
    scratch.store("club", &[&greedy("cup-r3-t1", 1)]);
    erase(&scratch, "club", "cup-r3-t1");
    scratch.verify("club", 0);
    erase(&scratch, "club", "cup-r2-t1");
    scratch.run("export club --out log.amlog", 0);
    scratch.verify("log.amlog", 0);
    scratch.run("backup club --out copy", 0);
    let unrevealed = "--commitment cup.json --outside-value 7";
    let promise = format!("{unrevealed} --secret cup.secret");
    for (path, options) in [
        ("club", ""),
        ("copy", ""),
        ("club", &promise),
        ("log.amlog", &promise),
        ("log.amlog", unrevealed),
    ] {
        assert_eq!(codes(&scratch, &format!("{path} {options}")), json!(["erased-promised"]));
    }
    let standings = scratch.run("tournament standings club --commitment cup.json", 1);
    assert_contains(&standings.stderr, r#""cup-r2-t1" was erased"#);
    scratch.run(
        "tournament reveal --commitment cup.json --secret cup.secret --store club --out open.json",
        0,
    );
}

#[test]
fn a_backup_carries_the_erasure_and_erases_its_own_copy() {
    let (scratch, game) = (Scratch::new(), greedy("gone", 1));
    scratch.store("club", &[&cut(&game, 20), &greedy("kept", 2)]);
    scratch.run("backup club --out same", 0);
    scratch.store("older", &[&cut(&game, 10)]);
    scratch.store("newer", &[&cut(&game, 30)]);
    scratch.store("another", &[&greedy("gone", 3)]);
    erase(&scratch, "club", "gone");
    scratch.run("tournament keygen --name club.example --out club.key", 0);
    scratch.run("tournament seal club --key club.key --out seal.txt", 0);
    let seals = |store| {
        let snapshot = Snapshot::open(scratch.path(store)).unwrap();
        amerikaner_replay::tournament::Checkpoint::kept_in(snapshot.records()).unwrap().count()
    };
    for (copy, revision) in [("new", 20), ("same", 20), ("older", 20), ("newer", 30)] {
        for _night in 0..2 {
            let counts = scratch.run(&format!("backup club --out {copy} --json"), 0).json();
            assert_eq!(counts["erased"], 1);
        }
        let audit = format!("{copy} --expect-games 1 --checkpoint seal.txt --key club.key.pub");
        assert_eq!(column(&scratch.verify(&audit, 0)["erased"], "revision"), json!([revision]));
        assert_eq!(seals(copy), 1);
    }
    assert_contains(&scratch.run("backup club --out another", 1).stderr, "a different game");
    scratch.verify("another --expect-games 2", 0);
    assert_eq!(seals("another"), 0);
}
