//! How a game stands to a length and a head that it once had.

use super::{Erasure, Hash};

#[derive(Clone, Copy)]
pub(crate) enum Relation {
    /// It has all that it had, as far as can be told, and this many entries more.
    #[cfg_attr(not(feature = "tournament"), allow(dead_code, reason = "only seals ask how many"))]
    Extends(u64),
    /// It lacks this many entries.
    Shortened(u64),
    Rewritten,
}

/// A game, or what is left of one.
pub(crate) trait History {
    fn id(&self) -> &str;

    /// The number of entries, and the last hash.
    fn end(&self) -> (u64, Hash);

    /// The head at a revision before the end, if that is still known.
    fn earlier_head(&self, revision: u64) -> Option<Hash>;

    fn relation_to(&self, (revision, head): (u64, Hash)) -> Relation {
        let (length, last) = self.end();
        let Some(more) = length.checked_sub(revision) else {
            return Relation::Shortened(revision - length);
        };
        match if more == 0 { Some(last) } else { self.earlier_head(revision) } {
            Some(found) if found != head => Relation::Rewritten,
            _ => Relation::Extends(more),
        }
    }
}

impl History for super::GameLog {
    fn id(&self) -> &str {
        self.id()
    }

    fn end(&self) -> (u64, Hash) {
        (self.revision(), self.head())
    }

    fn earlier_head(&self, revision: u64) -> Option<Hash> {
        self.head_at(revision)
    }
}

impl History for Erasure {
    fn id(&self) -> &str {
        &self.game
    }

    fn end(&self) -> (u64, Hash) {
        (self.revision, self.head)
    }

    fn earlier_head(&self, _: u64) -> Option<Hash> {
        None
    }
}
