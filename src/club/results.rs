//! What is published of a tournament once it is played.

use std::collections::{BTreeSet, HashSet};

use super::{ClubError, Inputs};
use crate::deal::Seed;
use crate::log::Status;
use crate::tournament::{Commitment, Standings, TournamentError};

/// The commitment's file with the secret in it. That gives away every hand of every game, so it is
/// refused until each promised game is among `games`, and is over.
pub fn reveal(commitment: &Commitment, secret: &Seed, games: &Inputs) -> Result<String, ClubError> {
    commitment.check_secret(secret)?;
    let hash = commitment.hash();
    let mut open: BTreeSet<String> = commitment.tables().map(|(id, _)| id).collect();
    games.each_valid_game(|log| {
        if log.header().commitment() == Some(hash) && log.status() != Status::Running {
            open.remove(log.id());
        }
        Ok(())
    })?;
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
    games.each_valid_game(|log| {
        if hash.is_none() || (log.header().commitment() == hash && counts.contains(log.id())) {
            seen.extend(counts.get(log.id()));
            standings.add(log)?;
        }
        Ok(())
    })?;
    match promised().find(|id| !seen.contains(id)) {
        Some(id) => Err(TournamentError::Contradiction(format!(
            "the commitment promises the game {id:?}, and it is not there"
        )))?,
        None => Ok(standings),
    }
}
