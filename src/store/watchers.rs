//! Wakes the feeds that wait for a game to change.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

use super::lock;

/// What the feeds of all games watch. No game has this id.
pub(super) const ALL_GAMES: &str = "";

#[derive(Default)]
pub(super) struct Signal {
    state: Mutex<SignalState>,
    condvar: Condvar,
}

#[derive(Default)]
struct SignalState {
    changed: bool,
    /// The revision that the feed has read to.
    #[cfg_attr(not(feature = "postgres"), allow(dead_code, reason = "no other process writes"))]
    seen: u64,
    waker: Option<Waker>,
}

impl Signal {
    /// Called before a read, so that an entry that comes during it is not slept through.
    pub(super) fn lower(&self) {
        lock(&self.state).changed = false;
    }

    pub(super) fn has_seen(&self, revision: u64) {
        lock(&self.state).seen = revision;
    }

    pub(super) fn wait(&self, time: Duration) {
        let waited =
            self.condvar.wait_timeout_while(lock(&self.state), time, |state| !state.changed);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }

    pub(super) fn raised(self: Arc<Signal>) -> impl Future<Output = ()> + Send {
        std::future::poll_fn(move |context| {
            let mut state = lock(&self.state);
            if state.changed {
                return Poll::Ready(());
            }
            state.waker = Some(context.waker().clone());
            Poll::Pending
        })
    }

    pub(super) fn raise(&self) {
        let mut state = lock(&self.state);
        if !std::mem::replace(&mut state.changed, true) {
            state.waker.take().into_iter().for_each(Waker::wake);
            self.condvar.notify_all();
        }
    }
}

/// The feeds of each game that has any.
#[derive(Default)]
pub(super) struct Watchers(Mutex<HashMap<String, Vec<Arc<Signal>>>>);

impl Watchers {
    pub(super) fn watch(&self, id: &str) -> Arc<Signal> {
        let signal = Arc::<Signal>::default();
        // A new feed has yet to look.
        signal.raise();
        lock(&self.0).entry(id.to_owned()).or_default().push(signal.clone());
        signal
    }

    pub(super) fn unwatch(&self, id: &str, signal: &Arc<Signal>) {
        let mut games = lock(&self.0);
        if let Some(signals) = games.get_mut(id) {
            signals.retain(|other| !Arc::ptr_eq(other, signal));
            if signals.is_empty() {
                games.remove(id);
            }
        }
    }

    /// Wakes the feeds of a game, and those of all games.
    pub(super) fn wake(&self, id: &str) {
        let games = lock(&self.0);
        [id, ALL_GAMES]
            .iter()
            .filter_map(|&id| games.get(id))
            .flatten()
            .for_each(|signal| signal.raise());
    }

    /// Wakes the feeds of a game for which the revision that they have read to is out of date.
    #[cfg(feature = "postgres")]
    pub(super) fn wake_if(&self, id: &str, is_outdated: impl Fn(u64) -> bool) {
        for signal in lock(&self.0).get(id).into_iter().flatten() {
            let seen = lock(&signal.state).seen;
            if is_outdated(seen) {
                signal.raise();
            }
        }
    }

    #[cfg(feature = "postgres")]
    pub(super) fn games(&self) -> Vec<String> {
        lock(&self.0).keys().cloned().collect()
    }

    pub(super) fn wake_all(&self) {
        lock(&self.0).values().flatten().for_each(|signal| signal.raise());
    }
}
