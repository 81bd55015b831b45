//! A club's tournaments that are run round by round: finding them, opening one, and adding them up.

use std::num::NonZeroUsize;
use std::sync::{Arc, PoisonError};

use super::{Club, ClubError, Desk, Opened, Refusal};
use crate::bots::Bot;
use crate::deal::Seed;
use crate::json::composed;
use crate::log::outcome::Outcome;
use crate::log::{BotPin, Record, RecordKind};
use crate::store::StoreError;
use crate::tournament::evening::{Chains, Substitutes};
use crate::tournament::{
    DrawnTable, Evening, Opening, Ranking, Season, SigningKey, Terms, TournamentError, game_id,
};

impl Club {
    /// A club that signs with its organizer's own key. Otherwise one is made, and kept with the store.
    pub fn with_key(self, key: SigningKey) -> Club {
        Club { key: Some(Arc::new(key)), ..self }
    }

    /// The pin of a bot that is to play in a tournament. Unlike with [`Club::enlist`] it gets no time
    /// budget, by which the organizer could steer it.
    pub fn enter_bot(&self, bot: &Bot) -> Result<BotPin, ClubError> {
        self.keep_genome(bot)?;
        Ok(bot.pin())
    }

    /// Commits to the terms, and to a secret that the store keeps. A random one is made unless it is given.
    /// Until the first draw, repeating it changes nothing.
    pub fn open_tournament(
        &self,
        terms: &Terms,
        secret: Option<Seed>,
    ) -> Result<Opened, ClubError> {
        let key = self.signing_key()?.verifying_key();
        let fresh = secret.map_or_else(random, Ok)?;
        let opening = Opening::new(terms, &fresh, &key, self.now())?;
        let name = &opening.terms().name;
        let _alone = self.desk.lock().unwrap_or_else(PoisonError::into_inner);
        self.store.add_planned(|| {
            let chains = self.chains()?;
            if let Some(old) = chains.openings().iter().find(|old| old.terms().name == *name) {
                let evening = sound(&chains, old)?;
                let is_same = old.terms() == opening.terms()
                    && *old.key() == key
                    && secret.is_none_or(|secret| old.is_of(&secret));
                return match is_same && evening.rounds().is_empty() && !evening.is_closed() {
                    true => Ok((Vec::new(), Vec::new(), Opened::of(old, false))),
                    false => Err(Refusal::NameOfTournament { name: name.clone() }.into()),
                };
            }
            if chains.openings().iter().any(|old| old.is_of(&fresh)) {
                return Err(Refusal::SecretUsed.into());
            }
            match self.store.read(&game_id(name, 1, 1), |_| ()) {
                Err(StoreError::NoSuchGame(_)) => {}
                Ok(()) | Err(StoreError::Erased(_)) => {
                    return Err(Refusal::NameOfGames { name: name.clone() }.into());
                }
                Err(error) => return Err(error.into()),
            }
            let records = vec![
                Record::new(RecordKind::Secret, fresh.to_bytes().into()),
                opening.record().clone(),
            ];
            Ok((Vec::new(), records, Opened::of(&opening, true)))
        })
    }

    /// The desk of the tournament with this name. Whether there is one shows at its first step.
    pub fn desk(&self, name: &str) -> Desk<'_> {
        Desk { club: self, name: composed(name).into_owned() }
    }

    /// Every tournament that was opened here, oldest first.
    pub fn tournaments(&self) -> Result<Vec<Evening>, ClubError> {
        let chains = self.chains()?;
        chains.openings().iter().map(|opening| sound(&chains, opening)).collect()
    }

    /// Adds up the closed tournaments. With `best`, only that many of each player's count.
    pub fn season(&self, best: Option<NonZeroUsize>) -> Result<Season, ClubError> {
        let ranked = |evening: Evening| {
            let ranking = self.ranking(&evening)?;
            Ok((evening, ranking))
        };
        let evenings: Result<Vec<_>, ClubError> =
            self.tournaments()?.into_iter().map(ranked).collect();
        Ok(Season::of(&evenings?, best))
    }

    pub(super) fn chains(&self) -> Result<Chains, ClubError> {
        Ok(Chains::of(&self.store.records_of(RecordKind::Tournament)?))
    }

    /// The tournament that drew a game, if any did.
    pub(crate) fn tournament_of(&self, game: &str) -> Result<Option<Evening>, ClubError> {
        let Some(hash) = self.store.read(game, |log| log.header().commitment())? else {
            return Ok(None);
        };
        let chains = self.chains()?;
        chains
            .openings()
            .iter()
            .find(|opening| opening.hash() == hash)
            .map(|opening| sound(&chains, opening))
            .transpose()
    }

    pub(crate) fn ranking(&self, evening: &Evening) -> Result<Ranking, ClubError> {
        let (mut ranking, mut substitutes) =
            (evening.ranking(&self.outcomes(evening)?), Substitutes::default());
        evening
            .tables()
            .try_for_each(|table| self.store.read(&table.game, |log| substitutes.add(log)))?;
        substitutes.name_in(&mut ranking, evening);
        Ok(ranking)
    }

    pub(crate) fn outcomes(&self, evening: &Evening) -> Result<Vec<Outcome>, ClubError> {
        let outcome = |table: &DrawnTable| {
            let outcome = self.store.read(&table.game, |log| {
                let is_drawn = log.header().commitment() == Some(evening.opening().hash())
                    && log.players().len() == table.seats.len();
                is_drawn.then(|| log.outcome())
            })?;
            let cause =
                || format!("the store's game {:?} is not the one that was drawn", table.game);
            Ok(outcome.ok_or_else(|| TournamentError::Contradiction(cause()))?)
        };
        evening.tables().map(outcome).collect()
    }

    /// The organizer's own key, or else the one that the store keeps.
    pub(crate) fn signing_key(&self) -> Result<Arc<SigningKey>, ClubError> {
        self.key.clone().map_or_else(|| self.kept_key(), Ok)
    }

    pub(super) fn kept_key(&self) -> Result<Arc<SigningKey>, ClubError> {
        if let Some(key) = self.kept_key.get() {
            return Ok(key.clone());
        }
        let offer = SigningKey::new("club", &random()?)?.reveal();
        let key = SigningKey::read(self.store.keep("club.key", &offer)?.as_bytes())?;
        self.store.keep("club.key.pub", &key.verifying_key().to_string())?;
        Ok(self.kept_key.get_or_init(|| Arc::new(key)).clone())
    }
}

fn random() -> Result<Seed, ClubError> {
    Ok(Seed::random().map_err(StoreError::no_entropy)?)
}

pub(super) fn sound(chains: &Chains, opening: &Opening) -> Result<Evening, ClubError> {
    match chains.fold(opening) {
        (evening, None) => Ok(evening),
        (evening, Some(breach)) => Err(TournamentError::Contradiction(format!(
            "the tournament {:?}: {}",
            evening.name(),
            breach.words.english
        )))?,
    }
}
