//! Tables that call for the director, and players who want to stop. A raised hand is no part of the game, so the club's own records keep it.

use super::ledger::{Ledger, Line};
use crate::club::{Club, Refusal};
use crate::rules::Seat;

/// For one game.
const MAX_CALLS: u32 = 100;
/// So that nobody is held to what she wanted a while ago.
const WISH_LASTS_MS: u64 = 5 * 60_000;

fn wishing(ledger: &Ledger, game: &str, now: u64) -> Vec<Seat> {
    let wishes = ledger.stops.get(game).into_iter().flat_map(|(wishes, _)| wishes);
    wishes
        .filter(|(_, time)| now.saturating_sub(*time) < WISH_LASTS_MS)
        .map(|&(seat, _)| seat)
        .collect()
}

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

    pub(in crate::club) fn wishing_to_stop(&self, game: &str) -> Result<Vec<Seat>, Refusal> {
        self.ledger(|ledger| wishing(ledger, game, self.now()))
    }

    /// No seat drops every wish.
    pub(in crate::club) fn note_wish_to_stop(
        &self,
        game: &str,
        seat: Option<Seat>,
    ) -> Result<(), Refusal> {
        self.write_ledger(|ledger| {
            let (time, count) = (self.now(), ledger.stops.get(game).map_or(0, |it| it.1));
            let wishing = wishing(ledger, game, time);
            match seat {
                _ if seat.map_or(wishing.is_empty(), |seat| wishing.contains(&seat)) => Ok(None),
                Some(_) if count >= MAX_CALLS => Err(Refusal::TooManyWishes),
                _ => Ok(Some(Line::Stop { game: game.into(), seat, time })),
            }
        })
    }

    /// It changes when any table of this server calls, or stops.
    pub(crate) fn watch_calls(&self) -> tokio::sync::watch::Receiver<()> {
        self.host.calls.subscribe()
    }
}
