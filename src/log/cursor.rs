//! Places in a log, from which it can be read on without folding all that came before.

use super::items::take_item;
use super::rulings::Ending;
use super::sheet::AnySheet;
use super::{GameLog, Hash};
use crate::engine::Game;
#[cfg(feature = "store")]
use {
    super::{Entry, Fault, Status, wire},
    crate::engine::Events,
};

/// A log keeps a cursor at every multiple of this revision.
pub(super) const STRIDE: u64 = 512;

/// The fold at one revision, without the history.
#[derive(Clone)]
#[cfg_attr(not(feature = "store"), allow(dead_code, reason = "only feeds fold on from a cursor"))]
pub(crate) struct Cursor {
    pub(crate) game: Game,
    pub(crate) revision: u64,
    pub(crate) head: Hash,
    pub(super) ending: Ending,
    /// Shared with the marks beside it, until it is written on.
    pub(super) sheet: AnySheet,
    /// Where the next item starts in the log's body.
    pub(super) offset: usize,
}

impl Cursor {
    #[cfg(feature = "store")]
    pub(crate) fn status(&self) -> Status {
        Status::of(&self.game, self.ending.status())
    }

    /// Folds in the first of these items. The caller checks its hash, unless its log is checked.
    #[cfg(feature = "store")]
    pub(crate) fn read(
        &mut self,
        items: &mut &[u8],
        scratch: &mut Vec<u8>,
    ) -> Result<(Entry, Events), Fault> {
        let before = items.len();
        let (bytes, head) = take_item(items)?;
        let entry = wire::decode_entry(bytes, self.game.table().rules(), scratch)?;
        let events = entry.change.replay(&mut self.game, &mut self.sheet)?;
        self.ending.pass(entry.change.effect(), self.revision + 1);
        (self.revision, self.head) = (self.revision + 1, head);
        self.offset += before - items.len();
        Ok((entry, events))
    }
}

impl GameLog {
    /// None if the log has not come that far.
    #[cfg(feature = "store")]
    pub(crate) fn cursor_at(&self, revision: u64) -> Option<Cursor> {
        let mut cursor = self.last_mark(revision)?;
        let (mut rest, mut scratch) = (&self.body()[cursor.offset..], Vec::new());
        while cursor.revision < revision {
            cursor.read(&mut rest, &mut scratch).expect("a log holds only legal entries");
        }
        Some(cursor)
    }

    /// The head at a revision, and the items after it.
    pub(crate) fn split_at(&self, revision: u64) -> Option<(Hash, &[u8])> {
        if let Some(start) = self.appended_at.filter(|_| revision == self.revision() - 1) {
            let (before, last) = self.body().split_at(start);
            return Some((Hash(*before.last_chunk().expect("an item ends with its hash")), last));
        }
        let Cursor { revision: marked, mut head, offset, .. } = self.last_mark(revision)?;
        let mut rest = &self.body()[offset..];
        for _ in marked..revision {
            (_, head) = take_item(&mut rest).expect("the log has that many items");
        }
        Some((head, rest))
    }
}
