//! Tables that call for the director. A raised hand is no part of the game, so the club's own records keep it.

use super::ledger::Line;
use crate::club::{Club, Refusal};

/// For one game.
const MAX_CALLS: u32 = 100;

impl Club {
    pub(in crate::club) fn is_calling(&self, game: &str) -> Result<bool, Refusal> {
        self.ledger(|ledger| ledger.calls.get(game).is_some_and(|&(is_calling, _)| is_calling))
    }

    pub(in crate::club) fn calling(&self) -> Result<Vec<String>, Refusal> {
        self.ledger(|ledger| {
            ledger.calls.iter().filter(|(_, call)| call.0).map(|(game, _)| game.clone()).collect()
        })
    }

    pub(in crate::club) fn set_calling(&self, game: &str, calling: bool) -> Result<(), Refusal> {
        self.write_ledger(|ledger| match ledger.calls.get(game).copied().unwrap_or_default() {
            (is_calling, _) if is_calling == calling => Ok(None),
            (false, MAX_CALLS..) => Err(Refusal::TooManyCalls),
            _ => Ok(Some(Line::Call { game: game.into(), calling, time: self.now() })),
        })?;
        self.host.boards.forget();
        self.host.calls.send_replace(());
        Ok(())
    }

    /// It changes when any table of this server calls, or stops.
    pub(crate) fn watch_calls(&self) -> tokio::sync::watch::Receiver<()> {
        self.host.calls.subscribe()
    }
}
