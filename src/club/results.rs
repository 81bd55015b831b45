//! What is published of a tournament once it is played.

use std::collections::{BTreeSet, HashSet};

use super::{ClubError, Inputs};
use crate::deal::Seed;
use crate::log::Status;
use crate::tournament::{Commitment, Standings, TournamentError};
use crate::verify::why_none;

/// The commitment's file with the secret in it. That gives away every hand of every game, so it is
/// refused until each promised game is among `games`, and is over or erased.
pub fn reveal(commitment: &Commitment, secret: &Seed, games: &Inputs) -> Result<String, ClubError> {
    commitment.check_secret(secret)?;
    let hash = commitment.hash();
    let mut open: BTreeSet<String> = commitment.tables().map(|(id, _)| id).collect();
    let (mut erased, mut running) = (HashSet::new(), HashSet::new());
    games.each_item(None, |item| {
        if let Some(erasure) = item.erasure() {
            erased.insert(erasure.game);
        } else if let Some(log) =
            item.valid_game()?.filter(|log| log.header().commitment() == Some(hash))
        {
            if log.status() == Status::Running {
                running.insert(log.id().to_owned());
            } else {
                open.remove(log.id());
            }
        }
        Ok::<_, ClubError>(())
    })?;
    open.retain(|id| !erased.contains(id) || running.contains(id));
    match open.first() {
        Some(first) => Err(ClubError::Refused(format!(
            "the secret would give away the cards of {first:?}; games that are not over in this store: {}",
            open.len()
        ))),
        None => Ok(commitment.to_json(Some(secret))),
    }
}

/// Adds up games, which must all be valid. With a commitment only its games count, and each must be there.
pub fn standings(games: &Inputs, commitment: Option<&Commitment>) -> Result<Standings, ClubError> {
    let hash = commitment.map(Commitment::hash);
    let promised = || commitment.into_iter().flat_map(Commitment::tables).map(|(id, _)| id);
    let (counts, mut seen) = (promised().collect::<HashSet<_>>(), HashSet::new());
    let mut standings = Standings::default();
    games.each_item(None, |item| -> Result<(), ClubError> {
        if let Some(erasure) =
            item.erasure().filter(|erasure| hash.is_none() || counts.contains(&erasure.game))
        {
            standings.add_erasure(erasure);
        }
        let Some(log) = item.valid_game()? else { return Ok(()) };
        if hash.is_none() || (log.header().commitment() == hash && counts.contains(log.id())) {
            seen.extend(counts.get(log.id()));
            standings.add(log)?;
        }
        Ok(())
    })?;
    match promised().find(|id| !seen.contains(id)) {
        Some(id) => Err(TournamentError::Contradiction(format!(
            "the commitment promises the game {id:?}, and it is not there{}",
            why_none(standings.erased().into_iter().find(|erasure| erasure.game == id).into_iter())
        )))?,
        None => Ok(standings),
    }
}
