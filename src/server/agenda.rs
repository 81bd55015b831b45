//! The games in which a bot or the clock may have a move to make, now or at a set time.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// First in, first out. A game is in it once, and with one worker at a time.
#[derive(Default)]
pub(super) struct Agenda {
    state: Mutex<State>,
    filled: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<String>,
    /// Each game that waits or is with a worker, and whether it is owed a look after that worker's.
    owed: HashMap<String, bool>,
    /// A game has at most one alarm.
    alarms: BTreeSet<(Instant, String)>,
    alarm_of: HashMap<String, Instant>,
    is_closed: bool,
}

impl State {
    /// Whether the game was neither waiting nor taken.
    fn push(&mut self, id: &str) -> bool {
        let is_new = self.owed.insert(id.to_owned(), true).is_none();
        self.waiting.extend(is_new.then(|| id.to_owned()));
        is_new
    }

    fn clear_alarm(&mut self, id: &str) {
        if let Some((id, time)) = self.alarm_of.remove_entry(id) {
            self.alarms.remove(&(time, id));
        }
    }

    /// Pushes the games whose time has come, and gives the time to the next.
    fn ring(&mut self) -> Option<Duration> {
        loop {
            let (time, id) = self.alarms.first()?.clone();
            if let left @ Some(_) = time.checked_duration_since(Instant::now()) {
                return left;
            }
            self.clear_alarm(&id);
            self.push(&id);
        }
    }
}

impl Agenda {
    pub(super) fn push(&self, id: &str) {
        if self.lock().push(id) {
            self.filled.notify_one();
        }
    }

    /// Pushes the game after this long, unless it is taken before.
    pub(super) fn push_after(&self, id: &str, time: Duration) {
        // Far beyond any clock's, for a log whose times are nonsense.
        let (mut state, time) =
            (self.lock(), Instant::now() + time.min(Duration::from_secs(1 << 23)));
        state.clear_alarm(id);
        state.alarm_of.insert(id.to_owned(), time);
        state.alarms.insert((time, id.to_owned()));
        if state.alarms.first().is_some_and(|(first, _)| *first == time) {
            self.filled.notify_all();
        }
    }

    /// Waits for a game, which must be given back with `release`. There is none after `close`.
    pub(super) fn take(&self) -> Option<String> {
        let mut state = self.lock();
        while !state.is_closed {
            let next_alarm = state.ring().unwrap_or(Duration::from_secs(60));
            if let Some(id) = state.waiting.pop_front() {
                state.owed.insert(id.clone(), false);
                state.clear_alarm(&id);
                return Some(id);
            }
            (state, _) =
                self.filled.wait_timeout(state, next_alarm).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// A game that was pushed while it was taken goes to the back.
    pub(super) fn release(&self, id: String) {
        let mut state = self.lock();
        if state.owed.get(&id) == Some(&true) {
            state.waiting.push_back(id);
            self.filled.notify_one();
        } else {
            state.owed.remove(&id);
        }
    }

    pub(super) fn close(&self) {
        self.lock().is_closed = true;
        self.filled.notify_all();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_waits_once_and_a_push_during_its_turn_is_kept() {
        let queue = Agenda::default();
        ["a", "b", "a"].into_iter().for_each(|id| queue.push(id));
        let first = queue.take().unwrap();
        queue.push("a");
        assert_eq!(queue.lock().waiting, ["b"]);
        queue.release(first);
        for id in ["b", "a"] {
            assert_eq!(queue.take().as_deref(), Some(id));
            queue.release(id.into());
        }
        assert!(queue.lock().owed.is_empty());
        queue.close();
        assert_eq!(queue.take(), None);
    }
}
