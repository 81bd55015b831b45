use std::str::FromStr;
use std::time::Duration;

use super::clock::Deadline;
use super::knowledge::Knowledge;
use super::master::Master;
use super::neat::Neat;
use super::registry::{DEFAULT_VERSION, Model};
use super::sampler::Sampler;
use super::settings::{ALL_TRICKS, Settings};
use super::study::{Question, Study, Subject};
use super::{Decision, greedy, pimc, random};
use crate::deal::Seed;
use crate::engine::{Action, Phase, View};
use crate::log::{BotPin, Receipt, Record};

/// Why a bot could not be had, or could not move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BotError {
    /// The name, the version or the settings are not those of a bot of this program.
    #[error("{0}")]
    Unknown(String),
    /// The view is not that of the seat to act.
    #[error("the game is not waiting for this seat")]
    NotToAct,
    /// The bot cannot have left this receipt, or would have left one.
    #[error("{0}")]
    BadReceipt(String),
    /// The bytes are not a whole genome of a version that this program knows.
    #[error("{0}")]
    BadGenome(String),
}

/// A way to play. It parses from a name, a preset and settings, such as `pimc:fast:worlds=30`.
/// A name means version 1 of its bot, unless `version=N` is among the settings.
#[derive(Clone, Debug)]
pub struct Bot {
    model: &'static Model,
    kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Random,
    Greedy,
    Pimc(Settings),
    Master(Master),
    Neat(Neat),
}

/// What a bot does with a view.
pub(super) enum Plan {
    Ready(Decision),
    Study(Study),
}

/// The time that a bot gets in live play, unless it has a budget of its own.
const LIVE_MILLIS: u32 = 1700;
/// What is kept of a time budget for drawing the conclusion.
const MARGIN: Duration = Duration::from_millis(8);

impl Bot {
    /// What a game's header records of this bot.
    pub fn pin(&self) -> BotPin {
        let settings = match &self.kind {
            Kind::Random | Kind::Greedy => String::new(),
            Kind::Pimc(settings) => settings.to_string(),
            Kind::Master(master) => master.to_string(),
            Kind::Neat(neat) => neat.to_string(),
        };
        BotPin { name: self.model.name.into(), version: self.model.version, settings }
    }

    /// `neat` with the network of a genome file, from the file's contents. Parsing a name never
    /// opens a file.
    pub fn from_genome(bytes: &[u8]) -> Result<Bot, BotError> {
        let kind = Kind::Neat(Neat::read(bytes).map_err(BotError::BadGenome)?);
        Ok(Bot { kind, .."neat".parse()? })
    }

    /// The genome of a `neat` bot. Keep it with the bot's games, since an audit of them needs it.
    pub fn genome(&self) -> Option<&Record> {
        match &self.kind {
            Kind::Neat(neat) => Some(neat.record()),
            _ => None,
        }
    }

    /// The bot that a header pins. `records` are those of its store or log file. Nothing that a
    /// pin names is ever run or opened.
    pub fn from_pin(pin: &BotPin, records: &[Record]) -> Result<Bot, BotError> {
        let settings = pin.settings.split(',').filter(|setting| !setting.is_empty());
        let unknown = |cause: &str| {
            BotError::Unknown(format!("this program cannot recompute the bot {pin}: {cause}"))
        };
        match Bot::with_settings(&pin.name, pin.version, settings, records) {
            Ok(bot) if bot.pin() == *pin => Ok(bot),
            Ok(_) => Err(unknown("its settings are not spelt as this program pins them")),
            Err(cause) => Err(unknown(&cause)),
        }
    }

