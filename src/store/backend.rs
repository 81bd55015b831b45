//! What a place of storage must offer. The rules, retries and caching are above it, written once.

use super::{Condition, Filter, StoreError, Summary};
use crate::log::{Checked, Erasure, GameLog, Hash, Record, RecordKind};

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

    /// The items that are not stored yet.
    pub(super) fn new_items(&self) -> &[u8] {
        let after =
            |revision| self.log.split_at(revision).expect("the log extends what is stored").1;
        self.stored.map_or(self.log.body(), after)
    }
}

/// What came of a write that did not fail.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    Stored,
    /// Another writer came first, so nothing was stored.
    Overtaken,
}

/// What [`Backend::records_after`] found, at one moment.
#[cfg(feature = "club")]
pub(super) struct NewRecords {
    pub(super) records: Vec<Record>,
    /// The number of records of all kinds.
    pub(super) count: usize,
    /// What stands for the last known record and for the last of all, in a store that can be put
    /// back to an earlier time while it is open.
    pub(super) ends: [Option<Vec<u8>>; 2],
}

/// Where an item stands in the order of all games' items. It never changes, not even by an erasure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place(pub(super) u64, pub(super) u32);

/// A stretch of that order.
pub(super) enum Run {
    /// Items of one game, framed as in its body. Item n of them is at `Place(place.0, place.1 + n)`.
    Items {
        place: Place,
        game: String,
        /// The revision of the first. The header's is 0.
        first: u64,
        items: Vec<u8>,
        /// [`GameLog::created`], where `first` is 0.
        created: Option<u64>,
    },
    Erasure(Place, Erasure),
}

/// A store that is read as it grows, by its writer or by a process without the right to write.
pub(super) trait Growing: Send + Sync {
    /// A game's log, checked against its hashes. An erased game gives [`StoreError::Erased`].
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError>;

    /// The records of one kind, or of all, oldest first. Only those are read.
    fn records(&self, kind: Option<RecordKind>) -> Result<Vec<Record>, StoreError>;

    /// Whether a game of this duplicate group is running.
    fn is_playing(&self, group: &str) -> Result<bool, StoreError>;

    /// The durable items and erasures from a place on, or from the start, in order. Nothing can
    /// come to stand before the last of them later. The first run may begin before `from`, and the
    /// items of erased games are left out. There are `limit` items from `from` on, more if that is
    /// cheaper, and fewer only at the end.
    ///
    /// `from` comes from users. If the store never had it, the answer is any runs, or
    /// [`StoreError::Diverged`].
    fn runs(&self, from: Option<Place>, limit: usize) -> Result<Vec<Run>, StoreError>;

    /// Tells this store's order from that of another store with the same games, where the places
    /// themselves would not.
    fn order_id(&self) -> u64;
}

/// The writing side. Calls that concern one game never overlap within a process.
pub(super) trait Backend: Growing {
    /// Whether other processes may be writing too, so that a game can change unseen.
    fn is_shared(&self) -> bool {
        false
    }

    /// The game as it is now, given what it was when last seen.
    fn refresh(&self, known: GameLog) -> Result<Option<GameLog>, StoreError> {
        Ok(Some(known))
    }

    /// Stores all of this durably, or none of it. Records that are stored already are skipped. With
    /// `known_records`, new records are taken only by a store that has just that many. A new game
    /// keeps its [`GameLog::created`], and an erasure among the records takes its id for good.
    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        known_records: Option<usize>,
    ) -> Result<Written, StoreError>;

    /// The number of records, of all kinds.
    #[cfg(feature = "club")]
    fn record_count(&self) -> Result<usize, StoreError>;

    /// The records of one kind among those after the first `known` of all kinds, oldest first. The
    /// work is that of what is new.
    #[cfg(feature = "club")]
    fn records_after(&self, kind: RecordKind, known: usize) -> Result<NewRecords, StoreError>;

    /// The text that is kept under this name, for writers' eyes alone and outside every backup. The
    /// first call's `offer` becomes that text, durably.
    #[cfg(feature = "club")]
    fn keep(&self, name: &str, offer: &str) -> Result<String, StoreError>;

    /// At most `limit` games that come after the game `after`, in the filter's order. The work is that
    /// of the page, however many games there are.
    fn list(
        &self,
        filter: &Filter,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, StoreError>;

    /// The last time that any process has given to [`Backend::restart_clocks`]. A store with one
    /// process need not keep it.
    #[cfg(feature = "club")]
    fn clocks_restarted(&self) -> Result<u64, StoreError> {
        Ok(0)
    }

    /// An earlier time than the one that is kept changes nothing.
    #[cfg(feature = "club")]
    fn restart_clocks(&self, _time: u64) -> Result<(), StoreError> {
        Ok(())
    }

    /// Starts checking, on a thread of its own, all that opening did not read.
    fn check_in_background(&self) {}

    fn condition(&self) -> Condition {
        Condition::default()
    }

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
    /// The number of games that are not erased. Each has a number below it.
    fn len(&self) -> usize;

    fn id(&self, game: usize) -> &str;

    /// A game's stored bytes, unchecked.
    fn body(&self, game: usize) -> Result<Vec<u8>, StoreError>;

    /// A game as far as it is valid, with its [`GameLog::created`], and what else is wrong with how it is stored.
    fn check(&self, game: usize) -> Result<(Checked, Option<StoreError>), StoreError>;

    /// A game's stored bytes, and a hash of all else that [`Archive::check`] reads for it, without
    /// folding it. While both stay the same, so does the outcome of that check.
    fn fingerprint(&self, game: usize) -> Result<(Vec<u8>, Hash), StoreError>;

    fn records(&self) -> &[Record];

    /// Damage that belongs to no one game.
    fn damage(&self) -> &[String];

    fn notices(&self) -> &[String];
}
