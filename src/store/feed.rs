//! A game's public events, since a revision or as they come.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::Slot;
use super::watchers::Signal;
use super::{Store, StoreError, Version};
use crate::engine::Events;
use crate::log::cursor::Cursor;
use crate::log::kinds::{Audience, Effect};
use crate::log::{Change, Entry, Hash, Status};

/// What one entry did, as everybody may know it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// The log after the entry.
    pub version: Version,
    /// Its events. An entry that is no move or deal has none.
    pub events: Events,
    /// The entry, if it is no move or deal: a change of player, a ruling, an abandonment, the start
    /// of a clock or a token's replacement.
    pub notice: Option<Change>,
    /// When it was written, in milliseconds since 1970, if its writer said.
    pub time: Option<u64>,
    /// Whether it is a move that the clock made.
    pub timed_out: bool,
}

impl Update {
    /// Of the entry that the cursor has just read.
    pub(super) fn of(cursor: &Cursor, entry: Entry, events: Events) -> Update {
        Update {
            version: Version { revision: cursor.revision, head: cursor.head },
            events,
            time: entry.time,
            timed_out: matches!(entry.change.effect(), Effect::TimeOut(_)),
            notice: Some(entry.change).filter(|change| change.audience() == Audience::Everybody),
        }
    }
}

/// Follows one game. It gives every entry once, in order, and only when it is durable, whichever
/// process wrote it.
pub struct Feed {
    store: Store,
    id: String,
    signal: Arc<Signal>,
    /// Keeps the game in memory, where all its readers share it, also after its end.
    slot: Option<Arc<Slot>>,
    cursor: Cursor,
    is_over: bool,
}

impl Store {
    /// The updates after a revision. Revision 0 gives them all.
    pub fn events(&self, id: &str, since: u64) -> Result<Vec<Update>, StoreError> {
        self.follow(id, since)?.updates()
    }

    /// A feed of the updates after a revision, which must not be ahead of the game.
    pub fn follow(&self, id: &str, since: u64) -> Result<Feed, StoreError> {
        let slot = self.0.cache.slot(id);
        let (cursor, current) = self.read(id, |log| (log.cursor_at(since), log.revision()))?;
        let cursor = cursor.ok_or(StoreError::NoSuchRevision { asked: since, current })?;
        let (signal, slot) = (self.0.watchers.watch(id), Some(slot.share()));
        Ok(Feed { store: self.clone(), id: id.to_owned(), signal, slot, cursor, is_over: false })
    }

    /// Gives [`StoreError::Diverged`] unless the game had this head at this revision. A follower that
    /// comes back should ask, since a store can be restored from an older backup.
    pub fn check_head(&self, id: &str, revision: u64, head: Hash) -> Result<(), StoreError> {
        self.read(id, |log| super::live::check_head(log, revision, head))?
    }
}

impl Feed {
    /// The updates that are there now.
    pub fn updates(&mut self) -> Result<Vec<Update>, StoreError> {
        self.page(usize::MAX)
    }

    /// The first of the updates that are there now.
    pub fn page(&mut self, limit: usize) -> Result<Vec<Update>, StoreError> {
        self.signal.lower();
        let cursor = &mut self.cursor;
        let page = self.store.read(&self.id, |log| {
            let (_, mut rest) =
                log.split_at(cursor.revision).filter(|(head, _)| *head == cursor.head)?;
            let (mut updates, mut scratch) = (Vec::new(), Vec::new());
            while !rest.is_empty() && updates.len() < limit {
                let (entry, events) =
                    cursor.read(&mut rest, &mut scratch).expect("a log holds only legal entries");
                updates.push(Update::of(cursor, entry, events));
            }
            Some((updates, rest.is_empty()))
        })?;
        // A database can be put back to an earlier time under us.
        let (updates, is_all) = page.ok_or_else(|| {
            StoreError::Damaged(format!(
                "the game {:?} has lost entries that were followed",
                self.id
            ))
        })?;
        self.is_over = is_all && self.cursor.status() != Status::Running;
        self.signal.has_seen(self.cursor.revision);
        if !is_all {
            self.signal.raise();
        }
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
            self.signal.wait(left);
        }
    }

    /// Completes when [`Feed::updates`] may have something new. It works with any async runtime.
    pub fn changed(&self) -> impl Future<Output = ()> + Send + use<> {
        self.signal.clone().raised()
    }

    /// Whether the game had ended at the last update. Only rulings and new tokens can come after that.
    pub fn is_over(&self) -> bool {
        self.is_over
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.store.0.watchers.unwatch(&self.id, &self.signal);
        // The cache lets a game go only when one of its own references is the last.
        let _last = self.store.0.cache.slot(&self.id);
        self.slot = None;
    }
}

impl fmt::Debug for Feed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed")
            .field("id", &self.id)
            .field("revision", &self.cursor.revision)
            .finish_non_exhaustive()
    }
}