    fn with_settings<'a>(
        name: &str,
        version: u32,
        words: impl Iterator<Item = &'a str>,
        records: &[Record],
    ) -> Result<Bot, String> {
        let model = Model::find(name, version)?;
        let mut kind = (model.defaults)();
        for word in words {
            match (&mut kind, word) {
                (Kind::Pimc(settings), "fast") => *settings = Settings::fixed(10, 6),
                (Kind::Pimc(settings), "quality") => {
                    *settings = Settings { millis: Some(2650), ..Settings::fixed(10_000, 9) }
                }
                (Kind::Pimc(settings), "max") => *settings = Settings::fixed(40, ALL_TRICKS),
                (Kind::Pimc(settings), setting) => settings.set(setting)?,
                (Kind::Master(master), setting) => master.set(setting)?,
                (Kind::Neat(neat), setting) => *neat = Neat::find(setting, records)?,
                _ => return Err(format!("{name} has no settings")),
            }
        }
        Ok(Bot { model, kind })
    }

    pub(super) fn kind(&self) -> &Kind {
        &self.kind
    }

    fn settings(&self) -> Option<Settings> {
        match self.kind {
            Kind::Pimc(settings) | Kind::Master(Master { work: settings, .. }) => Some(settings),
            _ => None,
        }
    }

    /// This bot for live play: if it samples worlds and has no time budget, it gets one of 1.7 s.
    pub fn live(mut self) -> Bot {
        if let Kind::Pimc(settings) | Kind::Master(Master { work: settings, .. }) = &mut self.kind {
            settings.millis.get_or_insert(LIVE_MILLIS);
        }
        self
    }

    /// The bot's time budget. Without one, and without a node cap, it always does the same work.
    pub fn time_budget(&self) -> Option<Duration> {
        self.settings()?.millis.map(|millis| Duration::from_millis(millis.into()))
    }

    /// The bot's move. `key` is the seat's, from [`crate::log::GameLog::bot_key`]. Without a time
    /// budget, equal arguments give an equal decision, on any platform and any number of threads.
    pub fn decide(&self, view: &View, key: &Seed) -> Result<Decision, BotError> {
        let deadline = self.time_budget().map_or(Deadline::NEVER, working_time);
        Ok(self.plan(view, key)?.carry_out(deadline))
    }

    /// The decision that a receipt stands for. It needs no clock, no pondering and no node count.
    pub fn recompute(
        &self,
        view: &View,
        key: &Seed,
        receipt: Option<&Receipt>,
    ) -> Result<Decision, BotError> {
        match (self.plan(view, key)?, receipt) {
            (Plan::Study(study), Some(receipt)) => {
                study.repeat(receipt).map_err(BotError::BadReceipt)
            }
            (Plan::Ready(decision), _) if decision.receipt.as_ref() == receipt => Ok(decision),
            (_, None) => Err(BotError::BadReceipt("the move has no receipt".into())),
            (_, Some(_)) => Err(BotError::BadReceipt(
                "the receipt claims work that the bot does not do for this move".into(),
            )),
        }
    }

    pub(super) fn plan(&self, view: &View, key: &Seed) -> Result<Plan, BotError> {
        let known = Knowledge::of(view).ok_or(BotError::NotToAct)?;
        Ok(match self.kind {
            Kind::Random => Plan::Ready(random::decide(&known, &decision_key(view, key)).into()),
            Kind::Greedy => Plan::Ready(greedy::decide(&known).into()),
            Kind::Pimc(settings) => pimc::plan(&known, settings, decision_key(view, key)),
            Kind::Master(master) => master.plan(&known, decision_key(view, key)),
            Kind::Neat(ref neat) => Plan::Ready(neat.decide(&known)),
        })
    }
}

impl Plan {
    /// A study of the question. `fallback` is the move if there is none, or if no world is finished.
    pub(super) fn new(
        known: &Knowledge<'_>,
        question: Option<Box<dyn Question>>,
        fallback: Action,
        settings: Settings,
        key: Seed,
    ) -> Plan {
        match question {
            Some(question) => {
                let sampler = Sampler::new(known);
                Plan::Study(Study::new(Subject { question, sampler, key, settings, fallback }))
            }
            None => Plan::Ready(Decision { receipt: Some(Receipt::default()), ..fallback.into() }),
        }
    }

    pub(super) fn carry_out(self, deadline: Deadline) -> Decision {
        match self {
            Plan::Ready(decision) => decision,
            Plan::Study(mut study) => {
                study.work(u32::MAX, deadline);
                study.conclude()
            }
        }
    }
}

pub(super) fn working_time(budget: Duration) -> Deadline {
    Deadline::after(budget - MARGIN.min(budget / 4))
}

/// The key of one decision. It follows from the view, so that a position can be pondered before it comes.
pub(super) fn decision_key(view: &View, seat_key: &Seed) -> Seed {
    let table = view.table();
    let moment = match table.phase() {
        Phase::Auction => table.highest_bid().map_or(0, |(_, bid)| bid.code()),
        Phase::Discard => 32,
        Phase::Choose => 33,
        _ => 34 + table.tricks_played() as u8,
    };
    seat_key.derive("decision", u64::from(table.round()) << 8 | u64::from(moment))
}

impl FromStr for Bot {
    type Err = BotError;

    fn from_str(text: &str) -> Result<Bot, BotError> {
        let mut words = text.trim().split(':');
        let name = words.next().unwrap_or_default();
        let version_in = |word: &str| word.strip_prefix("version=")?.parse().ok();
        let version = words.clone().filter_map(version_in).next_back().unwrap_or(DEFAULT_VERSION);
        Bot::with_settings(name, version, words.filter(|word| version_in(word).is_none()), &[])
            .map_err(|cause| BotError::Unknown(format!("there is no bot {text:?}: {cause}")))
    }
}
