//! Levels, and the options that make `verify` stricter or narrower.

use serde_json::json;

use crate::samples;
use crate::support::{Scratch, assert_contains, column, json_lines};

#[test]
fn a_level_is_checked_only_if_it_held_for_every_game() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    scratch.run("export game.jsonl --out log.amlog", 0);
    assert_eq!(scratch.verify("game.jsonl", 0)["checked"], json!(["rules"]));
    assert_eq!(scratch.verify("log.amlog", 0)["checked"], json!(["rules", "hashes", "bots"]));
    assert_eq!(scratch.verify("log.amlog game.jsonl", 0)["checked"], json!(["rules"]));
    assert_contains(&scratch.run("verify log.amlog", 0).stdout, "✓ The record is whole");
}

#[test]
fn a_required_level_must_be_checked() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    scratch.run("export game.jsonl --out log.amlog", 0);
    scratch.verify("log.amlog --require rules,hashes", 0);
    for arguments in ["game.jsonl --require rules,hashes", "log.amlog --require seal"] {
        let report = scratch.verify(arguments, 2);
        assert_eq!(column(&report["unchecked"], "code"), json!(["level-unchecked"]));
    }
}

#[test]
fn expect_games_counts_a_copy_once() {
    let scratch = Scratch::with("games/a.jsonl", &samples::finished());
    scratch.write_lines("games/b.jsonl", &samples::finished());
    scratch.run("export games/a.jsonl --out games/copy.amlog", 0);
    assert_eq!(scratch.verify("games --expect-games 2", 0)["games"], 3);
    for wrong in [1, 3] {
        let report = scratch.verify(&format!("games --expect-games {wrong}"), 1);
        assert_eq!(column(&report["findings"], "code"), json!(["game-count"]));
    }
}

#[test]
fn an_unfinished_game_is_valid_unless_finished_ones_are_required() {
    let scratch = Scratch::with("games/open.jsonl", &samples::running());
    scratch.write_lines("games/over.jsonl", &samples::finished());
    assert_eq!(scratch.verify("games", 0)["unfinished"], 1);
    let findings = &scratch.verify("games --require-finished", 1)["findings"];
    assert_eq!(column(findings, "game"), json!(["open"]));
    assert_eq!(column(findings, "code"), json!(["unfinished"]));
}

#[test]
fn game_picks_one_game() {
    let scratch = Scratch::with("games/bad.jsonl", &samples::illegal());
    scratch.write_lines("games/blå.jsonl", &samples::finished());
    assert_eq!(scratch.verify("games --game blå", 0)["games"], 1);
    assert_eq!(scratch.verify("games --game bla\u{30a}", 0)["games"], 1);
    scratch.verify("games --game bad", 1);
    assert_eq!(scratch.verify("games --game other", 2)["unchecked"][0]["code"], "no-games");
}

#[test]
fn damage_to_another_game_cannot_hide_that_the_picked_one_was_shortened() {
    let scratch = Scratch::with("games/a.jsonl", &samples::finished());
    scratch.write_lines("games/b.jsonl", &samples::finished());
    let mut lines = json_lines(&scratch.run("export games --out -", 0).stdout);
    lines.drain(40..53);
    scratch.write_lines("log.jsonl", &lines);
    assert_eq!(scratch.verify("log.jsonl --game a", 1)["findings"][0]["code"], "trailer-mismatch");

    lines[45]["hash"].take();
    scratch.write_lines("log.jsonl", &lines);
    let report = scratch.verify("log.jsonl --game a", 1);
    assert_eq!(column(&report["findings"], "game"), json!(["b"]));
    assert_eq!(report["checked"], json!([]));
}
