//! How many worlds an audit may recompute. The receipts tell the work before it is done.

use super::Finding;
use crate::log::GameLog;

/// The worlds that a game's receipts ask for after a revision, a stand-in's among them.
pub(super) fn worlds_of(log: &GameLog, after: u64) -> u64 {
    let receipts = log.entries_after(after).filter_map(|(entry, _)| entry.receipt);
    receipts.map(|receipt| u64::from(receipt.worlds())).sum()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    limit: Option<u64>,
    /// What the sources were seen to ask for before the audit began.
    foreseen: u64,
    /// What the audit has met. It is counted anew, since a source can change in between.
    met: u64,
}

impl Budget {
    pub(super) fn new(limit: Option<u64>) -> Budget {
        Budget { limit, ..Budget::default() }
    }

    /// Returns all that is foreseen so far.
    pub(super) fn foresee(&mut self, worlds: u64) -> u64 {
        self.foreseen = self.foreseen.saturating_add(worlds);
        self.foreseen
    }

    /// Whether this work may be done. After one refusal, none may.
    pub(super) fn admit(&mut self, worlds: impl Iterator<Item = u64>) -> bool {
        self.met = worlds.fold(self.met, u64::saturating_add);
        self.overrun().is_none()
    }

    pub(super) fn overrun(&self) -> Option<Finding> {
        let asked = self.foreseen.max(self.met);
        let limit = self.limit.filter(|&limit| asked > limit)?;
        let message = format!(
            "the bots were not checked: their receipts ask for {asked} worlds, and --max-worlds allows {limit}"
        );
        Some(Finding::unchecked("too-many-worlds", message))
    }
}
