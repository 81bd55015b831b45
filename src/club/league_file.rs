//! A league's policy, from its `league.toml`.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::audit::read_file;
use super::{ClubError, Refusal};
use crate::log::Hash;
use crate::rules::Rules;
use crate::store::display_name;
use crate::tournament::{VerifyingKey, read_text};
use crate::verify::{EvidenceKind, Policy};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    rules: Option<serde_json::Value>,
    players: Option<Vec<String>>,
    directors: Option<Vec<String>>,
    /// Each is a key's line, or its file.
    #[serde(default)]
    keys: Vec<String>,
    #[serde(default)]
    tournaments: Vec<Tournament>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tournament {
    /// Its hash, or its file.
    commitment: String,
    #[serde(default)]
    dice: Vec<Dice>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a round's dice, such as \"35166241\"")]
enum Dice {
    Text(String),
    Digits(u64),
}

pub(super) struct LeagueFile {
    pub(super) policy: Policy,
    /// The file itself, and those that it names.
    pub(super) paths: Vec<PathBuf>,
    /// What they all hold, to tell a change.
    pub(super) contents: Vec<Vec<u8>>,
}

impl LeagueFile {
    pub(super) fn read(path: &Path) -> Result<LeagueFile, ClubError> {
        let read = || {
            let text = read_text(File::open(path)?)?;
            let mut file = LeagueFile {
                policy: Policy::default(),
                paths: vec![path.into()],
                contents: vec![text.clone().into()],
            };
            file.take(toml::from_str(&text).map_err(|error| placed(&error, &text))?)?;
            Ok::<_, Cause>(file)
        };
        read().map_err(|cause| Refusal::unusable(format!("{}: {cause}", display_name(path))))
    }

    fn take(&mut self, written: Written) -> Result<(), Cause> {
        (self.policy.players, self.policy.directors) = (written.players, written.directors);
        if let Some(rules) = written.rules {
            let states_seats = rules.get("antallSpillere").is_some();
            let rules = match rules.as_str().map(str::to_lowercase).as_deref() {
                Some("standard") => Rules::STANDARD,
                Some("traditional") => Rules::TRADITIONAL,
                Some(other) => Err(format!(
                    "rules: expected standard, traditional or a table of switches, not {other:?}"
                ))?,
                None => serde_json::from_value(rules).map_err(|error| format!("rules: {error}"))?,
            };
            (self.policy.rules, self.policy.seats) =
                (Some(rules), states_seats.then_some(rules.switches().seats));
        }
        for key in &written.keys {
            match VerifyingKey::read(key.as_bytes()) {
                Ok(key) => self.policy.evidence.keys.push(key),
                Err(cause) if key.contains('+') => Err(format!("keys: {cause}"))?,
                Err(_) => self.add_file(EvidenceKind::Key, key)?,
            }
        }
        for Tournament { commitment, dice } in written.tournaments {
            let hash = commitment.parse().or_else(|_| self.add_commitment(&commitment))?;
            let dice = dice.into_iter().map(|dice| match dice {
                Dice::Text(text) => text,
                Dice::Digits(digits) => digits.to_string(),
            });
            if self.policy.dice.insert(hash, dice.collect()).is_some() {
                Err(format!("the commitment {commitment} is there twice"))?;
            }
        }
        Ok(())
    }

    fn add_commitment(&mut self, name: &str) -> Result<Hash, Cause> {
        self.add_file(EvidenceKind::Commitment, name)?;
        let mut alone = crate::verify::Evidence::default();
        alone.add(EvidenceKind::Commitment, self.contents.last().expect("it was just read"))?;
        Ok(alone
            .openings
            .first()
            .map_or_else(|| alone.schedules[0].hash(), |opening| opening.hash()))
    }

    fn add_file(&mut self, kind: EvidenceKind, name: &str) -> Result<(), Cause> {
        let path = self.paths[0].with_file_name(name);
        let bytes = read_file(&path)?;
        self.policy.evidence.add(kind, &bytes).map_err(|error| format!("{name}: {error}"))?;
        self.paths.push(path);
        self.contents.push(bytes);
        Ok(())
    }
}

type Cause = Box<dyn std::error::Error>;

/// On one line, where the crate's own message draws the place over several.
fn placed(error: &toml::de::Error, text: &str) -> String {
    let line = error
        .span()
        .map_or(1, |span| text.as_bytes()[..span.start].split(|&byte| byte == b'\n').count());
    format!("line {line}: {}", error.message())
}
