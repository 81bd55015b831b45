use std::str::FromStr;

use super::knowledge::Knowledge;
use super::{Decision, greedy, random};
use crate::deal::Seed;
use crate::engine::View;
use crate::log::BotPin;

/// Why a bot could not be had, or could not move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BotError {
    /// The name or the settings are not those of a bot.
    #[error("{0}")]
    Unknown(String),
    /// The view is not that of the seat to act.
    #[error("the game is not waiting for this seat")]
    NotToAct,
}

/// A way to play. It parses from its name, as `docs/bots.md` lists them.
#[derive(Clone, Debug)]
pub struct Bot(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Random,
    Greedy,
}

impl Bot {
    /// What a game's header records of this bot.
    pub fn pin(&self) -> BotPin {
        let name = match self.0 {
            Kind::Random => "random",
            Kind::Greedy => "greedy",
        };
        BotPin { name: name.into(), version: 1, settings: String::new() }
    }

    /// The bot's move. Equal arguments give an equal decision, on any platform.
    pub fn decide(&self, view: &View, key: &Seed) -> Result<Decision, BotError> {
        let known = Knowledge::of(view).ok_or(BotError::NotToAct)?;
        Ok(match self.0 {
            Kind::Random => random::decide(&known, key).into(),
            Kind::Greedy => greedy::decide(&known).into(),
        })
    }
}

impl FromStr for Bot {
    type Err = BotError;

    fn from_str(name: &str) -> Result<Bot, BotError> {
        match name {
            "random" => Ok(Bot(Kind::Random)),
            "greedy" => Ok(Bot(Kind::Greedy)),
            _ => Err(BotError::Unknown(format!(
                "there is no bot {name:?}; the bots are random and greedy"
            ))),
        }
    }
}
