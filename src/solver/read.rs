//! Positions as JSON.

use std::io::{self, Read};

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Layout, Position};
use crate::json::lines::Lines;
use crate::json::node::{Node, Unambiguous};
use crate::json::read;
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

fn position(node: Node<'_>) -> Result<Position, Fault> {
    // A misspelt key would give the exact answer to another question. The last two are answers.
    node.strict().expect_keys(&[
        "id",
        "hands",
        "trump",
        "leader",
        "team",
        "trick",
        "firstTrick",
        "called",
        "tricks",
        "cards",
    ])?;
    if node.value.get("trump").is_none() {
        return Err(node.get("trump").expected("a suit, or null for no trump"));
    }
    let layout = Layout {
        hands: node.get("hands").list(read::cards)?,
        trump: node.get("trump").optional(read::suit)?,
        leader: read::seat(node.get("leader"))?,
        team: node.get("team").list(read::seat)?,
        trick: node.get("trick").optional(|trick| trick.list(read::card))?.unwrap_or_default(),
        first_trick: node.get("firstTrick").optional(Node::flag)?.unwrap_or_default(),
        called: node.get("called").optional(read::card)?,
    };
    Position::new(&layout)
        .map_err(|error| Fault::Malformed(format!("the position is impossible: {error}")))
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        let Unambiguous(value) = Unambiguous::deserialize(deserializer)?;
        position(Node::root(&value)).map_err(serde::de::Error::custom)
    }
}
