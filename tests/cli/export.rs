//! `export`, in both forms.

use serde_json::json;

use crate::samples;
use crate::support::{Scratch, assert_contains, column, json_lines};

#[test]
fn both_forms_have_the_stores_heads_and_turn_into_each_other() {
    let scratch = Scratch::with("games/a.jsonl", &samples::finished());
    scratch.write_lines("games/b.jsonl", &samples::recorded("fractional-amerikaner-made-5p-t50"));
    scratch.run("import games --store club", 0);
    for name in ["log.amlog", "log.jsonl"] {
        scratch.run(&format!("export club --out {name}"), 0);
        scratch.verify(&format!("{name} --require hashes --expect-games 2"), 0);
        assert_eq!(scratch.list(name), scratch.list("games"));
    }
    assert!(scratch.read("log.amlog").starts_with(b"AMLOG"));
    scratch.run("export log.jsonl --out again.amlog", 0);
    assert_eq!(scratch.read("again.amlog"), scratch.read("log.amlog"));
    assert_eq!(scratch.run("export log.amlog --out -", 0).stdout, scratch.read_text("log.jsonl"));
}

#[test]
fn every_kind_of_entry_survives_the_store_and_both_forms() {
    let lines = samples::every_kind_of_entry();
    let scratch = Scratch::with("demo.jsonl", &lines);
    scratch.run("import demo.jsonl --store club", 0);
    scratch.run("export club --out log.amlog", 0);
    scratch.run("export log.amlog --out log.jsonl", 0);
    let exported = json_lines(&scratch.read_text("log.jsonl"));
    let game = &exported[..exported.len() - 1];
    assert_eq!(game, &lines[1..lines.len() - 1]);
    for kind in ["deal", "action", "player", "adjust", "abandon", "void"] {
        assert!(game.iter().any(|line| line["kind"] == kind), "{kind}");
    }
}

#[test]
fn a_running_game_is_exported_only_when_asked_for() {
    let scratch = Scratch::with("games/open.jsonl", &samples::running());
    scratch.write_lines("games/over.jsonl", &samples::finished());
    scratch.run("import games --store club", 0);
    let ids = || column(&scratch.list("log.amlog").into(), "id");

    let printed = scratch.run("export club --out log.amlog --json", 0);
    assert_eq!(printed.json(), json!({ "games": 1, "leftOut": 1 }));
    assert_contains(&printed.stderr, "left out 1 running game");
    assert_eq!(ids(), json!(["over"]));

    let refused = scratch.run("export club --game open --out -", 2);
    assert_contains(&refused.stderr, "--include-running");
    assert_eq!(refused.stdout, "");
    scratch.run("export club --game open --out log.amlog --include-running", 0);
    assert_eq!(ids(), json!(["open"]));
}

#[test]
fn a_failed_export_leaves_the_file_that_was_there() {
    let scratch = Scratch::with("games/a.jsonl", &samples::finished());
    scratch.write_lines("games/b.jsonl", &samples::illegal());
    scratch.write("log.amlog", "earlier");
    scratch.run("export games --out log.amlog", 1);
    assert_eq!(scratch.read_text("log.amlog"), "earlier");
}

#[test]
fn the_files_ending_must_name_a_form() {
    let printed =
        Scratch::with("a.jsonl", &samples::finished()).run("export a.jsonl --out a.txt", 2);
    assert_contains(&printed.stderr, "must end in .amlog or .jsonl");
}
