//! The making of a seal, after all that came before it.

use std::collections::BTreeMap;

use super::checkpoint::Games;
use super::stored_seals::Kept;
use super::{Checkpoint, SigningKey, TournamentError};
use crate::log::relation::{History, Relation};
use crate::log::{Erasure, GameLog, Hash, Record};

/// Gathers every game of a store for a seal, and refuses a history that contradicts an earlier one.
#[derive(Debug)]
pub struct Sealer {
    claims: Claims,
    /// The seal that the new one names.
    previous: Option<Hash>,
    /// The newest seal that the store keeps.
    #[cfg_attr(not(feature = "club"), allow(dead_code, reason = "only a club stores seals"))]
    base: Option<Checkpoint>,
    games: Games,
}

/// What the earlier seals say of each game. What several of them say is held once.
#[derive(Debug, Default)]
struct Claims(BTreeMap<String, Vec<Claim>>);

#[derive(Debug)]
struct Claim {
    end: (u64, Hash),
    /// The first seal to say so.
    seal: Hash,
}

impl Claims {
    fn add(&mut self, seal: Hash, games: Games) {
        for (id, end) in games {
            let claims = self.0.entry(id).or_insert_with(|| Vec::with_capacity(1));
            if claims.iter().all(|claim| claim.end != end) {
                claims.push(Claim { end, seal });
            }
        }
    }
}

impl Sealer {
    /// Starts a seal after those among a store's records, and after others that were kept elsewhere.
    /// Each game that the records say was erased is listed with the length and head that it had.
    pub fn new(
        records: &[Record],
        kept_elsewhere: Vec<Checkpoint>,
    ) -> Result<Sealer, TournamentError> {
        let (mut claims, mut hashes) = (Claims::default(), Vec::new());
        let kept = Kept::find(records, |seal, games| {
            hashes.push(seal);
            claims.add(seal, games);
        })?;
        let mut base: Option<Checkpoint> = None;
        for number in kept.tips() {
            let seal = kept.rebuild(number)?;
            if seal.is_whole_store && base.as_ref().map(reach) <= Some(reach(&seal)) {
                base = Some(seal);
            }
        }
        let mut newest = base.as_ref().map(|base| (reach(base), base.hash()));
        for seal in kept_elsewhere {
            let (reach, hash) = (reach(&seal), seal.hash());
            if !hashes.contains(&hash) {
                if seal.is_whole_store && newest.is_none_or(|(furthest, _)| furthest <= reach) {
                    newest = Some((reach, hash));
                }
                hashes.push(hash);
                claims.add(hash, seal.games);
            }
        }
        let previous = newest.map(|(_, hash)| hash);
        let mut sealer = Sealer { claims, previous, base, games: Games::new() };
        records.iter().filter_map(Erasure::of).try_for_each(|erasure| sealer.list(&erasure))?;
        Ok(sealer)
    }

    /// Adds a valid game.
    pub fn add(&mut self, log: &GameLog) -> Result<(), TournamentError> {
        self.list(log)
    }

    fn list(&mut self, game: &impl History) -> Result<(), TournamentError> {
        for claim in self.claims.0.get(game.id()).into_iter().flatten() {
            let how = match game.relation_to(claim.end) {
                Relation::Extends(_) => continue,
                Relation::Shortened(_) => "is shorter than in",
                Relation::Rewritten => "has another history than in",
            };
            return Err(contradiction(game.id(), how, claim.seal));
        }
        self.games.insert(game.id().to_owned(), game.end());
        Ok(())
    }

    /// Signs what was added.
    pub fn sign(self, key: &SigningKey) -> Result<Checkpoint, TournamentError> {
        match self.claims.0.iter().find(|(id, _)| !self.games.contains_key(*id)) {
            Some((id, claims)) => Err(contradiction(id, "is gone, and was in", claims[0].seal)),
            None => Ok(Checkpoint::write(Some(self.previous), self.games, |text| {
                key.signature_of(text)
            })),
        }
    }

    /// Also gives the record that the store is to keep.
    #[cfg(any(test, feature = "club"))]
    pub(crate) fn sign_for_store(
        mut self,
        key: &SigningKey,
    ) -> Result<(Checkpoint, Record), TournamentError> {
        let earlier = self.previous.zip(self.base.take());
        let seal = self.sign(key)?;
        let record = match earlier {
            Some((previous, base)) => super::stored_seals::record(&seal, previous, &base),
            None => seal.record(),
        };
        Ok((seal, record))
    }
}

/// Each seal of a growing history covers at least as many entries as those before it.
fn reach(seal: &Checkpoint) -> u128 {
    seal.games.values().map(|&(revision, _)| u128::from(revision) + 1).sum()
}

fn contradiction(id: &str, how: &str, seal: Hash) -> TournamentError {
    TournamentError::Contradiction(format!(
        "nothing was signed: the game {id:?} {how} the earlier seal {seal:.12}"
    ))
}
