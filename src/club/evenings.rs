//! A club's tournaments that are run round by round: finding them, opening one, and adding them up.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::evening_index::EveningIndex;
use super::{Club, ClubError, Desk, Opened, Refusal};
use crate::bots::Bot;
use crate::deal::Seed;
use crate::json::composed;
use crate::log::outcome::Outcome;
use crate::log::{BotPin, Erasure, GameLog, Record, RecordKind};
use crate::store::{Step, StoreError};
use crate::tournament::evening::Substitutes;
use crate::tournament::{Evening, Opening, Ranking, Season, Terms, TournamentError, game_id};

/// An evening's games, as its standings need them.
#[derive(Default)]
pub(super) struct Games {
    pub(super) outcomes: Vec<Outcome>,
    substitutes: Substitutes,
}

impl Games {
    pub(super) fn ranking(&self, evening: &Evening) -> Ranking {
        let mut ranking = evening.ranking(&self.outcomes);
        self.substitutes.name_in(&mut ranking, evening);
        ranking
    }
}

impl Club {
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
        let fresh = secret.map_or_else(Seed::random, Ok).map_err(StoreError::no_entropy)?;
        let opening = Opening::new(terms, &fresh, &key, self.now())?;
        let name = &opening.terms().name;
        self.store.add_planned(|| {
            let (earlier, is_used) = self.evenings.read(&self.store, |index| {
                (index.find(name), index.openings().iter().any(|old| old.is_of(&fresh)))
            })?;
            if let Some(evening) = earlier? {
                let old = evening.opening();
                let is_same = old.terms() == opening.terms()
                    && *old.key() == key
                    && secret.is_none_or(|secret| old.is_of(&secret));
                return match is_same && evening.rounds().is_empty() && !evening.has_ended() {
                    true => Ok((Vec::new(), Vec::new(), Opened::of(old, false))),
                    false => Err(Refusal::NameOfTournament { name: name.clone() }.into()),
                };
            }
            if is_used {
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
        Desk { club: self, name: composed(name).into_owned(), director: None }
    }

    /// Every tournament that was opened here, oldest first.
    pub fn tournaments(&self) -> Result<Vec<Evening>, ClubError> {
        let all = self.evenings.read(&self.store, EveningIndex::all)??;
        let register = self.identities()?;
        Ok(all
            .into_iter()
            .map(|it| Arc::unwrap_or_clone(it).with_register(register.clone()))
            .collect())
    }

    /// Adds up the closed tournaments that have all their games. With `best`, only that many of each player's count.
    pub fn season(&self, best: Option<NonZeroUsize>) -> Result<Season, ClubError> {
        Ok(Season::of(&self.ranked_tournaments()?, best))
    }

    pub(super) fn ranked_tournaments(&self) -> Result<Vec<(Evening, Ranking)>, ClubError> {
        let ranked = |evening: Evening| {
            let ranking = self.ranking(&evening)?;
            Ok((evening, ranking))
        };
        self.tournaments()?.into_iter().map(ranked).collect()
    }

    /// Whether a tournament is open, and something has happened in it within half a day.
    #[cfg(feature = "cli")]
    pub(crate) fn has_evening_going(&self) -> Result<bool, ClubError> {
        let since = self.now().saturating_sub(12 * 3_600_000);
        let all = self.evenings.read(&self.store, EveningIndex::all)??;
        Ok(all.iter().any(|evening| !evening.has_ended() && evening.last_time() >= since))
    }

    /// Whether phones may be waiting to get back in: to a tournament, or to a game of several people.
    #[cfg(feature = "cli")]
    pub(crate) fn has_guests(&self) -> Result<bool, ClubError> {
        use crate::store::Filter;
        let began_from = Some(self.now().saturating_sub(24 * 3_600_000));
        let running =
            Filter { status: Some(crate::log::Status::Running), began_from, ..Filter::default() };
        for game in self.store.list(&running, None, 1000)? {
            if self.store.read(&game.id, |log| {
                log.players().iter().filter(|it| it.bot.is_none()).count() > 1
            })? {
                return Ok(true);
            }
        }
        self.has_evening_going()
    }

    /// The tournament of this name, as it is now.
    pub(crate) fn evening_named(&self, name: &str) -> Result<Arc<Evening>, ClubError> {
        self.evenings.read(&self.store, |index| index.named(&composed(name)))?
    }

    /// The tournament that drew a game, if any did.
    pub(crate) fn evening_of(&self, game: &str) -> Result<Option<Arc<Evening>>, ClubError> {
        match self.store.read(game, |log| log.header().commitment())? {
            Some(commitment) => self.evenings.read(&self.store, |it| it.under(commitment))?,
            None => Ok(None),
        }
    }

    pub(crate) fn ranking(&self, evening: &Evening) -> Result<Ranking, ClubError> {
        Ok(self.games_of(evening, None)?.ranking(evening))
    }

    /// Reads them as a part of a step, or else each as it is.
    pub(super) fn games_of(
        &self,
        evening: &Evening,
        mut step: Option<&mut Step<'_>>,
    ) -> Result<Games, ClubError> {
        if let Some(step) = &mut step {
            step.hold(evening.tables().map(|table| &*table.game))?;
        }
        let mut games = Games::default();
        for table in evening.tables() {
            let mut take = |log: &GameLog| {
                games.substitutes.add(log);
                let is_drawn = log.header().commitment() == Some(evening.opening().hash())
                    && log.players().len() == table.seats.len();
                is_drawn.then(|| log.outcome())
            };
            let read = match &mut step {
                Some(step) => step.log(&table.game).map(&mut take),
                None => self.store.read(&table.game, take),
            };
            let outcome = match read {
                Err(StoreError::Erased(id)) => {
                    Some(Outcome::erased(&self.erasure_of(&id)?, table.seats.len()))
                }
                read => read?,
            };
            let cause =
                || format!("the store's game {:?} is not the one that was drawn", table.game);
            games.outcomes.push(outcome.ok_or_else(|| TournamentError::Contradiction(cause()))?);
        }
        Ok(games)
    }

    pub(super) fn erasure_of(&self, id: &str) -> Result<Erasure, StoreError> {
        let records = self.store.records_of(RecordKind::Erasure)?;
        let erasure = records.iter().filter_map(Erasure::of).find(|erasure| erasure.game == id);
        erasure.ok_or_else(|| StoreError::Damaged(format!("no record has the erasure of {id:?}")))
    }
}
