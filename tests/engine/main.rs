//! The engine and its JSON, through the public API. Expected values come from REGLER.md and from
//! the original's recorded games, never from the engine itself.

mod games;
mod referee;
mod rigged;

mod deal_limit;
mod debug_output;
mod hidden_cards;
mod impossible_states;
mod laws;
mod original;
mod refusals;
mod saved_states;
mod schemas;
mod worked_examples;

use std::path::Path;

use amerikaner_replay::{Card, Rules, Seat};
use serde_json::Value;

fn seat(index: usize) -> Seat {
    Seat::new(index).unwrap()
}

fn card(id: &str) -> Card {
    id.parse().unwrap()
}

/// The standard rules, but for these switches.
fn rules(switches: Value) -> Rules {
    serde_json::from_value(switches).unwrap()
}

fn to_json(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

fn project_file(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect(path)
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
