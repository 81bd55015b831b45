//! An evening as programs see it. It holds no secret.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{DrawnRound, DrawnTable, Evening};

impl Evening {
    /// A seat that a bot fills has no id.
    pub(crate) fn round_to_json(&self, round: &DrawnRound) -> Value {
        let player = |seat: &Option<usize>| match seat.map(|number| &self.members()[number]) {
            Some(member) => json!({ "id": member.id, "name": member.name, "bot": member.bot }),
            None => {
                json!({ "id": null, "name": self.terms().fill.as_ref().map(|bot| bot.name()), "bot": self.terms().fill })
            }
        };
        let table = |table: &DrawnTable| json!({ "game": table.game, "players": Vec::from_iter(table.seats.iter().map(player)) });
        json!({
            "round": round.number,
            "final": round.is_final,
            "outsideValue": round.outside_value,
            "time": round.time,
            "ends": round.ends,
            "tables": Vec::from_iter(round.tables.iter().map(table)),
        })
    }
}

impl Serialize for Evening {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        crate::json::object!(out, {
            "name": self.name(),
            "opening": self.opening(),
            "head": self.head(),
            "players": self.members(),
            "rounds": Vec::from_iter(self.rounds().iter().map(|round| self.round_to_json(round))),
            "rollCalled": self.call.is_some(),
            "closed": self.is_closed(),
        })
    }
}
