//! What the standings count, refuse and take note of.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_contains, column, json_lines};
use crate::tournament::{COMMIT, START, assert_described, with_roster};

/// One round, in which the seats get 12, 1, 6 and 2 points. The first two are both called Ola.
const TWO_OLAS: &str = include_str!("data/two-olas.jsonl");

fn one_round(players: [&str; 4]) -> Vec<Value> {
    let mut lines = json_lines(TWO_OLAS);
    lines[0]["spillere"] = json!(players);
    lines
}

fn with_id(mut lines: Vec<Value>, id: &str) -> Vec<Value> {
    lines[0]["id"] = json!(id);
    lines
}

fn standings(scratch: &Scratch, arguments: &str) -> Value {
    let printed = scratch.run(&format!("tournament standings --json {arguments}"), 0).json();
    assert_described("standings", &printed);
    printed
}

#[test]
fn a_seats_result_belongs_to_the_player_who_started_there() {
    let scratch = Scratch::new();
    scratch.write("game.amlog", include_bytes!("data/substitute.amlog"));
    let printed = standings(&scratch, "game.amlog");
    assert_eq!(column(&printed["standings"], "name"), json!(["Ann", "Cato", "Dina", "Bo"]));
    let first = &printed["standings"][0];
    assert_eq!((first["points"].as_f64(), &first["wins"]), (Some(12.0), &json!(1)));
    let note = r#"in the game "sub-t", "Vikar" sat in for "Ann", who keeps the seat's result"#;
    assert_eq!(printed["notes"], json!([note]));
    assert_contains(&scratch.run("tournament standings game.amlog", 0).stderr, note);
}

#[test]
fn a_seat_without_a_name_belongs_to_whoever_takes_it_before_its_first_move() {
    let mut lines = with_id(one_round(["Ann", "", "", "Dina"]), "g");
    lines[0]["spillere"] = json!(["Ann", null, null, "Dina"]);
    // Only seat 1 has moved.
    let scratch = Scratch::with("game.jsonl", &lines[..2]);
    scratch.run("import game.jsonl --store club", 0);
    for (seat, name) in [(0, "Early"), (1, "Late"), (2, "Cato")] {
        scratch.run(&format!("game seat club --game g --seat {seat} --name {name}"), 0);
    }
    let printed = standings(&scratch, "club");
    assert_eq!(column(&printed["standings"], "name"), json!(["Ann", "Cato", "Dina", "seat 1"]));
    assert_eq!(printed["notes"].as_array().unwrap().len(), 2);
}

#[test]
fn two_seats_with_one_name_are_refused_until_the_game_is_void() {
    let scratch = Scratch::with("game.jsonl", &with_id(json_lines(TWO_OLAS), "g"));
    scratch.run("import game.jsonl --store club", 0);
    let refused = scratch.run("tournament standings club", 2);
    assert_contains(&refused.stderr, r#"the game "g" has two players called "Ola""#);
    assert_eq!(refused.stdout, "");
    scratch.run("tournament rule club --game g --void --by judge --why unclear", 0);
    assert_eq!(column(&standings(&scratch, "club")["standings"], "games"), json!([0, 0, 0]));
}

#[test]
fn a_game_copied_under_a_new_id_is_refused_until_one_is_void() {
    let game = one_round(["Ann", "Bo", "Cato", "Dina"]);
    for copy in [game.clone(), one_round(["Eli", "Finn", "Gro", "Hans"])] {
        let scratch = Scratch::with("first.jsonl", &with_id(game.clone(), "first"));
        scratch.write_lines("copy.jsonl", &with_id(copy, "copy"));
        let refused = scratch.run("tournament standings first.jsonl copy.jsonl", 1);
        assert_contains(&refused.stderr, r#""first" and "copy" have the same deals"#);
        scratch.run("import first.jsonl copy.jsonl --store club", 0);
        scratch.run("tournament rule club --game copy --void --by judge --why copied", 0);
        assert_eq!(standings(&scratch, "club first.jsonl")["standings"][0]["games"], 1);
    }
    // Two tables can begin alike.
    let scratch = Scratch::with("a.jsonl", &with_id(game[..9].to_vec(), "a"));
    scratch.write_lines("b.jsonl", &with_id(game[..9].to_vec(), "b"));
    assert_eq!(column(&standings(&scratch, "a.jsonl b.jsonl")["leftOut"], "id"), json!(["a", "b"]));
}

#[test]
fn the_tables_of_a_duplicate_group_may_play_alike() {
    let scratch = with_roster(8, "greedy");
    scratch.run(&format!("{COMMIT} --rounds 1 --duplicate"), 0);
    scratch.run(&format!("{START} 7"), 0);
    scratch.run("tournament play club", 0);
    let table = &standings(&scratch, "club")["standings"];
    assert_eq!(column(table, "games"), json!([1; 8].as_slice()));
    assert_eq!(table[1]["rank"], 1);
}

#[test]
fn a_player_with_no_games_ranks_below_one_with_negative_points() {
    let played = with_id(one_round(["Ann", "Bo", "Cato", "Dina"]), "played");
    let scratch = Scratch::with("played.jsonl", &played);
    scratch.write_lines("waiting.jsonl", &one_round(["Ann", "Bo", "Cato", "Absent"])[..1]);
    scratch.run("import played.jsonl waiting.jsonl --store club", 0);
    scratch
        .run("tournament rule club --game played --player Bo --adjust -9 --by judge --why late", 0);
    let table = &standings(&scratch, "club")["standings"];
    assert_eq!(column(table, "name"), json!(["Ann", "Cato", "Dina", "Bo", "Absent"]));
    assert_eq!((table[3]["points"].as_f64(), &table[4]["rank"]), (Some(-8.0), &json!(5)));
}

#[test]
fn a_game_that_the_commitment_does_not_promise_is_named_ahead_of_strangers_games() {
    let scratch = with_roster(4, "greedy");
    scratch.run(&format!("{COMMIT} --rounds 1"), 0);
    scratch.run(&format!("{START} 7"), 0);
    let promised = "club --commitment commitment.json";
    assert_eq!(standings(&scratch, promised)["notes"], json!([]));

    let replacement = with_id(one_round(["Spiller-æøå-1", "Bo", "Cato", "Dina"]), "z-again");
    scratch.write_lines("again.jsonl", &replacement);
    scratch.run("import again.jsonl --store club", 0);
    let note = r#"not counted, since the commitment does not promise it: the game "z-again""#;
    assert_eq!(standings(&scratch, promised)["notes"], json!([note]));

    scratch.run("simulate --games 14 --seed 1 --store club", 0);
    let told = scratch.run(&format!("tournament standings {promised}"), 0);
    assert_contains(&told.stderr, r#"the games "z-again", "#);
    assert_contains(&told.stderr, " and 5 more");
    assert!(!told.stdout.contains("Dina"));
}

#[test]
fn a_name_used_again_is_told_from_another_outside_value() {
    let scratch = with_roster(4, "greedy");
    scratch.run(COMMIT, 0);
    scratch.run(&format!("{START} 7"), 0);
    assert_contains(&scratch.run(&format!("{START} 8"), 1).stderr, "another outside value?");

    let next_week =
        |step: &str| step.replace("commitment.json", "b.json").replace("cup.secret", "b");
    scratch.run(&next_week(COMMIT), 0);
    let refused = scratch.run(&format!("{} 7", next_week(START)), 1).stderr;
    assert_contains(&refused, r#"the name "cup" is taken"#);
    assert!(!refused.contains("outside value"));
}
