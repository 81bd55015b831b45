//! A file of positions.

use std::io::{self, Read};

use serde_json::Value;

use super::Position;
use super::read::position;
use crate::json::lines::Lines;
use crate::json::node::Node;
use crate::log::Fault;

/// One line of a file of positions.
#[derive(Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The line that it starts on, from 1.
    pub line: u64,
    /// Its `id`, if it has one.
    pub id: Option<String>,
    /// The position, or why the line is not one.
    pub position: Result<Position, Fault>,
}

/// Reads JSON Lines of positions, saved in any of the ways that a transcript may be.
pub fn read_positions<'a>(
    input: impl Read + Send + 'a,
) -> impl Iterator<Item = io::Result<Problem>> + Send + 'a {
    let mut lines = Lines::new(input);
    std::iter::from_fn(move || lines.read().transpose()).map(|line| {
        let line = line?;
        let value = line.parse();
        let id = value.as_ref().ok().and_then(|value| match &value["id"] {
            Value::Null => None,
            Value::String(id) => Some(id.clone()),
            other => Some(other.to_string()),
        });
        Ok(Problem {
            line: line.number,
            id,
            position: value.and_then(|value| position(Node::root(&value))),
        })
    })
}
