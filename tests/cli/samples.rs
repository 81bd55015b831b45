//! The games that the tests share.

use serde_json::{Value, json};

use crate::support::{json_lines, project_file};

pub fn recorded(name: &str) -> Vec<Value> {
    json_lines(&project_file(&format!("fixtures/games/{name}.jsonl")))
}

/// A whole game of 52 actions: seat 2 bids SOLO, discards at step 2, and wins.
pub fn finished() -> Vec<Value> {
    let mut lines = recorded("uncallable-suit-solo-4p-t50");
    lines[0]["spillere"] = json!(["Åse", "Ola", "Kari", "Per"]);
    lines
}

/// The first ten actions of [`finished`].
pub fn running() -> Vec<Value> {
    finished()[..11].to_vec()
}

/// [`finished`], but at step 9 Per plays the ace that Kari led to the first trick.
pub fn illegal() -> Vec<Value> {
    let mut lines = finished();
    lines[10] = json!({ "type": "SPILL", "spiller": 3, "kort": "HA" });
    lines
}

/// The manual's hashed log, `demo`: a record, and a game with every kind of entry and note.
pub fn every_kind_of_entry() -> Vec<Value> {
    let manual = project_file("docs/format.md");
    let lines = manual.lines().filter(|line| line.starts_with('{') && line.contains(r#""kind":"#));
    lines.flat_map(json_lines).collect()
}
