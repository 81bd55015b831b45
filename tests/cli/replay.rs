//! `replay`, for people and for programs.

use amerikaner_replay::Card;
use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains, json_lines, project_file};

/// The value with its sets of cards sorted, and without the fields that the original lacks.
fn comparable(value: &Value) -> Value {
    const ADDED: [&str; 4] = ["regler", "spilteRunder", "budhistorikk", "kanEtterlyse"];
    match value {
        Value::Object(fields) => {
            let shared = fields.iter().filter(|(key, _)| !ADDED.contains(&key.as_str()));
            shared.map(|(key, value)| (key.clone(), comparable(value))).collect()
        }
        Value::Array(cards) if value[0].get("farge").is_some() => {
            let mut cards = cards.clone();
            cards.sort_by_key(Value::to_string);
            cards.into()
        }
        Value::Array(items) => items.iter().map(comparable).collect(),
        _ => value.clone(),
    }
}

#[test]
fn a_game_is_told_by_name_in_both_languages() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    let english = scratch.run("replay game.jsonl", 0).stdout;
    assert_contains(&english, "Trick 1: Kari ♥A, Per ♦2, Åse ♠2, Ola ♣2 → Kari");
    assert_contains(&english, "Kari: 50 (+50)");
    assert_contains(&english, "Kari wins the game");
    assert_contains(&scratch.run("replay game.jsonl --lang no", 0).stdout, "Kari vinner kampen");
}

#[test]
fn events_legal_actions_and_views_are_the_originals() {
    let original = json_lines(&project_file("fixtures/original/views.ndjson"));
    let mut bare = vec![json!({ "regler": original[0]["regler"], "frø": original[0]["frø"] })];
    bare.extend(original[1..].iter().map(|line| line["handling"].clone()));
    let ours = Scratch::with("game.jsonl", &bare).run("replay game.jsonl --json --views", 0);
    let ours = ours.json_lines();
    assert_eq!(ours.len(), original.len());
    for (ours, original) in ours.iter().zip(&original).skip(1) {
        assert_eq!(comparable(ours), comparable(original));
    }
}

#[test]
fn its_json_is_a_transcript_of_the_same_game() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    scratch.write("again.jsonl", scratch.run("replay game.jsonl --json", 0).stdout);
    assert_eq!(scratch.list("again.jsonl"), scratch.list("game.jsonl"));
}

#[test]
fn until_includes_its_step() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    for (until, actions) in [(0, 1), (9, 10), (51, 52), (1000, 52)] {
        let printed = scratch.run(&format!("replay game.jsonl --json --until {until}"), 0);
        assert_eq!(printed.json_lines().len(), 1 + actions);
    }
    let told = scratch.run("replay game.jsonl --until 9", 0).stdout;
    assert_contains(&told, "On the table: Kari ♥K, Per ♠3");
    assert!(told.ends_with("To act: Åse\n"), "{told}");
}

#[test]
fn a_seat_is_shown_no_card_that_it_has_not_seen() {
    let lines = samples::finished();
    let scratch = Scratch::with("game.jsonl", &lines);
    let cards = |value: &Value| serde_json::from_value::<Vec<Card>>(value.clone()).unwrap();
    let all = scratch.run("replay game.jsonl --json --views", 0).json_lines();
    for seat in 0..4 {
        let hidden = (0..4).filter(|&other| other != seat);
        let mut hidden: Vec<Card> =
            hidden.flat_map(|other| cards(&all[10]["visninger"][other]["dinHånd"])).collect();
        let discard = cards(&lines[3]["handling"]["kort"]);
        hidden.extend(discard.iter().filter(|_| seat != 2));
        assert!(hidden.len() > 30);

        let arguments = format!("replay game.jsonl --until 9 --seat {seat}");
        let told = scratch.run(&arguments, 0).stdout;
        let json = scratch.run(&format!("{arguments} --json --views"), 0).stdout;
        for card in hidden {
            assert!(!told.contains(&card.pretty()), "seat {seat} is told of {card}");
            assert!(!json.contains(&serde_json::to_string(&card).unwrap()), "{seat} sees {card}");
        }
        assert!(!json.contains("frø") && !json.contains(&lines[0]["frø"].to_string()));
        assert_eq!(json_lines(&json)[10]["visninger"], json!([all[10]["visninger"][seat]]));
        assert_eq!(told.contains(&discard[0].pretty()), seat == 2);
    }
}

#[test]
fn a_bad_game_is_told_up_to_its_bad_step_and_only_that_seat_learns_why() {
    let scratch = Scratch::with("game.jsonl", &samples::illegal());
    let own = scratch.run("replay game.jsonl --seat 3 --json", 1);
    assert_eq!(own.json_lines().len(), 10);
    assert_contains(&own.stderr, "♥A is not in the player's hand");
    let other = scratch.run("replay game.jsonl --seat 0", 1).stderr;
    assert_contains(&other, "step 9");
    assert!(!other.contains("hand"), "{other}");
}

#[test]
fn nobody_is_to_act_in_an_abandoned_game() {
    let scratch = Scratch::with("demo.jsonl", &samples::every_kind_of_entry());
    let told = scratch.run("replay demo.jsonl", 0).stdout;
    assert_contains(&told, "Ola takes over from pimc 1");
    assert_contains(&told, "The game was abandoned: fire drill");
    assert!(!told.contains("To act"), "{told}");
    assert_contains(&scratch.run("replay demo.jsonl --until 1", 0).stdout, "To act: Ola");
}

#[test]
fn it_needs_one_game_and_a_seat_at_its_table() {
    let scratch = Scratch::with("games/a.jsonl", &samples::finished());
    scratch.write_lines("games/b.jsonl", &samples::running());
    assert_contains(&scratch.run("replay games", 2).stderr, "choose one with --game");
    assert!(scratch.run("replay games --game b", 0).stdout.starts_with("b\n"));
    assert_contains(&scratch.run("replay games --game b --seat 4", 2).stderr, "no seat 4");
    scratch.write_lines("games/more/b.jsonl", &samples::finished());
    assert_contains(&scratch.run("replay games --game b", 2).stderr, "several games with that id");
}
