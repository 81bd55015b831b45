//! A game's public events, since a revision or as they come.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use super::{Store, StoreError, Version, lock};
use crate::engine::{Events, Game};
use crate::log::kinds::Audience;
use crate::log::{Change, Hash, Status};

/// What one entry did, as everybody may know it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// The log after the entry.
    pub version: Version,
    /// Its events. An entry that is no move or deal has none.
    pub events: Events,
    /// The entry, if it is a change of player, a ruling or an abandonment.
    pub notice: Option<Change>,
}

/// Follows one game. It gives every entry once, in order, and only when it is durable, whichever
/// process wrote it.
pub struct Feed {
    store: Store,
    id: String,
    signal: Arc<Signal>,
    since: u64,
    /// The fold so far, so that each entry is folded once.
    game: Game,
    revision: u64,
    /// The head at `revision`.
    head: Option<Hash>,
    status: Status,
}

impl Store {
    /// The updates after a revision. Revision 0 gives them all.
    pub fn events(&self, id: &str, since: u64) -> Result<Vec<Update>, StoreError> {
        self.follow(id, since)?.updates()
    }

    /// A feed of the updates after a revision, which must not be ahead of the game.
    pub fn follow(&self, id: &str, since: u64) -> Result<Feed, StoreError> {
        let (game, head, revision) =
            self.read(id, |log| (log.first_state(), log.head_at(0), log.revision()))?;
        if since > revision {
            return Err(StoreError::NoSuchRevision { asked: since, current: revision });
        }
        let signal = self.0.watchers.watch(id);
        Ok(Feed {
            store: self.clone(),
            id: id.to_owned(),
            signal,
            since,
            game,
            revision: 0,
            head,
            status: Status::Running,
        })
    }
}

impl Feed {
    /// The updates that are there now.
    pub fn updates(&mut self) -> Result<Vec<Update>, StoreError> {
        // Cleared first, so that an entry that comes during the read is not slept through.
        lock(&self.signal.state).changed = false;
        let (head, entries, status): (_, Vec<_>, _) = self.store.read(&self.id, |log| {
            (log.head_at(self.revision), log.entries_after(self.revision).collect(), log.status())
        })?;
        // A database can be put back to an earlier time under us.
        if head != self.head {
            let cause = format!("the game {:?} has lost entries that were followed", self.id);
            return Err(StoreError::Damaged(cause));
        }
        self.status = status;
        let mut updates = Vec::new();
        for (entry, head) in entries {
            let events = entry.change.replay(&mut self.game);
            (self.revision, self.head) = (self.revision + 1, Some(head));
            if self.revision > self.since {
                let notice =
                    Some(entry.change).filter(|change| change.audience() == Audience::Everybody);
                updates.push(Update {
                    version: Version { revision: self.revision, head },
                    events,
                    notice,
                });
            }
        }
        lock(&self.signal.state).seen = self.revision;
        Ok(updates)
    }

    /// Waits for updates. There are none if the time runs out, or the game is over.
    pub fn wait(&mut self, timeout: Duration) -> Result<Vec<Update>, StoreError> {
        let start = Instant::now();
        loop {
            let (updates, left) = (self.updates()?, timeout.saturating_sub(start.elapsed()));
            if !updates.is_empty() || self.is_over() || left.is_zero() {
                return Ok(updates);
            }
            let waited =
                self.signal
                    .condvar
                    .wait_timeout_while(lock(&self.signal.state), left, |state| !state.changed);
            drop(waited.unwrap_or_else(PoisonError::into_inner));
        }
    }

    /// Completes when [`Feed::updates`] may have something new. It works with any async runtime.
    pub fn changed(&self) -> impl Future<Output = ()> + Send + use<> {
        let signal = self.signal.clone();
        std::future::poll_fn(move |context| {
            let mut state = lock(&signal.state);
            if state.changed {
                return Poll::Ready(());
            }
            state.waker = Some(context.waker().clone());
            Poll::Pending
        })
    }

    /// Whether the game had ended at the last update. Only rulings can come after that.
    pub fn is_over(&self) -> bool {
        self.status != Status::Running
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.store.0.watchers.unwatch(&self.id, &self.signal);
    }
}

impl fmt::Debug for Feed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed")
            .field("id", &self.id)
            .field("revision", &self.revision)
            .finish_non_exhaustive()
    }
}

#[derive(Default)]
struct Signal {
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
    fn raise(&self) {
        let mut state = lock(&self.state);
        state.changed = true;
        state.waker.take().into_iter().for_each(Waker::wake);
        self.condvar.notify_all();
    }
}

/// The feeds of each game that has any.
#[derive(Default)]
pub(super) struct Watchers(Mutex<HashMap<String, Vec<Arc<Signal>>>>);

impl Watchers {
    fn watch(&self, id: &str) -> Arc<Signal> {
        let signal = Arc::<Signal>::default();
        // A new feed has yet to look.
        signal.raise();
        lock(&self.0).entry(id.to_owned()).or_default().push(signal.clone());
        signal
    }

    fn unwatch(&self, id: &str, signal: &Arc<Signal>) {
        let mut games = lock(&self.0);
        if let Some(signals) = games.get_mut(id) {
            signals.retain(|other| !Arc::ptr_eq(other, signal));
            if signals.is_empty() {
                games.remove(id);
            }
        }
    }

    pub(super) fn wake(&self, id: &str) {
        lock(&self.0).get(id).into_iter().flatten().for_each(|signal| signal.raise());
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
