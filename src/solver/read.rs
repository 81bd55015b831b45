//! Positions as JSON.

use serde::{Deserialize, Deserializer};

use super::{Layout, Position};
use crate::json::node::{Node, Unambiguous};
use crate::json::read;
use crate::log::Fault;

pub(super) fn position(node: Node<'_>) -> Result<Position, Fault> {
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
