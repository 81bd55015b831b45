//! Keeps the games' clocks running when the system's clock has been set back.
//!
//! A log's waits never begin earlier than the one before, so a game can be left with a wait that begins in
//! the future. That wait is counted from when it was first seen, and the game's entries keep the same lead.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::Club;
use crate::log::GameLog;

/// Times that should have been past and were not, each with when it was first seen.
pub(super) type FutureTimes = Mutex<BTreeMap<u64, u64>>;

impl Club {
    /// When something that has happened did so, by the clock as it is set now.
    pub(super) fn as_past(&self, time: u64) -> u64 {
        let now = self.now();
        if time <= now {
            return time;
        }
        let mut future = self.future_times.lock().unwrap_or_else(PoisonError::into_inner);
        *future = future.split_off(&now);
        *future.entry(time).and_modify(|seen| *seen = now.min(*seen)).or_insert(now)
    }

    /// How far a game's time is ahead of the club's.
    pub(super) fn lead_of(&self, log: &GameLog) -> u64 {
        log.waiting_since().map_or(0, |since| since - self.as_past(since))
    }
}
