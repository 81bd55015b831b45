use std::fmt;

use super::{Bot, BotError, Decision};
use crate::deal::Seed;
use crate::engine::{Action, View};
use crate::log::{BotPin, GameLog, Hash, Record, Waiting};
use crate::rules::Seat;

/// A move that is due from a game's bots, with all that it takes to make it as an audit will
/// recompute it. It does not borrow the game, so a bot can think while others read it.
///
/// ```
/// use amerikaner_replay::bots::{Bot, Turn};
/// use amerikaner_replay::log::{GameLog, Header, Player, Setup};
/// use amerikaner_replay::{Deals, Rules, Seed};
///
/// let mut setup = Setup::new("demo", Rules::STANDARD, Deals::Seeded(Seed::for_simulation(7)));
/// setup.players[1] = Player::bot("pimc:fast".parse::<Bot>()?.pin());
/// let mut log = GameLog::new(Header::simulated(setup))?;
/// while let Some(turn) = Turn::of(&log) {
///     log.append(&turn.decide(&[])?.into())?;
/// }
/// assert_eq!(log.revision(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Turn {
    pub(crate) seat: Seat,
    pub(crate) revision: u64,
    #[cfg_attr(
        not(feature = "club"),
        allow(dead_code, reason = "only a store can change under a turn")
    )]
    pub(crate) head: Hash,
    /// None between rounds, when there is nothing to think about.
    pub(crate) pin: Option<BotPin>,
    pub(crate) view: View,
    pub(crate) key: Seed,
}

impl Turn {
    /// The turn, unless the game waits for a person or a deal, or is over.
    pub fn of(log: &GameLog) -> Option<Turn> {
        let (seat, pin) = match log.waiting_for() {
            Waiting::Bot(seat, pin) => (seat, Some(pin.clone())),
            Waiting::NextRound { people: false } => (Seat::default(), None),
            Waiting::NextRound { people: true }
            | Waiting::Person(_)
            | Waiting::Deal
            | Waiting::Nothing => return None,
        };
        Some(Turn::at(log, seat, pin))
    }

    /// The turn of a seat, for whichever bot is to take it.
    pub(crate) fn at(log: &GameLog, seat: Seat, pin: Option<BotPin>) -> Turn {
        Turn {
            seat,
            revision: log.revision(),
            head: log.head(),
            pin,
            view: log.game().view(seat),
            key: log.bot_key(seat),
        }
    }

    /// The move of the pinned bot, with its receipt. `records` are those of the game's store or file.
    pub fn decide(&self, records: &[Record]) -> Result<Decision, BotError> {
        self.decide_with(|pin| Bot::from_pin(pin, records))
    }

    /// For a caller that keeps its bots between turns.
    pub(crate) fn decide_with<E: From<BotError>>(
        &self,
        bot: impl FnOnce(&BotPin) -> Result<Bot, E>,
    ) -> Result<Decision, E> {
        match &self.pin {
            Some(pin) => Ok(bot(pin)?.decide(&self.view, &self.key)?),
            None => Ok(Action::Next.into()),
        }
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Turn");
        fields.field("seat", &self.seat).field("revision", &self.revision).finish_non_exhaustive()
    }
}
