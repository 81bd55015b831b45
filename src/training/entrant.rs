use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::bots::{Bot, BotError};
#[cfg(feature = "cli")]
use crate::log::{BotPin, Record};
use crate::printable::printable;
use crate::rules::Seat;

/// Who can take a seat: one of our bots, or an outside program.
///
/// It parses as a [`Bot`] does, or from `exec:COMMAND`. The shell will run that command, so never
/// parse a stranger's text as an entrant.
#[derive(Clone, Debug)]
pub struct Entrant(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Bot(Bot),
    Program { command: String, time_limit: Duration },
}

impl Entrant {
    /// The time that an outside program gets for each answer, unless it is given another.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);

    /// This entrant with a limit for each answer. Our own bots keep the budgets of their settings.
    pub fn with_time_limit(mut self, limit: Duration) -> Entrant {
        if let Kind::Program { time_limit, .. } = &mut self.0 {
            *time_limit = limit;
        }
        self
    }

    /// What a game's header records. A command is left out, since it may hold paths or secrets.
    #[cfg(feature = "cli")]
    pub(crate) fn pin(&self) -> BotPin {
        match &self.0 {
            Kind::Bot(bot) => bot.pin(),
            Kind::Program { .. } => {
                BotPin { name: "exec".into(), version: 1, settings: String::new() }
            }
        }
    }

    /// See [`Bot::genome`].
    #[cfg(feature = "cli")]
    pub(crate) fn genome(&self) -> Option<&Record> {
        match &self.0 {
            Kind::Bot(bot) => bot.genome(),
            Kind::Program { .. } => None,
        }
    }

    /// The command of an outside program.
    #[cfg(feature = "cli")]
    pub(crate) fn command(&self) -> Option<&str> {
        match &self.0 {
            Kind::Bot(_) => None,
            Kind::Program { command, .. } => Some(command),
        }
    }

    /// Whether it thinks against a clock on all threads, so that games beside it would weaken it.
    pub(crate) fn needs_all_threads(&self) -> bool {
        matches!(&self.0, Kind::Bot(bot) if bot.time_budget().is_some())
    }
}

impl From<Bot> for Entrant {
    fn from(bot: Bot) -> Entrant {
        Entrant(Kind::Bot(bot))
    }
}

impl FromStr for Entrant {
    type Err = BotError;

    fn from_str(text: &str) -> Result<Entrant, BotError> {
        match text.trim().strip_prefix("exec:") {
            None => text.parse::<Bot>().map(Entrant::from),
            Some("") => Err(BotError::Unknown("exec: needs a command, as in exec:./my-bot".into())),
            Some(command) => Ok(Entrant(Kind::Program {
                command: command.into(),
                time_limit: Entrant::DEFAULT_TIME_LIMIT,
            })),
        }
    }
}

/// An outside program did not answer with a legal move in time. It displays safely on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forfeit {
    /// The program's seat.
    pub seat: Seat,
    /// What was wrong. It may quote the answer.
    pub reason: String,
    /// The end of what the program wrote to its standard error.
    pub last_words: String,
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seat {} forfeits: {}", self.seat, printable(&self.reason))?;
        match self.last_words.as_str() {
            "" => Ok(()),
            words => write!(f, "; its standard error ends: {}", printable(words)),
        }
    }
}
