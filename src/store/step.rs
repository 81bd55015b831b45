//! A step reads games and records, and what it makes of them is stored whole, and only if they are unchanged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{MutexGuard, TryLockError};

use super::backend::{Basis, Growth, Written};
use super::folded::{Folded, RecordFold};
use super::handle::{kept_overtaken, until_not_overtaken};
use super::{Store, StoreError, Version, lock};
use crate::log::{GameLog, Record};

/// One attempt at a step. See [`Store::step`].
pub(crate) struct Step<'a> {
    pub(super) store: &'a Store,
    held: BTreeMap<&'a str, Held<'a>>,
    /// The games that were asked for and are not held. The next attempt holds them.
    wanted: BTreeSet<String>,
    known_records: Option<usize>,
    new_games: Vec<GameLog>,
    records: Vec<Record>,
}

/// A game that nobody else in this process reads or moves, so that quick bots cannot outrun a step.
struct Held<'a> {
    cached: MutexGuard<'a, Option<GameLog>>,
    /// The game as it is stored, once the step has read it.
    seen: Option<Version>,
    /// Whether the cache has more than is stored.
    is_ahead: bool,
}

impl Store {
    /// Stores all that `plan` does through its [`Step`], or nothing. If a game or a fold that it read there
    /// has changed by then, in any process, `plan` is run again. It is also run again when it first asks
    /// for a game, so it must pass the step's errors on, and have no other effect.
    ///
    /// `plan` must not take another step, nor, once it has asked for a game, read any through the store.
    pub(crate) fn step<T, E: From<StoreError>>(
        &self,
        mut plan: impl FnMut(&mut Step<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (mut games, mut has_lost) = (BTreeSet::<String>::new(), false);
        until_not_overtaken(|| {
            // Steps that meet over the records take turns from then on, so that none keeps losing.
            let mut turn = has_lost.then(|| lock(&self.0.turn));
            // Locking in the order of the ids keeps two steps from waiting for each other.
            let ids = Vec::from_iter(games.iter().cloned());
            let slots = Vec::from_iter(ids.iter().map(|id| self.0.cache.slot(id)));
            let held = ids.iter().zip(&slots).map(|(id, slot)| {
                (&**id, Held { cached: lock(&slot.log), seen: None, is_ahead: false })
            });
            let (held, (wanted, known_records, new_games, records)) =
                (held.collect(), Default::default());
            let mut step = Step { store: self, held, wanted, known_records, new_games, records };
            let answer = plan(&mut step);
            if !step.wanted.is_empty() {
                games.append(&mut step.wanted);
                return Ok(None);
            }
            if answer.is_err() {
                return Ok(Some(answer));
            }
            if turn.is_none() && !step.records.is_empty() {
                turn = match self.0.turn.try_lock() {
                    Ok(turn) => Some(turn),
                    Err(TryLockError::Poisoned(turn)) => Some(turn.into_inner()),
                    Err(TryLockError::WouldBlock) => None,
                };
            }
            let may_store = turn.is_some() || step.records.is_empty();
            has_lost = step.known_records.is_some() || !step.records.is_empty();
            Ok((may_store && step.store()? == Written::Stored).then_some(answer))
        })?
    }

    /// A [`Store::step`] of new games and records, which `plan` makes of any records as they are.
    #[cfg(feature = "club")]
    pub(crate) fn add_planned<T, E: From<StoreError>>(
        &self,
        mut plan: impl FnMut() -> Result<(Vec<GameLog>, Vec<Record>, T), E>,
    ) -> Result<T, E> {
        self.step(|step| {
            step.known_records = Some(self.0.backend.record_count()?);
            let (games, records, answer) = plan()?;
            step.add(games, records);
            Ok(answer)
        })
    }
}

impl<'a> Step<'a> {
    /// Asks for games that are to be read. Each call that names a new one costs an attempt, so name all at once.
    pub(crate) fn hold<'i>(
        &mut self,
        ids: impl IntoIterator<Item = &'i str>,
    ) -> Result<(), StoreError> {
        let others = ids.into_iter().filter(|id| !self.held.contains_key(id));
        self.wanted.extend(others.map(str::to_owned));
        if self.wanted.is_empty() { Ok(()) } else { Err(kept_overtaken()) }
    }

    /// A game, with what this step has appended to it.
    pub(crate) fn log(&mut self, id: &str) -> Result<&GameLog, StoreError> {
        Ok(self.current(id)?.cached.as_ref().expect("the game was just read"))
    }

    /// Reads a fold of records. The step then holds only while no record of any kind is added.
    pub(crate) fn read<T: RecordFold, R>(
        &mut self,
        fold: &Folded<T>,
        read: impl FnOnce(&T) -> R,
    ) -> Result<R, StoreError> {
        let (answer, count) = fold.read_from(&*self.store.0.backend, read)?;
        self.known_records.get_or_insert(count);
        Ok(answer)
    }

    /// Adds new games and records. A step that adds a game must have read a fold.
    #[cfg(feature = "club")]
    pub(crate) fn add(&mut self, games: Vec<GameLog>, records: Vec<Record>) {
        assert!(games.is_empty() || self.known_records.is_some(), "nothing guards the new ids");
        self.new_games.extend(games);
        self.records.extend(records);
    }

    /// Lets `change` append to a game.
    pub(super) fn change<T>(
        &mut self,
        id: &str,
        change: impl FnOnce(&mut GameLog) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let held = self.current(id)?;
        // Out of the cache meanwhile, so that a panic leaves nothing there that is half made.
        let mut log = held.cached.take().expect("the game was just read");
        let answer = change(&mut log);
        held.is_ahead = held.seen != Some(Version::of(&log));
        *held.cached = Some(log);
        answer
    }

    fn current(&mut self, id: &str) -> Result<&mut Held<'a>, StoreError> {
        self.hold([id])?;
        let held = self.held.get_mut(id).expect("the game is held");
        if held.seen.is_none() {
            held.seen = Some(Version::of(self.store.current(id, &mut held.cached)?));
        }
        Ok(held)
    }

    fn store(&mut self) -> Result<Written, StoreError> {
        let (mut growths, mut unchanged) = (Vec::new(), Vec::new());
        for (&id, held) in &self.held {
            match held.cached.as_ref().zip(held.seen) {
                Some((log, seen)) if held.is_ahead => {
                    growths.push(Growth { log, stored: Some(seen.revision) })
                }
                Some((_, seen)) => unchanged.push((id, seen)),
                None => {}
            }
        }
        growths.extend(self.new_games.iter().map(|log| Growth { log, stored: None }));
        if growths.is_empty() && self.records.is_empty() {
            return Ok(Written::Stored);
        }
        let basis = Basis { records: self.known_records, games: &unchanged };
        if self.store.write(&growths, &self.records, basis)? == Written::Overtaken {
            return self.refuse_taken_ids().map(|()| Written::Overtaken);
        }
        self.held.values_mut().for_each(|held| held.is_ahead = false);
        Ok(Written::Stored)
    }

    /// Another attempt would fare no better, unless the id was taken together with a record.
    fn refuse_taken_ids(&self) -> Result<(), StoreError> {
        let backend = &self.store.0.backend;
        for log in &self.new_games {
            let is_taken = match backend.load(log.id()) {
                Err(StoreError::Erased(_)) => true,
                stored => stored?.is_some(),
            };
            if is_taken && Some(backend.record_count()?) == self.known_records {
                return Err(StoreError::IdTaken(log.id().to_owned()));
            }
        }
        Ok(())
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.cached.take_if(|_| self.is_ahead);
    }
}
