//! What `verify` says of a bad game.

use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains, column, json_lines, project_file};

#[test]
fn a_finding_has_its_place_its_player_and_its_rule() {
    let report = Scratch::with("friday.jsonl", &samples::illegal()).verify("friday.jsonl", 1);
    let expected = json!({
        "game": "friday", "step": 9, "round": 1, "trick": 2, "seat": 3, "player": "Per",
        "code": "card-not-in-hand", "paragraph": 7, "source": "friday.jsonl", "line": 11,
        "message": "♥A is not in the player's hand (REGLER.md § 7)",
    });
    assert_eq!(report["findings"], json!([expected]));
    assert_eq!((&report["actions"], &report["checked"]), (&json!(9), &json!([])));
}

#[test]
fn a_finding_reads_in_both_languages() {
    let scratch = Scratch::with("friday.jsonl", &samples::illegal());
    assert_contains(
        &scratch.run("verify friday.jsonl", 1).stdout,
        "friday.jsonl:11: game friday, step 9, round 1, trick 2, Per: \
         ♥A is not in the player's hand (REGLER.md § 7) [card-not-in-hand]\n",
    );
    assert_contains(
        &scratch.run("verify friday.jsonl --lang no", 1).stdout,
        "friday.jsonl:11: kamp friday, steg 9, runde 1, stikk 2, Per: \
         spilleren har ikke ♥A på hånden (REGLER.md § 7) [card-not-in-hand]\n",
    );
}

#[test]
fn every_bad_game_of_a_file_is_named_at_its_first_bad_step() {
    let cases = json_lines(&project_file("fixtures/original/illegal.ndjson"));
    let (mut lines, mut expected) = (samples::finished(), Vec::new());
    for (case, place) in cases.iter().zip(2..) {
        let legal = case["handlinger"].as_array().unwrap();
        lines.push(json!({ "regler": case["regler"], "frø": case["frø"] }));
        lines.extend(legal.iter().chain([&case["ulovlig"]; 2]).cloned());
        expected.push(json!([format!("all-{place}"), legal.len()]));
    }
    let scratch = Scratch::with("all.jsonl", &lines);
    let report = scratch.verify("all.jsonl --threads 2", 1);
    let findings = report["findings"].as_array().unwrap().iter();
    let found: Vec<_> = findings.map(|found| json!([found["game"], found["step"]])).collect();
    assert_eq!(found, expected);
    assert_eq!(report, scratch.verify("all.jsonl --threads 1", 1));
}

#[test]
fn every_bad_file_of_a_folder_is_named() {
    let scratch = Scratch::with("games/a.jsonl", &samples::illegal());
    scratch.write_lines("games/b.jsonl", &samples::finished());
    scratch.write_lines("games/later/c.JSONL", &samples::illegal());
    scratch.write("games/._a.jsonl", "left by macOS");
    let report = scratch.verify("games", 1);
    assert_eq!(column(&report["findings"], "game"), json!(["a", "c"]));
    assert_eq!(report["games"], 3);
}

#[test]
fn a_wrong_claim_is_found_at_its_step() {
    let claims: [(usize, &str, Value, &str); 4] = [
        (0, "/hendelser", json!([]), "it lists 0"),
        (7, "/hendelser/1/vinner", json!(0), "hendelser[1].vinner: it says 0"),
        (51, "/hendelser/2/totalPoeng/2", json!(51), "it says 51, but the rules give 50"),
        (51, "/hendelser/3/vinner", json!(1), "it says 1, but the rules give 2"),
    ];
    for (step, pointer, claim, message) in claims {
        let mut lines = samples::finished();
        *lines[step + 1].pointer_mut(pointer).unwrap() = claim;
        let finding = &Scratch::with("game.jsonl", &lines).verify("game.jsonl", 1)["findings"][0];
        assert_eq!((&finding["code"], &finding["step"]), (&json!("wrong-claim"), &json!(step)));
        assert_contains(finding["message"].as_str().unwrap(), message);
    }
}

#[test]
fn broken_json_has_its_file_its_line_and_its_cause() {
    let scratch = Scratch::new();
    scratch.write("game.jsonl", "{\"frø\":1}\r\n\r\n{\"type\":\"NESTE\",}\r\n");
    let printed = scratch.run("verify game.jsonl", 1);
    assert_contains(&printed.stdout, "game.jsonl:3:");
    assert_contains(&printed.stdout, "invalid JSON: trailing comma");
}
