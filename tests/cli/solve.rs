use serde_json::{Value, json};

use crate::support::{Scratch, assert_contains, json_lines, project_file};

fn positions(count: usize) -> Vec<Value> {
    json_lines(&project_file("fixtures/positions/any-seating.ndjson"))[..count].to_vec()
}

fn is_valid(schema: &str, value: &Value) -> bool {
    jsonschema::is_valid(
        &serde_json::from_str(&project_file(&format!("schemas/{schema}.schema.json"))).unwrap(),
        value,
    )
}

#[test]
fn answers_come_in_order_whatever_the_threads() {
    let known = positions(40);
    let scratch = Scratch::with("positions.jsonl", &known);
    let [one, two] = [1, 2].map(|threads| {
        scratch
            .run(&format!("solve positions.jsonl --all-cards --json --threads {threads}"), 0)
            .json_lines()
    });
    assert_eq!((&one, one.len()), (&two, 40));
    for (answer, known) in one.iter().zip(&known) {
        assert!(["id", "tricks", "cards"].iter().all(|key| answer[key] == known[key]), "{answer}");
        assert!(
            is_valid("solve", answer) && is_valid("position", known) && !is_valid("solve", known)
        );
    }
    let takes = scratch.run("solve positions.jsonl --at-least 3 --json", 0).json_lines();
    assert!(
        takes
            .iter()
            .zip(&known)
            .all(|(answer, known)| answer["takes"] == (known["tricks"].as_u64().unwrap() >= 3))
    );
}

#[test]
fn a_bad_position_is_named_and_the_rest_are_solved() {
    let mut known = positions(3);
    known[1]["leader"] = json!(5);
    let printed = Scratch::with("positions.jsonl", &known).run("solve positions.jsonl --json", 1);
    assert_eq!(printed.json_lines().len(), 2);
    assert_contains(&printed.stderr, "positions.jsonl:2: oa-002: the position is impossible");
}

#[test]
fn a_capped_search_and_an_empty_file_give_no_answer() {
    let scratch = Scratch::with("one.jsonl", &positions(1));
    scratch.write("empty.jsonl", "");
    assert_eq!(scratch.run("solve one.jsonl --node-cap 1 --json", 2).stdout, "");
    assert_contains(&scratch.run("solve empty.jsonl", 2).stderr, "no positions");
}
