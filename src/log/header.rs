use std::fmt;

use super::fault::{check_id, check_length};
use super::{Fault, Hash, MAX_NAME_BYTES, wire};
use crate::deal::{Deals, Seed};
use crate::lang::{Lang, say};
use crate::rules::{Rules, Seat};

/// Exactly which bot plays a seat, so that its moves can be recomputed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BotPin {
    pub(crate) name: String,
    pub(crate) version: u32,
    pub(crate) settings: String,
}

impl BotPin {
    /// The bot's name, such as `pimc`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version of its play. A released version never changes.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Its settings, as `key=value` pairs with commas between.
    pub fn settings(&self) -> &str {
        &self.settings
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        check_id("a bot's name", &self.name)?;
        check_length("a bot's settings", &self.settings, MAX_NAME_BYTES)
    }

    /// Whether it has this setting. `ms`, `nodes` and `genome` mean the same for every bot.
    #[cfg(feature = "tournament")]
    pub(crate) fn has(&self, key: &str) -> bool {
        self.settings.split(',').any(|pair| pair.split_once('=').is_some_and(|(own, _)| own == key))
    }

    /// A time budget or a node cap leaves the operator a say in the bot's moves.
    #[cfg(feature = "tournament")]
    pub(crate) fn does_fixed_work(&self) -> bool {
        !self.has("ms") && !self.has("nodes")
    }
}

impl fmt::Display for BotPin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} v{}", self.name, self.version)?;
        if self.settings.is_empty() { Ok(()) } else { write!(f, " ({})", self.settings) }
    }
}

/// A name, with the bots that play under it.
pub(crate) fn titled(name: &str, bots: &[BotPin]) -> String {
    bots.iter().fold(name.into(), |title, bot| format!("{title} [bot: {bot}]"))
}

/// Who sits in a seat. The default is a person with no name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// At most 256 bytes.
    pub name: Option<String>,
    /// The bot that makes the seat's moves.
    pub bot: Option<BotPin>,
}

impl Player {
    /// A person.
    pub fn named(name: impl Into<String>) -> Player {
        Player { name: Some(name.into()), bot: None }
    }

    /// A bot with no name of its own.
    pub fn bot(pin: BotPin) -> Player {
        Player { name: None, bot: Some(pin) }
    }

    /// What to call this player in a seat.
    pub(crate) fn label(&self, seat: Seat, lang: Lang) -> String {
        match self {
            Player { name: Some(name), .. } => name.clone(),
            Player { bot: Some(bot), .. } => format!("{} {seat}", bot.name),
            _ => say!(lang, "seat {seat}", "plass {seat}"),
        }
    }

    /// The label for a page, where a bot goes by a name as people do, and seats count from 1.
    #[cfg(feature = "bots")]
    pub(crate) fn shown(&self, seat: Seat, lang: Lang) -> String {
        match self {
            Player { name: None, bot: Some(_) } => bot_alias(seat.index()),
            Player { name: None, .. } => say!(lang, "seat {}", "plass {}", seat.index() + 1),
            _ => self.label(seat, lang),
        }
    }

    /// The label, which a bot cannot hide behind: its name, version and settings follow.
    pub(crate) fn title(&self, seat: Seat, lang: Lang) -> String {
        titled(&self.label(seat, lang), self.bot.as_slice())
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        check_length("a player's name", self.name.as_deref().unwrap_or_default(), MAX_NAME_BYTES)?;
        self.bot.iter().try_for_each(BotPin::check)
    }
}

/// What the pages call a bot that has no name.
#[cfg(any(feature = "bots", feature = "tournament"))]
pub(crate) fn bot_alias(seat: usize) -> String {
    format!("Bot {}", BOT_NAMES[seat])
}

/// One for each seat.
#[cfg(any(feature = "bots", feature = "tournament"))]
pub(crate) const BOT_NAMES: [&str; 6] = ["Astrid", "Bjørn", "Carina", "Dag", "Eli", "Finn"];

/// How a game came to be recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Recorded as it was played. Its key is secret.
    Live,
    /// Read from a transcript. Its key follows from its header.
    Imported,
    /// Played by bots from a known seed. Its key follows from its header.
    Simulated,
}

/// What a game is started with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// 1 to 128 bytes, without control characters.
    pub id: String,
    /// The rules.
    pub rules: Rules,
    /// One for each seat.
    pub players: Vec<Player>,
    /// Where the cards come from.
    pub deals: Deals,
}

impl Setup {
    /// A game between nameless people.
    pub fn new(id: impl Into<String>, rules: Rules, deals: Deals) -> Setup {
        Setup { id: id.into(), rules, players: vec![Player::default(); rules.seat_count()], deals }
    }
}

/// The first record of a game's log. It holds the game's secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub(crate) setup: Setup,
    pub(crate) origin: Origin,
    pub(crate) key: Seed,
    pub(crate) commitment: Option<Hash>,
    pub(crate) group: Option<String>,
}

impl Header {
    /// The header of a game that is about to be played. `key` must be random and stay secret.
    pub fn live(setup: Setup, key: Seed) -> Header {
        Header { setup, origin: Origin::Live, key, commitment: None, group: None }
    }

    /// The header of a game that bots play from a known seed. Equal setups give equal heads.
    pub fn simulated(setup: Setup) -> Header {
        Header::derived(setup, Origin::Simulated)
    }

    pub(crate) fn derived(setup: Setup, origin: Origin) -> Header {
        let mut header = Header { origin, ..Header::live(setup, Seed::from_bytes([0; 32])) };
        header.key = header.key.derive_from("game key", &wire::encode_header(&header));
        header
    }

    /// The id, the rules, the first players and the source of the deals.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How the game came to be recorded.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The hash of the tournament commitment that promised this game.
    pub fn commitment(&self) -> Option<Hash> {
        self.commitment
    }

    /// The name of the duplicate group: the games that share this one's deals.
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let Setup { id, rules, players, .. } = &self.setup;
        check_id("a game's id", id)?;
        self.group.iter().try_for_each(|group| check_id("a group's name", group))?;
        if players.len() != rules.seat_count() {
            return Err(Fault::Malformed(format!(
                "there are {} players for {} seats",
                players.len(),
                rules.seat_count()
            )));
        }
        players.iter().try_for_each(Player::check)?;
        if self.origin != Origin::Live && *self != Header::derived(self.setup.clone(), self.origin)
        {
            return Err(Fault::HashMismatch);
        }
        Ok(())
    }
}
