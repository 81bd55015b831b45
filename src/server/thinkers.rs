//! Shares a few threads between all the bots that are thinking.
//!
//! The one that has had the least time goes next, so a quick bot never waits for slow ones to finish.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::bots::thought::Thought;
use crate::club::turns::Duty;

pub(super) struct Thinking {
    pub(super) game: String,
    pub(super) duty: Box<Duty>,
    pub(super) thought: Thought,
    pub(super) spent: Duration,
    /// When the game was last seen to be still waiting for this move.
    pub(super) wanted_at: Instant,
}

#[derive(Default)]
pub(super) struct Thinkers {
    state: Mutex<State>,
    filled: Condvar,
}

#[derive(Default)]
struct State {
    waiting: Vec<Thinking>,
    is_closed: bool,
}

impl Thinkers {
    pub(super) fn push(&self, thinking: Thinking) {
        self.lock().waiting.push(thinking);
        self.filled.notify_one();
    }

    /// Waits for the next to be worked on. There is none after `close`.
    pub(super) fn take(&self) -> Option<Thinking> {
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let mut state =
            self.filled.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        // One whose time is up only needs its move stored.
        let urgency =
            |(_, thinking): &(_, &Thinking)| (!thinking.thought.is_done(), thinking.spent);
        let (next, _) =
            state.waiting.iter().enumerate().min_by_key(urgency).filter(|_| !state.is_closed)?;
        Some(state.waiting.swap_remove(next))
    }

    pub(super) fn close(&self) {
        self.lock().is_closed = true;
        self.filled.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
