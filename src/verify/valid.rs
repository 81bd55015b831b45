//! A valid game, whether this audit folded it or an earlier one did. Every further check takes
//! either, so that a memory cannot change a verdict.

use std::borrow::Cow;

use super::memory::{Facts, Memo};
use crate::log::items::items;
use crate::log::relation::History;
use crate::log::{Entry, GameLog, Hash, Header, Status, wire};

/// A game with the very bytes that an earlier audit found valid.
pub(super) struct Known {
    pub(super) header: Header,
    pub(super) body: Vec<u8>,
    pub(super) memo: Memo,
    pub(super) facts: Facts,
}

#[derive(Clone, Copy)]
pub(super) enum Valid<'a> {
    Folded(&'a GameLog),
    Known(&'a Known),
}

impl<'a> Valid<'a> {
    pub(super) fn header(self) -> &'a Header {
        match self {
            Valid::Folded(log) => log.header(),
            Valid::Known(known) => &known.header,
        }
    }

    pub(super) fn body(self) -> &'a [u8] {
        match self {
            Valid::Folded(log) => log.body(),
            Valid::Known(known) => &known.body,
        }
    }

    pub(super) fn actions(self) -> u64 {
        match self {
            Valid::Folded(log) => log.actions(),
            Valid::Known(known) => known.facts.actions,
        }
    }

    pub(super) fn status(self) -> Status {
        match self {
            Valid::Folded(log) => log.status(),
            Valid::Known(known) => known.facts.status,
        }
    }

    /// A memory never skips a paper game.
    pub(super) fn sheet(self) -> Option<&'a crate::paper::Sheet> {
        if let Valid::Folded(log) = self { log.sheet() } else { None }
    }

    /// False only if it has none. Then its entries need not be read for them.
    pub(super) fn may_have_interventions(self) -> bool {
        match self {
            Valid::Folded(log) => log.has_interventions,
            Valid::Known(known) => known.facts.has_interventions,
        }
    }

    /// Whether it has any entry that is no move.
    #[cfg(feature = "tournament")]
    pub(super) fn has_other_entries(self) -> bool {
        self.end().0 > self.actions()
    }

    pub(super) fn entries(self) -> impl Iterator<Item = Entry> + 'a {
        let (rules, mut scratch) = (&self.header().setup.rules, Vec::new());
        items(self.body())
            .skip(1)
            .map_while(move |(bytes, _)| wire::decode_entry(bytes, rules, &mut scratch).ok())
    }

    /// The folded game, for placing a finding in it.
    pub(super) fn log(self) -> Cow<'a, GameLog> {
        match self {
            Valid::Folded(log) => Cow::Borrowed(log),
            Valid::Known(known) => {
                let log = GameLog::check(known.body.clone()).log;
                Cow::Owned(log.expect("a game is taken as known only if its header is valid"))
            }
        }
    }
}

impl History for Valid<'_> {
    fn id(&self) -> &str {
        &self.header().setup.id
    }

    fn end(&self) -> (u64, Hash) {
        match self {
            Valid::Folded(log) => log.end(),
            Valid::Known(known) => known.memo.end,
        }
    }

    fn earlier_head(&self, revision: u64) -> Option<Hash> {
        match self {
            Valid::Folded(log) => log.head_at(revision),
            Valid::Known(known) => {
                items(&known.body).nth(usize::try_from(revision).ok()?).map(|(_, head)| head)
            }
        }
    }
}
