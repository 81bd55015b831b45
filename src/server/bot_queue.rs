//! The games in which a bot may have a move to make.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// First in, first out. A game is in it once, and with one worker at a time.
#[derive(Default)]
pub(super) struct BotQueue {
    state: Mutex<State>,
    filled: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<String>,
    /// Each game that waits or is with a worker, and whether it is owed a look after that worker's.
    owed: HashMap<String, bool>,
    is_closed: bool,
}

impl BotQueue {
    pub(super) fn push(&self, id: &str) {
        let mut state = self.lock();
        if state.owed.insert(id.to_owned(), true).is_none() {
            state.waiting.push_back(id.to_owned());
            self.filled.notify_one();
        }
    }

    /// Waits for a game, which must be given back with `release`. There is none after `close`.
    pub(super) fn take(&self) -> Option<String> {
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let mut state =
            self.filled.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        let id = state.waiting.pop_front().filter(|_| !state.is_closed)?;
        state.owed.insert(id.clone(), false);
        Some(id)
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
        let queue = BotQueue::default();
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
