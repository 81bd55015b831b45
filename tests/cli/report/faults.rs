//! Illegal moves, which are a player's, and damage, which is nobody's.

use std::fs::File;

use serde_json::{Value, json};

use super::{data_of, frames, report, said};
use crate::samples;
use crate::support::{Scratch, assert_contains, json_lines, project_file, run};

pub(super) fn revoke() -> Vec<Value> {
    let mut lines = json_lines(&project_file("tests/cli/data/revoke.jsonl"));
    lines[0]["spillere"] = json!(["Åse", "Ola", "Kari", "Per"]);
    lines
}

/// [`samples::finished`], with another line for one step.
pub(super) fn with_step(step: usize, line: Value) -> Vec<Value> {
    let mut lines = samples::finished();
    lines[step + 1] = line;
    lines
}

fn fault_of(data: &Value) -> &Value {
    let fault = &frames(data).last().unwrap()["fault"];
    assert_eq!(data["checks"]["findings"], json!([fault]));
    fault
}

#[test]
fn a_revoke_names_its_player_and_card_also_from_standard_input() {
    let scratch = Scratch::with("game.jsonl", &revoke());
    let mut command = scratch.command("report - --out page.html --lang no");
    let printed = run(command.stdin(File::open(scratch.path("game.jsonl")).unwrap()), 1);
    assert_contains(&printed.stderr, "must-follow-suit");
    let data = data_of(&scratch.read_text("page.html"));
    let fault = fault_of(&data);
    assert_eq!((&fault["offender"], &fault["refused"]["move"]), (&json!(3), &json!("♠9")));
    assert_eq!(
        said(&data, &fault["refused"]["text"]),
        [
            "Per played ♠9: a player who holds clubs must follow suit (REGLER.md § 7).",
            "Per la ♠9: den som har kløver, må følge farge (REGLER.md § 7)."
        ]
    );
    assert_eq!(said(&data, &data["result"])[0], "Per made an illegal move in round 2.");
}

#[test]
fn each_kind_of_illegal_move_is_told_under_the_name_of_who_made_it() {
    let discard = |cards| json!({ "type": "VRAK", "spiller": 2, "kort": cards });
    for (step, line, expected) in [
        (0, json!({ "type": "BUD", "spiller": 1, "bud": 4 }), "Ola bid 4: a number bid must"),
        (0, json!({ "type": "BUD", "spiller": 3, "bud": "PASS" }), "Per passed: it was Ola’s turn"),
        (2, discard(json!([])), "Kari discarded nothing: the discard must"),
        (2, discard(json!(["H2", "H2", "H3", "H4"])), "Kari discarded ♥2: ♥2 is discarded twice"),
        (
            3,
            json!({ "type": "VELG", "spiller": 2, "trumf": "H", "etterlyst": "S2" }),
            "Kari named hearts as trump and called ♠2",
        ),
        (
            4,
            json!({ "type": "SPILL", "spiller": 0, "kort": "S2" }),
            "Åse played ♠2: it was Kari’s turn",
        ),
    ] {
        let data =
            report(&Scratch::with("game.jsonl", &with_step(step, line.clone())), "game.jsonl", 1);
        let fault = fault_of(&data);
        assert_eq!((&fault["offender"], &fault["step"]), (&line["spiller"], &json!(step)));
        assert_contains(&said(&data, &fault["refused"]["text"])[0], expected);
    }
}

#[test]
fn damage_is_told_as_damage_in_both_languages_and_under_no_name() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    scratch.run("export game.jsonl --out game.amlog", 0);
    scratch.run("export game.jsonl --out hashed.jsonl", 0);
    let (bytes, hashed) =
        (scratch.read("game.amlog"), json_lines(&scratch.read_text("hashed.jsonl")));
    scratch.write("cut.amlog", &bytes[..bytes.len() / 2]);
    for (name, pointer, value) in [
        ("hash.jsonl", "/hash", json!("0".repeat(64))),
        // No log is ever written with an illegal move, so this is no fault of the player's.
        ("card.jsonl", "/handling/kort", json!({ "farge": "H", "verdi": 14 })),
    ] {
        let mut lines = hashed.clone();
        *lines[10].pointer_mut(pointer).unwrap() = value;
        scratch.write_lines(name, &lines);
    }
    let mut claimed = samples::finished();
    claimed[10]["hendelser"] = json!([]);
    scratch.write_lines("claim.jsonl", &claimed);
    scratch.write_lines("line.jsonl", &with_step(9, json!({ "type": "SPILL" })));
    scratch.write_lines(
        "seat.jsonl",
        &with_step(9, json!({ "type": "SPILL", "spiller": 5, "kort": "S2" })),
    );

    for (name, norwegian) in [
        ("cut.amlog", "kuttet av"),
        ("hash.jsonl", "En lagret hash stemmer ikke"),
        ("card.jsonl", "endret eller skadet"),
        ("claim.jsonl", "et annet utfall"),
        ("line.jsonl", "loggformatet"),
        ("seat.jsonl", "ingen spiller kan ha gjort"),
    ] {
        let data = report(&scratch, name, 1);
        let last = frames(&data).last().unwrap();
        assert_eq!(
            (&last["move"], &last["fault"]["offender"]),
            (&json!(null), &json!(null)),
            "{name}"
        );
        assert_contains(&said(&data, &data["result"])[1], "Loggen er skadet");
        assert_contains(&said(&data, &last["fault"]["text"])[1], norwegian);
    }
}
