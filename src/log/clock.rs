//! A game's clock. It follows from the entries' times alone, so an audit repeats it.

use super::kinds::Effect;
use super::{BotPin, Fault, GameLog, Player, Ruling, Verdict, Waiting};
use crate::log::disallowed;
use crate::rules::{MAX_SEATS, Seat};

/// How long people get for their moves, and who moves for them after that.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Clock {
    /// The time for each move, and for looking at a round's result: 1 ms to 30 days.
    pub move_ms: u32,
    /// Each seat's extra time for the whole game, which slower moves draw on: up to 30 days.
    pub bank_ms: u32,
    /// The bot that moves for a person whose time has run out.
    pub stand_in: BotPin,
}

impl Clock {
    const LONGEST_MS: u32 = 30 * 24 * 3_600_000;
    /// A table pauses when each of its people has missed this many moves in a row.
    const MISSES_TO_PAUSE: u8 = 3;

    /// A clock with no bank.
    pub fn new(move_ms: u32, stand_in: BotPin) -> Clock {
        Clock { move_ms, bank_ms: 0, stand_in }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        if self.move_ms == 0 || self.move_ms.max(self.bank_ms) > Clock::LONGEST_MS {
            return Err(disallowed!(
                "a clock gives 1 ms to 30 days for a move, and up to 30 days in the bank",
                "en klokke gir fra 1 ms til 30 dager per trekk, og høyst 30 dager i banken"
            ));
        }
        self.stand_in.check()
    }
}

/// A clock as it stands.
#[derive(Clone)]
pub(super) struct Timing {
    clock: Clock,
    banks: [u32; MAX_SEATS],
    /// The moves in a row that were made for each seat.
    misses: [u8; MAX_SEATS],
    /// When the present wait began.
    since: u64,
}

/// A wait that the clock is timing.
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    pub(crate) since: u64,
    /// None between rounds.
    pub(crate) seat: Option<Seat>,
    pub(crate) free_ms: u64,
    pub(crate) bank_ms: u64,
}

impl Wait {
    pub(crate) fn deadline(&self) -> u64 {
        self.since.saturating_add(self.free_ms + self.bank_ms)
    }

    /// What a move at this time takes from the bank.
    pub(crate) fn charge(&self, time: u64) -> u64 {
        time.saturating_sub(self.since).saturating_sub(self.free_ms).min(self.bank_ms)
    }
}

impl Timing {
    pub(super) fn start(clock: &Clock, time: u64) -> Timing {
        let banks = [clock.bank_ms; MAX_SEATS];
        Timing { clock: clock.clone(), banks, misses: [0; MAX_SEATS], since: time }
    }

    /// Takes in an entry that was accepted. `wait` is what was being timed before it.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn pass(&mut self, effect: Effect<'_>, time: Option<u64>, wait: Option<Wait>) {
        // A wall clock can be set back.
        let time = time.unwrap_or(self.since).max(self.since);
        let timed_seat = wait.and_then(|wait| wait.seat);
        match effect {
            Effect::Move(action) | Effect::TimeOut(action) => {
                if let Some((wait, seat)) = wait.zip(timed_seat) {
                    self.banks[seat.index()] -= wait.charge(time) as u32;
                }
                if let Some(seat) = action.seat() {
                    let misses = &mut self.misses[seat.index()];
                    let was_missed = matches!(effect, Effect::TimeOut(_));
                    *misses = if was_missed { misses.saturating_add(1) } else { 0 };
                }
            }
            Effect::Seat(seat, _) => {
                self.misses[seat.index()] = 0;
                // A new player gets a whole move's time, and another seat's wait goes on.
                if wait.is_some() && timed_seat != Some(seat) {
                    return;
                }
            }
            Effect::Resume => self.misses = [0; MAX_SEATS],
            Effect::Deal(_) => {}
            // A game that starts again must not pay for the time that it stood still.
            Effect::Rule(Ruling { verdict: Verdict::Undo { .. }, .. }) if wait.is_none() => {}
            Effect::SetClock(_)
            | Effect::Rule(_)
            | Effect::End(_)
            | Effect::Revoke(_)
            | Effect::Shown
            | Effect::Chance(_)
            | Effect::Key(..)
            | Effect::Paper(_)
            | Effect::Mark(_) => return,
        }
        self.since = time;
    }

    fn is_paused(&self, players: &[Player]) -> bool {
        let mut people =
            players.iter().zip(self.misses).filter(|(player, _)| player.bot.is_none()).peekable();
        people.peek().is_some() && people.all(|(_, misses)| misses >= Clock::MISSES_TO_PAUSE)
    }
}

impl GameLog {
    /// The game's clock, if it has one.
    pub fn clock(&self) -> Option<&Clock> {
        self.timing().map(|timing| &timing.clock)
    }

    /// What each seat has left in its bank, as of the last entry.
    pub fn banks_ms(&self) -> Option<&[u32]> {
        self.timing().map(|timing| &timing.banks[..self.players().len()])
    }

    /// Whether the clock has stopped because every person keeps timing out. A person's move starts it
    /// again, and so do a new player and [`super::Change::Resume`].
    pub fn is_paused(&self) -> bool {
        self.waiting_for() != Waiting::Nothing
            && self.timing().is_some_and(|timing| timing.is_paused(self.players()))
    }

    /// When the present wait began, or the last one, if the game has a clock.
    #[cfg(feature = "club")]
    pub(crate) fn waiting_since(&self) -> Option<u64> {
        self.timing().map(|timing| timing.since)
    }

    /// None unless the clock runs, and the game waits for people.
    pub(crate) fn timed_wait(&self) -> Option<Wait> {
        let timing = self.timing().filter(|timing| !timing.is_paused(self.players()))?;
        let seat = match self.waiting_for() {
            Waiting::Person(seat) => Some(seat),
            Waiting::NextRound { people: true } => None,
            Waiting::NextRound { people: false }
            | Waiting::Bot(..)
            | Waiting::Deal
            | Waiting::Nothing => return None,
        };
        let bank_ms = seat.map_or(0, |seat| timing.banks[seat.index()].into());
        Some(Wait { since: timing.since, seat, free_ms: timing.clock.move_ms.into(), bank_ms })
    }
}
