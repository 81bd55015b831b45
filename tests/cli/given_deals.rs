//! Games whose cards were dealt by hand.

use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains};

/// Four passes, then a bid, with each of `deals` giving every seat one suit.
fn transcript(deals: usize) -> Vec<Value> {
    let deal = &samples::every_kind_of_entry()[2]["giving"];
    let mut lines = vec![json!({ "givinger": vec![deal; deals] })];
    lines.extend([1, 2, 3, 0].map(|seat| json!({ "type": "BUD", "spiller": seat, "bud": "PASS" })));
    lines.push(json!({ "type": "BUD", "spiller": 2, "bud": 7 }));
    lines
}

#[test]
fn given_deals_survive_the_store_and_a_replay() {
    let scratch = Scratch::with("game.jsonl", &transcript(2));
    scratch.run("import game.jsonl --store club", 0);
    let again = scratch.run("replay club --json", 0);
    assert_eq!(again.json_lines()[0]["givinger"], transcript(2)[0]["givinger"]);
    scratch.write("again.jsonl", again.stdout);
    assert_eq!(scratch.list("again.jsonl"), scratch.list("game.jsonl"));
    assert_eq!(scratch.verify("again.jsonl", 0)["claims"], 5);
}

#[test]
fn a_seat_is_not_shown_the_deals() {
    let scratch = Scratch::with("game.jsonl", &transcript(2));
    let json = scratch.run("replay game.jsonl --seat 0 --json --views", 0).stdout;
    assert_contains(&json, r#""farge":"S""#);
    assert!(!json.contains(r#""farge":"H""#), "{json}");
    let told = scratch.run("replay game.jsonl --seat 0", 0).stdout;
    assert!(told.contains('♠') && !told.contains(['♥', '♦', '♣']), "{told}");
}

#[test]
fn an_action_cannot_come_before_its_deal() {
    let finding = &Scratch::with("game.jsonl", &transcript(1)).verify("game.jsonl", 1)["findings"];
    assert_eq!((&finding[0]["step"], &finding[0]["code"]), (&json!(4), &json!("wrong-phase")));
}

#[test]
fn a_card_cannot_be_dealt_twice() {
    let mut lines = transcript(2);
    lines[0]["givinger"][1]["hender"][0][0] = json!("HA");
    let printed = Scratch::with("game.jsonl", &lines).run("verify game.jsonl", 1);
    assert_contains(&printed.stdout, "game.jsonl:1: game game: givinger[1]");
}
