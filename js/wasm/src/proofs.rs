//! What an auditor brings beside the games: keys, commitments and signed notes.

use std::error::Error;

use amerikaner_replay::tournament::{Checkpoint, Commitment, Opening, SignedHead, VerifyingKey};
use amerikaner_replay::verify::{Options, Promise, Reading, Witness};
use amerikaner_replay::{Rules, Seed};
use serde_json::Value;

use crate::audit::option;
use crate::message::{Refusal, Request};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Key,
    Commitment,
    Secret,
    SignedHead,
    Checkpoint,
}

/// The start of a file as ASCII, which is the same in each encoding that is read.
fn start(bytes: &[u8]) -> String {
    bytes
        .iter()
        .take(400)
        .filter(|byte| byte.is_ascii_graphic())
        .map(|&it| char::from(it))
        .collect()
}

impl Kind {
    /// What a file looks like, also if it is damaged. Anything else is taken for games.
    pub fn of(name: &str, bytes: &[u8]) -> Option<Kind> {
        let start = start(bytes);
        let is_key = || VerifyingKey::read(bytes).is_ok() || name.ends_with(".pub");
        Some(match () {
            () if start.starts_with("amerikaner-replaycheckpoint") => Kind::Checkpoint,
            () if start.starts_with("amerikaner-replaytournament") => Kind::SignedHead,
            () if bytes.len() < 1 << 20 && start.starts_with('{') && is_commitment(bytes) => {
                Kind::Commitment
            }
            () if start.parse::<Seed>().is_ok() => Kind::Secret,
            () if start.starts_with("PRIVATE+KEY+") || (bytes.len() < 4096 && is_key()) => {
                Kind::Key
            }
            () => return None,
        })
    }

    pub fn name(self) -> &'static str {
        ["key", "commitment", "secret", "signedHead", "checkpoint"][self as usize]
    }
}

/// A program may have sorted its keys, so the format need not come first.
fn is_commitment(bytes: &[u8]) -> bool {
    let text: String = bytes.chunks(400).map(start).collect();
    text.contains(r#""format":"amerikaner-commitment""#)
}

#[derive(Default)]
pub struct Proofs {
    pub key: Option<VerifyingKey>,
    pub opening: Option<Opening>,
    pub schedule: Option<Commitment>,
    secret: Option<Seed>,
    signed_heads: Vec<SignedHead>,
    pub checkpoints: Vec<Checkpoint>,
    pub outside_values: Vec<String>,
}

impl Proofs {
    pub fn add(&mut self, kind: Kind, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        match kind {
            Kind::Key => {
                let key = VerifyingKey::read(bytes)?;
                if *self.key.get_or_insert(key.clone()) != key {
                    return Err("another key is given too".into());
                }
            }
            Kind::Commitment => self.add_commitment(bytes)?,
            Kind::Secret => {
                let revealed = || Commitment::read(bytes).ok()?.1;
                let secret = start(bytes).parse().ok().or_else(revealed);
                self.secret = Some(secret.ok_or("it holds no secret of 64 hex digits")?);
            }
            Kind::SignedHead => self.signed_heads.push(SignedHead::read(bytes)?),
            Kind::Checkpoint => self.checkpoints.push(Checkpoint::read(bytes)?),
        }
        Ok(())
    }

    /// A schedule's may come twice: as it was published, and with its secret.
    fn add_commitment(&mut self, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        let known = self.opening.as_ref().map(Opening::hash);
        let known = known.or(self.schedule.as_ref().map(Commitment::hash));
        let agrees = |hash| match known {
            Some(known) if known != hash => Err("another commitment is given too"),
            _ => Ok(()),
        };
        if Opening::is_file(bytes)? {
            let opening = Opening::read(bytes)?;
            agrees(opening.hash())?;
            self.opening = Some(opening);
        } else {
            let (schedule, revealed) = Commitment::read(bytes)?;
            agrees(schedule.hash())?;
            (self.schedule, self.secret) = (Some(schedule), self.secret.or(revealed));
        }
        Ok(())
    }

    /// The first of `verify`'s options that cannot be used with the others, and why.
    pub fn lack(&self) -> Option<(&'static str, &'static str)> {
        let has_commitment = self.opening.is_some() || self.schedule.is_some();
        let values = self.outside_values.len();
        [
            (!self.checkpoints.is_empty() && self.key.is_none(), "checkpoint", "it needs the key"),
            (values > 0 && !has_commitment, "outsideValues", "they need the commitment"),
            (self.schedule.is_some() && values != 1, "outsideValues", "a whole schedule takes one"),
            (
                self.secret.is_some() && self.schedule.is_none(),
                "secret",
                "it needs the commitment of a whole schedule",
            ),
        ]
        .into_iter()
        .find_map(|(lacks, option, cause)| lacks.then_some((option, cause)))
    }

    /// An audit takes one checkpoint. `has_seal` asks that the key has sealed an evening.
    pub fn ask_for(
        &self,
        options: &mut Options,
        checkpoint: Option<(&Checkpoint, &VerifyingKey)>,
        has_seal: bool,
    ) {
        options.checkpoint = checkpoint.map(|(checkpoint, key)| (checkpoint.clone(), key.clone()));
        if let (Some(schedule), [value]) = (&self.schedule, &self.outside_values[..]) {
            options.promise = Some(Promise::new(schedule.clone(), self.secret, value));
        }
        let mut witness = Witness::default();
        witness.key = self.key.clone().filter(|_| has_seal);
        witness.opening.clone_from(&self.opening);
        witness.outside_values.clone_from(&self.outside_values);
        witness.signed_heads.clone_from(&self.signed_heads);
        let has_seen =
            witness.opening.is_some() || witness.key.is_some() || !witness.signed_heads.is_empty();
        options.witness = has_seen.then_some(witness);
    }
}

/// The request's files under their names.
pub fn files<'a>(request: &Request<'a>) -> Result<Vec<(String, &'a [u8])>, Refusal> {
    let names: Vec<String> = request.get("names")?;
    Ok(names.into_iter().zip(request.files.iter().map(Vec::as_slice)).collect())
}

/// What a score sheet or a typed round does not say of itself.
pub fn reading(given: &Value) -> Result<Reading, Refusal> {
    let mut reading = Reading::default();
    reading.rules = match given["regler"].as_str() {
        Some("traditional") => Rules::TRADITIONAL,
        _ => option(given, "regler")?.unwrap_or(Rules::STANDARD),
    };
    if let Some(cells) = option::<String>(given, "cells")? {
        reading.cells = cells.parse().map_err(|error| Refusal::malformed("cells", error))?;
    }
    reading.house.alone = option(given, "alone")?.unwrap_or_default();
    reading.house.tricks = option(given, "tricks")?;
    match reading.house.tricks {
        None | Some(1..=20) => Ok(reading),
        Some(_) => Err(Refusal::malformed("tricks", "expected a whole number from 1 to 20")),
    }
}
