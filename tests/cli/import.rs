//! `import`, and what it never stores.

use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains};

/// Imports `lines` as the game `friday`, and gives the counts of new, extended, unchanged and refused.
#[track_caller]
fn import(scratch: &Scratch, lines: &[Value], status: i32) -> Value {
    scratch.write_lines("friday.jsonl", lines);
    let counts = scratch.run("import friday.jsonl --store club --json", status).json();
    json!([counts["new"], counts["extended"], counts["unchanged"], counts["refused"]])
}

#[test]
fn importing_again_changes_nothing() {
    let scratch = Scratch::new();
    assert_eq!(import(&scratch, &samples::finished(), 0), json!([1, 0, 0, 0]));
    let journal = scratch.read("club/journal");
    assert_eq!(import(&scratch, &samples::finished(), 0), json!([0, 0, 1, 0]));
    assert_eq!(scratch.read("club/journal"), journal);
    assert_eq!(scratch.list("club"), scratch.list("friday.jsonl"));
}

#[test]
fn a_longer_copy_extends_a_game_and_a_shorter_one_leaves_it() {
    let scratch = Scratch::new();
    import(&scratch, &samples::running(), 0);
    assert_eq!(import(&scratch, &samples::finished(), 0), json!([0, 1, 0, 0]));
    let whole = scratch.list("friday.jsonl");
    assert_eq!(import(&scratch, &samples::running(), 0), json!([0, 0, 1, 0]));
    assert_eq!(scratch.list("club"), whole);
    scratch.verify("club --require hashes --require-finished", 0);
}

#[test]
fn another_game_under_a_taken_id_is_refused() {
    let scratch = Scratch::new();
    import(&scratch, &samples::running(), 0);
    let stored = scratch.list("club");
    let other_bid = json!({ "type": "BUD", "spiller": 1, "bud": 5 });
    for other in [samples::recorded("match-3p-t30"), vec![samples::running().remove(0), other_bid]]
    {
        assert_eq!(import(&scratch, &other, 1), json!([0, 0, 0, 1]));
        assert_eq!(scratch.list("club"), stored);
    }
}

#[test]
fn one_illegal_action_keeps_every_game_out() {
    let scratch = Scratch::with("games/a.jsonl", &samples::finished());
    scratch.write_lines("games/b.jsonl", &samples::illegal());
    assert_contains(&scratch.run("import games --store club", 1).stderr, "nothing was imported");
    assert!(!scratch.path("club").exists());

    import(&scratch, &samples::running(), 0);
    let journal = scratch.read("club/journal");
    scratch.run("import games --store club", 1);
    assert_eq!(scratch.read("club/journal"), journal);
}

#[test]
fn a_folder_of_other_files_does_not_become_a_store() {
    let scratch = Scratch::with("games/a.jsonl", &samples::finished());
    assert_contains(&scratch.run("import games --store games", 2).stderr, "not empty");
    assert!(!scratch.path("games/journal").exists());
}

#[test]
fn a_file_managers_litter_leaves_a_folder_empty() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    for name in [".DS_Store", "Thumbs.db", "Desktop.ini", "._club", ".Trash-1000/files/a"] {
        scratch.write(&format!("club/{name}"), "litter");
        scratch.write(&format!("home/{name}"), "litter");
    }
    scratch.run("import game.jsonl --store club", 0);
    scratch.verify("club --expect-games 1", 0);
    assert_eq!(scratch.read_text("club/.DS_Store"), "litter");

    scratch.write("home/.profile", "mine");
    assert!(scratch.run("import game.jsonl --store home", 2).stderr.contains("not empty"));
}
