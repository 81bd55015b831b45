//! What a place of storage must offer. The rules, retries and caching are above it, written once.

use super::{Filter, StoreError, Summary};
use crate::log::{Checked, GameLog, Record};

/// A log whose end is to be stored.
pub(super) struct Growth<'a> {
    pub(super) log: &'a GameLog,
    /// The revision that is stored already, or none for a new game.
    pub(super) stored: Option<u64>,
}

impl Growth<'_> {
    /// How many items, the header and the entries, are stored already.
    pub(super) fn stored_items(&self) -> u64 {
        self.stored.map_or(0, |revision| revision + 1)
    }
}

/// What came of a write that did not fail.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    Stored,
    /// Another writer came first, so nothing was stored.
    Overtaken,
}

/// The writing side. Calls that concern one game never overlap within a process.
pub(super) trait Backend: Send + Sync {
    /// Whether other processes may be writing too, so that a game can change unseen.
    fn is_shared(&self) -> bool {
        false
    }

    /// A game's log, checked against its hashes.
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError>;

    /// The game as it is now, given what it was when last seen.
    fn refresh(&self, known: GameLog) -> Result<Option<GameLog>, StoreError> {
        Ok(Some(known))
    }

    /// Stores all of this durably, or none of it. Records that are stored already are skipped. With
    /// `known_records`, new records are taken only by a store that has just that many.
    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        known_records: Option<usize>,
    ) -> Result<Written, StoreError>;

    /// At most `limit` games whose ids come after `after`, in the order of their ids' bytes.
    fn list(&self, filter: &Filter, after: &str, limit: usize) -> Result<Vec<Summary>, StoreError>;

    /// Every record, oldest first.
    fn records(&self) -> Result<Vec<Record>, StoreError>;

    fn operator_token(&self) -> Result<Option<String>, StoreError> {
        Ok(None)
    }

    /// What was found and dealt with on opening.
    fn notices(&self) -> &[String];

    fn health(&self) -> Result<(), StoreError>;

    fn close(&self) -> Result<(), StoreError>;
}

/// When a store's second copy is compared with the one that is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compare {
    Always,
    AfterCrash,
    Never,
}

/// The reading side: a store as it was at one moment.
pub(super) trait Archive: Send + Sync {
    /// The number of games. Each has a number below it.
    fn len(&self) -> usize;

    fn id(&self, game: usize) -> &str;

    /// A game's stored bytes, unchecked.
    fn body(&self, game: usize) -> Result<Vec<u8>, StoreError>;

    /// A game as far as it is valid, and what else is wrong with how it is stored.
    fn check(&self, game: usize) -> Result<(Checked, Option<StoreError>), StoreError>;

    fn records(&self) -> &[Record];

    /// Damage that belongs to no one game.
    fn damage(&self) -> &[String];

    fn notices(&self) -> &[String];
}
