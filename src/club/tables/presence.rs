//! Whose pages are open, as far as this server has heard, and the time that a page takes to show what has happened.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::club::Club;
use crate::engine::Action;
use crate::log::GameLog;
use crate::log::kinds::Effect;
use crate::rules::{MAX_SEATS, Seat};

/// A page asks at least every two seconds.
const AWAY_AFTER_MS: u64 = 6000;
const FORGOTTEN_AFTER_MS: u64 = 3_600_000;
/// A page's slowest pace, for each move since her own.
const REPLAY_MS: u64 = 1300;
const MOST_REPLAYED: u64 = 12;
/// For a round's result, if another has asked for the next.
const READING_MS: u64 = 15_000;

/// By game, when each seat's page last asked.
type Heard = HashMap<String, [Option<u64>; MAX_SEATS]>;

#[derive(Default)]
pub(in crate::club) struct Presence(Mutex<Heard>);

impl Club {
    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.host.presence.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(in crate::club) fn note_page(&self, id: &str, seat: Seat) {
        let (mut heard, now) = (self.heard(), self.now());
        if heard.len() == heard.capacity() && !heard.contains_key(id) {
            let is_recent = |&time: &u64| now.saturating_sub(time) < FORGOTTEN_AFTER_MS;
            heard.retain(|_, times| times.iter().flatten().any(is_recent));
        }
        heard.entry(id.to_owned()).or_default()[seat.index()] = Some(now);
    }

    /// For each seat, whether a person has it and her page is not in touch. In a database another server may have heard from one that this has not.
    pub(in crate::club) fn out_of_touch(&self, log: &GameLog) -> Vec<bool> {
        let (times, now) = (self.heard().get(log.id()).copied().unwrap_or_default(), self.now());
        let is_silent = |time: Option<u64>| {
            time.map_or(!self.store.is_shared(), |time| now.saturating_sub(time) > AWAY_AFTER_MS)
        };
        let seats = log.players().iter().zip(times);
        seats.map(|(player, time)| player.bot.is_none() && is_silent(time)).collect()
    }

    /// What the player to move gets beyond her clock, if she plays on a page. An audit only asks that no time-out came early.
    pub(in crate::club) fn grace_ms(&self, log: &GameLog) -> u64 {
        let seat = log.timed_wait().and_then(|wait| wait.seat);
        let has_page =
            |seat: &Seat| self.heard().get(log.id()).is_some_and(|it| it[seat.index()].is_some());
        let Some(seat) = seat.filter(has_page) else { return 0 };
        let recent = log.entries_after(log.revision().saturating_sub(MOST_REPLAYED));
        recent.fold(0, |grace, (entry, _)| match entry.change.effect() {
            Effect::Move(Action::Next) | Effect::TimeOut(Action::Next) => grace + READING_MS,
            // Her own card may have ended a trick, which stays a moment.
            Effect::Move(action) if action.seat() == Some(seat) => REPLAY_MS,
            Effect::TimeOut(action) if action.seat() == Some(seat) => 0,
            Effect::Move(_) | Effect::TimeOut(_) => grace + REPLAY_MS,
            _ => grace,
        })
    }
}
