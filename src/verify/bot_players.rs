//! Which bots played, so that none passes for a person.

use serde::Serialize;

use super::valid::Valid;
use crate::lang::{Lang, say};
use crate::log::kinds::Effect;
use crate::log::{BotPin, Player};

/// The first [`BotPlayers::MAX_LISTED`] different bots and names that had a seat in a valid game.
#[derive(Clone, Debug, Default, Serialize)]
pub struct BotPlayers(Vec<BotPlayer>);

/// A bot, under one name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BotPlayer {
    /// What it was called at the table, if anything.
    pub name: Option<String>,
    /// The bot, with its settings.
    pub bot: BotPin,
    /// How many times it took a seat.
    pub seats: u64,
}

impl BotPlayers {
    /// The most that are listed.
    pub const MAX_LISTED: usize = 1000;

    /// Each of them, in the order read.
    pub fn listed(&self) -> &[BotPlayer] {
        &self.0
    }

    pub(super) fn add(&mut self, game: Valid<'_>) {
        game.header().setup().players.iter().for_each(|player| self.seat(player));
        for entry in game.may_have_interventions().then(|| game.entries()).into_iter().flatten() {
            if let Effect::Seat(_, player) = entry.change.effect() {
                self.seat(player);
            }
        }
    }

    fn seat(&mut self, Player { name, bot }: &Player) {
        let (Some(bot), has_room) = (bot, self.0.len() < BotPlayers::MAX_LISTED) else { return };
        match self.0.iter_mut().find(|known| known.name == *name && known.bot == *bot) {
            Some(known) => known.seats += 1,
            None if has_room => {
                self.0.push(BotPlayer { name: name.clone(), bot: bot.clone(), seats: 1 })
            }
            None => {}
        }
    }
}

impl BotPlayer {
    /// One line for people. It quotes users' text.
    pub fn describe(&self, lang: Lang) -> String {
        match (&self.name, &self.bot) {
            (Some(name), bot) => {
                say!(lang, "the bot {bot} played as {name}", "boten {bot} spilte som {name}")
            }
            (None, bot) => say!(lang, "the bot {bot} played", "boten {bot} spilte"),
        }
    }
}
