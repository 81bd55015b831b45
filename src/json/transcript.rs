//! Reads a transcript: a line of rules and seed, then actions, each with or without claimed events.

use super::compare::{compare, to_value};
use super::composed;
use super::lines::Line;
use super::node::Node;
use super::read;
use crate::deal::{Deal, Deals};
use crate::engine::{Action, Event, Phase};
use crate::log::{Change, Checked, Fault, GameLog, Header, Origin, Player, Setup};

/// A game read from text, as far as it is valid.
pub(crate) struct FromText {
    pub(crate) checked: Checked,
    /// The line that the fault is on.
    pub(crate) line: Option<u64>,
    /// The actions whose claimed events were right.
    pub(crate) claims: u64,
    /// The move on the fault's line, if it can be read.
    pub(crate) action: Option<Action>,
}

/// Whether this line starts a game, or another part of a hashed file.
pub(crate) fn starts_part(line: &Line) -> bool {
    // Most lines are ruled out without being parsed.
    let hinted = line.packed == 0
        && line
            .bytes
            .windows(4)
            .any(|word| matches!(word, b"\"reg" | b"orma" | b"\"giv" | [b'"', b'f', b'r', _]));
    let has_any =
        |value: &serde_json::Value, keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    hinted
        && line.parse().is_ok_and(|value| {
            has_any(&value, &["regler", "frø", "givinger", "format"])
                && !has_any(&value, &["handling", "type"])
        })
}

pub(crate) fn read(lines: &[Line], default_id: &str) -> FromText {
    let (first, steps) = (&lines[0], &lines[1..]);
    let mut reader =
        match first.parse().and_then(|value| Reader::new(Node::root(&value), default_id)) {
            Ok(reader) => reader,
            Err(fault) => {
                return FromText {
                    checked: Checked { log: None, fault: Some(fault) },
                    line: Some(first.number),
                    claims: 0,
                    action: None,
                };
            }
        };
    for line in steps {
        let valid_bytes = reader.log.body().len();
        if let Err(fault) = line.parse().and_then(|value| reader.step(Node::root(&value))) {
            // A wrong claim shows only after its action is in the log.
            let log = GameLog::check(reader.log.body()[..valid_bytes].to_vec()).log;
            return FromText {
                checked: Checked { log, fault: Some(fault) },
                line: Some(line.number),
                claims: reader.claims,
                action: line.parse().and_then(|value| action(Node::root(&value))).ok(),
            };
        }
    }
    FromText {
        checked: Checked { log: Some(reader.log), fault: None },
        line: None,
        claims: reader.claims,
        action: None,
    }
}

fn action(line: Node<'_>) -> Result<Action, Fault> {
    read::action(if line.value.get("handling").is_some() { line.get("handling") } else { line })
}

struct Reader {
    log: GameLog,
    /// The given deals that are not yet in the log.
    deals: std::vec::IntoIter<Deal>,
    claims: u64,
}

impl Reader {
    fn new(node: Node<'_>, default_id: &str) -> Result<Reader, Fault> {
        if node.has("rulesVersion") {
            return Err(node.error(r#"this is a hashed log that has lost its "format""#));
        }
        let rules = read::rules(node.get("regler"))?;
        let given =
            node.get("givinger").optional(|deals| deals.list(|deal| read::deal(deal, &rules)))?;
        let deals = read::deals(node.get("frø"))?;
        if (deals == Deals::Given) != given.is_some() {
            return Err(node.error(r#"a game's first line needs either "frø" or "givinger", as in {"regler":{},"frø":42}"#));
        }
        let id = node.get("id").optional(Node::text)?.unwrap_or(default_id).to_owned();
        let mut setup = Setup::new(composed(&id), rules, deals);
        let player = |name: Node<'_>| {
            Ok(name.optional(Node::text)?.map(composed).map(Player::named).unwrap_or_default())
        };
        if let Some(players) = node.get("spillere").optional(|names| names.list(player))? {
            setup.players = players;
        }
        let log = GameLog::new(Header::derived(setup, Origin::Imported))?;
        let mut reader = Reader { log, deals: given.unwrap_or_default().into_iter(), claims: 0 };
        reader.deal_if_waiting(&mut Vec::new())?;
        Ok(reader)
    }

    fn step(&mut self, node: Node<'_>) -> Result<(), Fault> {
        let mut events = self.log.append(&action(node)?.into())?.to_vec();
        self.deal_if_waiting(&mut events)?;
        if node.has("hendelser") {
            compare(node.get("hendelser"), &to_value(&events))
                .map_err(|fault| Fault::WrongClaim(fault.to_string()))?;
            self.claims += 1;
        }
        Ok(())
    }

    fn deal_if_waiting(&mut self, events: &mut Vec<Event>) -> Result<(), Fault> {
        if self.log.game().table().phase() == Phase::Dealing
            && let Some(deal) = self.deals.next()
        {
            events.extend(&self.log.append(&Change::Deal(deal).into())?);
        }
        Ok(())
    }
}
