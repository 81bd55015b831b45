//! Arguments that several commands share.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroU16;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};

use crate::bots::{Bot, registry};
use crate::log::GameLog;
use crate::training::Entrant;
use crate::{Lang, Rules, Seat, Seed};

pub fn lang(name: &str) -> Result<Lang, &'static str> {
    match name.to_ascii_lowercase().as_str() {
        "en" | "english" => Ok(Lang::English),
        "no" | "nb" | "norsk" => Ok(Lang::Norwegian),
        _ => Err("the languages are en and no"),
    }
}

pub fn threads(text: &str) -> Result<NonZeroU16, &'static str> {
    text.parse()
        .ok()
        .filter(|threads: &NonZeroU16| threads.get() <= 1024)
        .ok_or("expected a number from 1 to 1024")
}

pub fn seed(text: &str) -> Result<Seed, &'static str> {
    let number = || text.parse().ok().map(Seed::for_simulation);
    text.parse().ok().or_else(number).ok_or("expected a whole number, or 64 hex digits")
}

/// Fails for a `--seat` that the game lacks.
pub fn check_seat(seat: Option<Seat>, log: &GameLog) -> anyhow::Result<()> {
    let seats = log.players().len();
    match seat.filter(|seat| seat.index() >= seats) {
        Some(seat) => Err(anyhow!("the game has {seats} seats, so there is no seat {seat}")),
        None => Ok(()),
    }
}

pub fn seat(text: &str) -> Result<Seat, &'static str> {
    text.parse().ok().and_then(Seat::new).ok_or("seats are numbered from 0 to 5")
}

/// Only here, on the user's own word, does a bot's name open a file.
pub fn bot(name: &str) -> anyhow::Result<Bot> {
    match (name.parse(), registry::genome_file(name)) {
        (Err(_), Some(path)) => genome(path),
        (parsed, _) => Ok(parsed?),
    }
}

pub fn entrant(name: &str) -> anyhow::Result<Entrant> {
    if registry::genome_file(name).is_some() {
        bot(name).map(Entrant::from)
    } else {
        Ok(name.parse()?)
    }
}

/// `neat` with the genome in this file.
pub fn genome(path: &str) -> anyhow::Result<Bot> {
    /// More than any genome, so that a wrong path such as a device is not read without end.
    const TOO_LONG: usize = 1 << 20;
    ensure!(!path.is_empty(), "a genome's file is missing, as in neat:run/champion.genome");
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(TOO_LONG as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.len() < TOO_LONG, "not a genome: it is too long");
        Ok(Bot::from_genome(&bytes)?)
    };
    // On one line, since clap shows no chain of causes.
    read().map_err(|error| anyhow!("{path}: {error}"))
}

pub fn count(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("expected a number from 1 to 4294967295")
}

#[derive(clap::Args)]
pub struct TimeLimit {
    /// The milliseconds that an exec: bot gets for each answer
    #[arg(long, value_name = "MS", value_parser = count, default_value_t = Entrant::DEFAULT_TIME_LIMIT.as_millis() as u32)]
    time_limit: u32,
}

impl TimeLimit {
    pub fn on(&self, entrant: &Entrant) -> Entrant {
        entrant.clone().with_time_limit(Duration::from_millis(self.time_limit.into()))
    }
}

#[derive(clap::Args)]
pub struct RulesArgs {
    /// The rules: standard, traditional, or switches as JSON, such as '{"målPoeng":52}'
    #[arg(long, default_value = "standard", value_name = "PRESET")]
    rules: String,
    /// The number of seats, 3 to 6 [default: 4]
    #[arg(long, value_name = "N")]
    players: Option<u8>,
}

impl RulesArgs {
    pub fn resolve(&self) -> anyhow::Result<Rules> {
        rules(&self.rules, self.players)
    }
}

pub fn rules(preset: &str, seats: Option<u8>) -> anyhow::Result<Rules> {
    let rules = match preset.trim() {
        "standard" => Rules::STANDARD,
        "traditional" => Rules::TRADITIONAL,
        json if json.starts_with('{') => {
            // The seats go in first, since they decide which other switches are valid.
            let mut switches: serde_json::Value = serde_json::from_str(json).context("--rules")?;
            if let Some(seats) = seats {
                switches["antallSpillere"] = seats.into();
            }
            serde_json::from_value(switches).context("--rules")?
        }
        other => {
            anyhow::bail!("--rules: expected standard, traditional or JSON, not {other:?}")
        }
    };
    let mut switches = rules.switches();
    switches.seats = seats.unwrap_or(switches.seats);
    Rules::new(switches).context("--players")
}
