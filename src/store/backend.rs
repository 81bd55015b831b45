//! What a place of storage must offer. The rules, retries and caching are above it, written once.

#[cfg(feature = "cli")]
use super::kept::Kept;
use super::{Condition, Filter, StoreError, Summary, Version};
#[cfg(feature = "server")]
use crate::deal::Deals;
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

/// What a write was planned from. It is overtaken if any of this has changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Basis<'a> {
    /// The number of records, of all kinds.
    pub(super) records: Option<usize>,
    /// Games that were read and are not written, in the order of their ids. The writing process holds them.
    #[cfg_attr(not(feature = "postgres"), allow(dead_code, reason = "no other process writes"))]
    pub(super) games: &'a [(&'a str, Version)],
}

/// What came of a write that did not fail.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    Stored,
    /// Another writer came first, so nothing was stored.
    Overtaken,
}

/// What [`Growing::records_after`] found, at one moment.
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

    /// The records of one kind among those after the first `known` of all kinds, oldest first. The
    /// work is that of what is new.
    fn records_after(&self, kind: RecordKind, known: usize) -> Result<NewRecords, StoreError>;

    /// Whether a game of this duplicate group is running, or else, if its round `may_resume`, is only
    /// stopped by a ruling.
    fn is_playing(&self, group: &str, may_resume: bool) -> Result<bool, StoreError>;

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

    /// Stores all of this durably, or none of it. Records that are stored already are skipped. A new
    /// game keeps its [`GameLog::created`], and an erasure among the records takes its id for good.
    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        basis: Basis<'_>,
    ) -> Result<Written, StoreError>;

    /// The number of records, of all kinds.
    fn record_count(&self) -> Result<usize, StoreError>;

    /// Whether a game that is not erased is dealt from this seed.
    #[cfg(feature = "server")]
    fn has_seed(&self, deals: Deals) -> Result<bool, StoreError>;

    /// The text that is kept under this name, for writers' eyes alone. If there is none, `offer`
    /// becomes that text, durably.
    #[cfg(feature = "club")]
    fn keep(&self, name: &str, offer: Option<&str>) -> Result<Option<String>, StoreError>;

    /// Replaces what is kept under a name, and says so, unless that is no longer `old`.
    #[cfg(feature = "club")]
    fn replace_kept(&self, name: &str, old: Option<&str>, new: &str) -> Result<bool, StoreError>;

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

    /// What [`Backend::keep`] has under a name.
    #[cfg(feature = "cli")]
    fn kept(&self, name: &str) -> Result<Kept, StoreError>;

    /// Damage that belongs to no one game.
    fn damage(&self) -> &[String];

    fn notices(&self) -> &[String];
}
