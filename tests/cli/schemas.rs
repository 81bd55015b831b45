//! The commands' JSON has the shapes that `schemas/` promises.

use jsonschema::Resource;
use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, project_file};

fn schema_file(name: &str) -> Value {
    serde_json::from_str(&project_file(&format!("schemas/{name}.schema.json"))).unwrap()
}

pub fn validator(name: &str) -> jsonschema::Validator {
    let schema = schema_file(name);
    assert!(jsonschema::draft202012::meta::is_valid(&schema));
    let shared = Resource::from_contents(schema_file("amerikaner")).unwrap();
    // The base URI that the crate gives a schema without `$id`.
    let options =
        jsonschema::options().with_resource("json-schema:///amerikaner.schema.json", shared);
    options.build(&schema).unwrap()
}

/// Also checks that the schema needs each key, and knows its type.
#[track_caller]
pub fn assert_described(name: &str, outputs: &[Value]) {
    let validator = validator(name);
    assert!(!outputs.is_empty());
    for output in outputs {
        assert!(validator.is_valid(output), "not a valid {name}: {output}");
        for key in output.as_object().unwrap().keys() {
            let mut wrong = output.clone();
            wrong[key] = json!([{}]);
            assert!(!validator.is_valid(&wrong), "{name} takes any {key}");
            wrong.as_object_mut().unwrap().remove(key);
            assert!(!validator.is_valid(&wrong), "{name} does not need {key}");
        }
    }
}

fn games() -> Scratch {
    let scratch = Scratch::with("games/open.jsonl", &samples::running());
    scratch.write_lines("games/demo.jsonl", &samples::every_kind_of_entry());
    scratch
        .write_lines("games/five.jsonl", &samples::recorded("fractional-amerikaner-made-5p-t50"));
    scratch
}

#[test]
fn verify_prints_a_report() {
    let scratch = games();
    scratch.write_lines("bad.jsonl", &samples::illegal());
    scratch.write("cut.amlog", "AMLOG");
    let reports = [
        scratch.verify("games --no-bots", 0),
        scratch.verify("games --no-bots --require seal", 2),
        scratch.verify("games bad.jsonl cut.amlog missing --require-finished --expect-games 1", 1),
    ];
    assert_described("verify-report", &reports);
}

#[test]
fn list_prints_rows() {
    assert_described("list-row", &games().list("games"));
}

#[test]
fn import_and_simulate_print_counts() {
    let scratch = games();
    let counts = ["import games", "simulate --games 1 --seed 1"]
        .map(|command| scratch.run(&format!("{command} --store club --json"), 0).json());
    assert_described("import-counts", &counts);
}

#[test]
fn export_prints_counts() {
    let counts = games().run("export games --out log.amlog --json", 0).json();
    assert_described("export-counts", &[counts]);
}

#[test]
fn the_bot_commands_print_their_measurements() {
    let scratch = Scratch::new();
    // One sample has no standard error, and several have.
    let reports =
        |command: &str| [1, 8].map(|n| scratch.run(&format!("bot {command} {n} --json"), 0).json());
    assert_described("arena-deals", &reports("arena greedy random --seed 1 --deals"));
    assert_described("arena-games", &reports("arena greedy random --seed 1 --games"));
    assert_described("strength", &reports("strength greedy --deals"));
}
