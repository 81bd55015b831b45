use serde_json::json;

use crate::support::{Scratch, assert_contains, project_file};

#[test]
fn a_decision_is_recomputed_with_each_candidates_value() {
    let scratch = Scratch::new();
    scratch.run(r#"simulate --games 1 --seed 1 --bots pimc:fast --rules {"antallRunder":1} --out game.amlog"#, 0);
    let explained = scratch.run("bot explain game.amlog --step 0 --json", 0).json();
    assert_eq!(
        (&explained["agrees"], &explained["receipt"]),
        (&json!(true), &json!({ "worlds": 10, "capped": [] }))
    );
    // A pass, the numbers from 5 to 12, AMERIKANER and SOLO.
    assert_eq!(explained["candidates"].as_array().unwrap().len(), 11);
    let schema = serde_json::from_str(&project_file("schemas/explain.schema.json")).unwrap();
    assert!(
        jsonschema::is_valid(&schema, &explained) && !jsonschema::is_valid(&schema, &json!({}))
    );
    assert_contains(&scratch.run("bot explain game.amlog --step 0", 0).stdout, "As recorded");
    assert_contains(&scratch.run("bot explain game.amlog --step 9999", 2).stderr, "no step 9999");
}

#[test]
fn a_reason_is_a_sentence_and_a_discard_comes_with_its_trump() {
    let scratch = Scratch::new();
    scratch.run(r#"simulate --games 1 --seed 1 --bots pimc:fast --rules {"antallRunder":1} --out game.amlog"#, 0);
    let lines = scratch.run("replay game.amlog --json", 0).json_lines();
    let discard = lines[1..].iter().position(|line| line["handling"]["type"] == "VRAK").unwrap();
    let explain =
        |step, more| scratch.run(&format!("bot explain game.amlog --step {step} {more}"), 0);
    let printed = explain(discard, "").stdout;
    for part in ["in 10 deals", "The points are its own", " as trump.", "(trump "] {
        assert_contains(&printed, part);
    }
    assert!(explain(discard, "--json").json()["candidates"][0]["trump"].is_string());
    assert_contains(&explain(lines.len() - 2, "--lang no").stdout, "Trekket var tvunget");
}
