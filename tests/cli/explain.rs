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
