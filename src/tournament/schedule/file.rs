//! A commitment as the JSON file that is published.

use std::io::Read;

use serde::Serialize;

use super::commitment::VERSION;
use super::{Commitment, Plan};
use crate::deal::Seed;
use crate::json::lines::Line;
use crate::json::node::Node;
use crate::json::{hashed, read};
use crate::log::{Fault, Hash, Player, wire};
use crate::rules::Rules;
use crate::tournament::promise::FORMAT;
use crate::tournament::seating::Schedule;
use crate::tournament::{Opening, TournamentError, invalid, read_text};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    format: &'static str,
    version: u8,
    hash: Hash,
    name: &'a str,
    secret_hash: Hash,
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    outside_source: &'a str,
    outside_spelling: &'a str,
    regler: Rules,
    duplicate: bool,
    players: &'a [Player],
    schedule: &'a Schedule,
}

impl Commitment {
    /// The file to publish: without the secret before play, and with it afterwards.
    pub fn to_json(&self, revealed: Option<&Seed>) -> String {
        let Plan { name, players, outside_source, outside_spelling, rules, duplicate, .. } =
            &self.plan;
        let file = File {
            format: FORMAT,
            version: VERSION,
            hash: self.hash(),
            name,
            secret_hash: self.secret_hash,
            secret: revealed.map(Seed::reveal),
            outside_source,
            outside_spelling,
            regler: *rules,
            duplicate: *duplicate,
            players,
            schedule: &self.schedule,
        };
        // One key to a line: readable, and within the size that a reader takes.
        let compact = serde_json::to_string(&file).expect("a commitment has string keys");
        let keys = [
            "hash",
            "name",
            "secretHash",
            "secret",
            "outsideSource",
            "outsideSpelling",
            "regler",
            "duplicate",
            "players",
            "schedule",
        ];
        keys.iter().fold(compact, |text, key| {
            text.replacen(&format!(",\"{key}\":"), &format!(",\n \"{key}\":"), 1)
        }) + "\n"
    }

    /// Reads a published file, and the secret if it is revealed there.
    pub fn read(input: impl Read + Send) -> Result<(Commitment, Option<Seed>), TournamentError> {
        let value = Line::whole(read_text(input)?).parse().map_err(invalid)?;
        let node = Node::root(&value).strict();
        let (plan, schedule, secret_hash) = fields(node).map_err(invalid)?;
        let commitment = Commitment::checked(plan, schedule, secret_hash)?;
        // People compare this line with what was announced, so it must not lie.
        if node.get("hash").parsed::<Hash>().map_err(invalid)? != commitment.hash() {
            return Err(TournamentError::Contradiction(
                "the commitment's contents do not give its hash: it was changed".into(),
            ));
        }
        Ok((commitment, node.get("secret").optional(Node::parsed).map_err(invalid)?))
    }
}

fn fields(node: Node<'_>) -> Result<(Plan, Schedule, Hash), Fault> {
    node.get("format").named(&[(FORMAT, ())])?;
    if Opening::log_version(node.value).is_some() {
        return Err(node.error("this is the commitment of a tournament that is run round by round; name it with --name"));
    }
    wire::check_version("commitment version", node.get("version").whole(0..=u64::MAX)?, VERSION)?;
    node.expect_keys(&[
        "format",
        "version",
        "hash",
        "name",
        "secretHash",
        "secret",
        "outsideSource",
        "outsideSpelling",
        "regler",
        "duplicate",
        "players",
        "schedule",
    ])?;
    let schedule = node
        .get("schedule")
        .list(|round| round.list(|table| table.list(|player| player.whole(0..=u16::MAX))))?;
    let plan = Plan {
        name: node.get("name").string()?,
        players: node.get("players").list(hashed::player)?,
        outside_source: node.get("outsideSource").string()?,
        outside_spelling: node.get("outsideSpelling").string()?,
        rules: read::rules(node.get("regler"))?,
        rounds: schedule.len(),
        duplicate: node.get("duplicate").flag()?,
    };
    Ok((plan, schedule, node.get("secretHash").parsed()?))
}
