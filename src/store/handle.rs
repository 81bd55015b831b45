use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use super::backend::{Backend, Basis, Growth, Written};
use super::cache::Cache;
use super::folded::Folded;
use super::local::Local;
use super::location::Location;
#[cfg(feature = "postgres")]
use super::postgres::Postgres;
use super::progress::Progress;
use super::watchers::Watchers;
use super::{Filter, StoreError, Summary, lock};
use crate::log::{Erasure, GameLog, Record, RecordKind};

/// What became of a game that was added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Added {
    /// It was stored.
    New,
    /// A shorter copy was there, and now has the rest.
    Extended,
    /// It was there already, as long or longer.
    Unchanged,
    /// Another game has its id, so it was not stored.
    IdTaken,
    /// A game of its id was erased, so it was not stored.
    Erased,
}

/// What a store has found out about itself while open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Condition {
    /// Whether [`Store::check_in_background`] is still at work.
    pub is_checking: bool,
    /// Damage, and writes to a folder's second copy that have failed. They may name files.
    pub problems: Vec<String>,
}

/// A store that is open for writing. Clones share it, and the last one to be dropped closes it.
#[derive(Clone)]
pub struct Store(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub(super) backend: Box<dyn Backend>,
    pub(super) cache: Cache,
    pub(super) watchers: Arc<Watchers>,
    pub(super) changes: AtomicU64,
    #[cfg(feature = "club")]
    pub(super) keeping: std::sync::Mutex<()>,
    /// See [`Store::step`]. It is locked before any game, or else only tried.
    pub(super) turn: Mutex<()>,
    pub(super) progress: Folded<Progress>,
    #[cfg(feature = "server")]
    pub(super) given_seeds: Folded<super::seeds::GivenSeeds>,
}

impl Store {
    /// Makes a store in a folder that is empty or does not exist, or in a database that has none.
    pub fn create(location: impl AsRef<Path>) -> Result<Store, StoreError> {
        Store::create_at(&Location::of(location.as_ref())?)
    }

    /// Opens a store that exists. A mistyped location is an error, never a new store.
    pub fn open(location: impl AsRef<Path>) -> Result<Store, StoreError> {
        Store::open_at(&Location::of(location.as_ref())?)
    }

    /// Opens a store, or makes one if there is none.
    pub fn open_or_create(location: impl AsRef<Path>) -> Result<Store, StoreError> {
        let location = Location::of(location.as_ref())?;
        match Store::open_at(&location) {
            Err(StoreError::NoStore(_)) => match Store::create_at(&location) {
                // Another process may have made it meanwhile.
                Err(occupied @ StoreError::Occupied(_)) => match Store::open_at(&location) {
                    Err(StoreError::NoStore(_)) => Err(occupied),
                    opened => opened,
                },
                created => created,
            },
            opened => opened,
        }
    }

    fn create_at(location: &Location<'_>) -> Result<Store, StoreError> {
        match location {
            Location::Folder(folder) => Ok(Store::over(Local::create(folder)?, Arc::default())),
            #[cfg(feature = "postgres")]
            Location::Postgres(target) => {
                Postgres::create(target).and_then(|()| Store::open_at(location))
            }
        }
    }

    fn open_at(location: &Location<'_>) -> Result<Store, StoreError> {
        let watchers = Arc::default();
        match location {
            Location::Folder(folder) => Ok(Store::over(Local::open(folder)?, watchers)),
            #[cfg(feature = "postgres")]
            Location::Postgres(target) => {
                Ok(Store::over(Postgres::open(target.clone(), Arc::clone(&watchers))?, watchers))
            }
        }
    }

    pub(super) fn over(backend: impl Backend + 'static, watchers: Arc<Watchers>) -> Store {
        Store(Arc::new(Shared {
            backend: Box::new(backend),
            cache: Cache::default(),
            watchers,
            changes: AtomicU64::default(),
            #[cfg(feature = "club")]
            keeping: Default::default(),
            turn: Mutex::default(),
            progress: Folded::default(),
            #[cfg(feature = "server")]
            given_seeds: Folded::default(),
        }))
    }

    /// What was found and dealt with on opening, such as a write that a crash tore. Log these.
    pub fn notices(&self) -> &[String] {
        self.0.backend.notices()
    }

    /// Stores whole games and records durably, with one sync, and says what became of each game.
    pub fn add(&self, logs: &[GameLog], records: &[Record]) -> Result<Vec<Added>, StoreError> {
        self.holding(logs, || until_not_overtaken(|| self.try_add(logs, records)))
    }

    pub(super) fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        basis: Basis<'_>,
    ) -> Result<Written, StoreError> {
        let written = self.0.backend.write(games, records, basis);
        self.0.changes.fetch_add(1, Ordering::SeqCst);
        if matches!(written, Ok(Written::Stored)) {
            games.iter().for_each(|growth| self.0.watchers.wake(growth.log.id()));
        }
        written
    }

    /// A counter that moves at every write, before that is acknowledged, or none where other
    /// processes can write. Read it before what is to be kept for as long as it stands still.
    #[cfg(feature = "server")]
    pub(crate) fn changes(&self) -> Option<u64> {
        (!self.is_shared()).then(|| self.0.changes.load(Ordering::SeqCst))
    }

    /// Runs `work` while nobody in this process reads or moves these games.
    fn holding<T>(&self, logs: &[GameLog], work: impl FnOnce() -> T) -> T {
        // Locking in the order of the ids keeps two batches from waiting for each other.
        let slots: BTreeMap<_, _> =
            logs.iter().map(|log| (log.id(), self.0.cache.slot(log.id()))).collect();
        let mut cached: Vec<_> = slots.values().map(|slot| lock(&slot.log)).collect();
        cached.iter_mut().for_each(|log| **log = None);
        work()
    }

    fn try_add(
        &self,
        logs: &[GameLog],
        records: &[Record],
    ) -> Result<Option<Vec<Added>>, StoreError> {
        let mut growths: Vec<Growth<'_>> = Vec::new();
        let mut places: BTreeMap<&str, usize> = BTreeMap::new();
        let mut outcomes = Vec::new();
        for log in logs {
            let outcome = match places.get(log.id()) {
                Some(&place) => {
                    let outcome = compare(Some(growths[place].log), log);
                    if outcome == Added::Extended {
                        growths[place].log = log;
                    }
                    outcome
                }
                None => {
                    let stored = match self.0.backend.load(log.id()) {
                        Err(StoreError::Erased(_)) => {
                            outcomes.push(Added::Erased);
                            continue;
                        }
                        stored => stored?,
                    };
                    let outcome = compare(stored.as_ref(), log);
                    if matches!(outcome, Added::New | Added::Extended) {
                        places.insert(log.id(), growths.len());
                        growths
                            .push(Growth { log, stored: stored.map(|stored| stored.revision()) });
                    }
                    outcome
                }
            };
            outcomes.push(outcome);
        }
        for Erasure { game, head, .. } in records.iter().filter_map(Erasure::of) {
            // A record alone must not hide a game whose bytes stay.
            match self.0.backend.load(&game) {
                Ok(None) if !places.contains_key(&*game) => {}
                Err(StoreError::Erased(_)) => {
                    // Two erasures that differ would be a finding in every later audit.
                    let kept = self.records_of(RecordKind::Erasure)?;
                    let mut kept = kept.iter().filter_map(Erasure::of);
                    if kept.any(|kept| kept.game == game && kept.head != head) {
                        return Err(StoreError::IdTaken(game));
                    }
                }
                Ok(_) => return Err(StoreError::IdTaken(game)),
                Err(error) => return Err(error),
            }
        }
        let written = self.write(&growths, records, Basis::default())?;
        Ok((written == Written::Stored).then_some(outcomes))
    }

    /// A game's whole log, secrets included.
    pub fn log(&self, id: &str) -> Result<GameLog, StoreError> {
        self.read(id, GameLog::clone)
    }

    pub(crate) fn read<T>(
        &self,
        id: &str,
        read: impl FnOnce(&GameLog) -> T,
    ) -> Result<T, StoreError> {
        let slot = self.0.cache.slot(id);
        let mut cached = lock(&slot.log);
        Ok(read(self.current(id, &mut cached)?))
    }

    /// Reads a game as this process last saw it, if it is in memory.
    #[cfg(feature = "club")]
    pub(crate) fn peek<T>(&self, id: &str, read: impl FnOnce(&GameLog) -> T) -> Option<T> {
        lock(&self.0.cache.slot(id).log).as_ref().map(read)
    }

    /// Whether other processes may be writing to the store too.
    pub(crate) fn is_shared(&self) -> bool {
        self.0.backend.is_shared()
    }

    /// The game with all that any process has acknowledged so far.
    pub(super) fn current<'a>(
        &self,
        id: &str,
        cached: &'a mut Option<GameLog>,
    ) -> Result<&'a mut GameLog, StoreError> {
        if cached.is_none() {
            *cached = self.0.backend.load(id)?;
        } else if let Some(known) = cached.take_if(|_| self.is_shared()) {
            *cached = self.0.backend.refresh(known)?;
        }
        cached.as_mut().ok_or_else(|| StoreError::NoSuchGame(id.to_owned()))
    }

    /// One page of games, in the filter's order. Pass the last id of a page to get the next.
    pub fn list(
        &self,
        filter: &Filter,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, StoreError> {
        let (mut page, mut playing) = (self.0.backend.list(filter, after, limit)?, BTreeMap::new());
        for game in &mut page {
            let Some(group) = game.group.clone() else { continue };
            if !playing.contains_key(&group) {
                playing.insert(group.clone(), self.withholds_group(&group)?);
            }
            if playing[&group] {
                game.withhold();
            }
        }
        Ok(page)
    }

    /// The records of every kind, oldest first. Tournaments' secrets are among them.
    pub fn records(&self) -> Result<Vec<Record>, StoreError> {
        self.0.backend.records(None)
    }

    /// The records of one kind, oldest first. The others are not read, and seals can be large.
    pub fn records_of(&self, kind: RecordKind) -> Result<Vec<Record>, StoreError> {
        self.0.backend.records(Some(kind))
    }

    #[cfg(feature = "club")]
    pub(crate) fn clocks_restarted(&self) -> Result<u64, StoreError> {
        self.0.backend.clocks_restarted()
    }

    #[cfg(feature = "club")]
    pub(crate) fn restart_clocks(&self, time: u64) -> Result<(), StoreError> {
        self.0.changes.fetch_add(1, Ordering::SeqCst);
        self.0.backend.restart_clocks(time)
    }

    /// Opening a large folder reads only its newest part. This checks the rest on a thread of its
    /// own, and [`Store::condition`] tells what it finds. A game is always checked when it is read.
    pub fn check_in_background(&self) {
        self.0.backend.check_in_background();
    }

    /// What has been found wrong since the store was opened, though it still takes writes.
    pub fn condition(&self) -> Condition {
        self.0.backend.condition()
    }

    /// Whether the store can take writes. After a failed write a folder cannot, until it is opened
    /// again. A database can as soon as it is reached again.
    pub fn health(&self) -> Result<(), StoreError> {
        self.0.backend.health()
    }

    /// Closes the store for every clone, and reports what a drop cannot. All that was acknowledged
    /// is durable without it.
    pub fn close(&self) -> Result<(), StoreError> {
        let closed = self.0.backend.close();
        self.0.cache.clear();
        self.0.watchers.wake_all();
        closed
    }
}

/// Repeats an attempt that gives none because another process came first. Some writer gains each
/// time, so only a database that silently drops writes reaches the limit.
pub(super) fn until_not_overtaken<T>(
    mut attempt: impl FnMut() -> Result<Option<T>, StoreError>,
) -> Result<T, StoreError> {
    (0..100).find_map(|_| attempt().transpose()).unwrap_or_else(|| Err(kept_overtaken()))
}

pub(super) fn kept_overtaken() -> StoreError {
    let source = io::Error::other("other writers kept coming first, and nothing was stored");
    StoreError::Io { place: "the store".into(), source }
}

fn compare(stored: Option<&GameLog>, offered: &GameLog) -> Added {
    match stored {
        None => Added::New,
        Some(stored) if stored.body().starts_with(offered.body()) => Added::Unchanged,
        Some(stored) if offered.body().starts_with(stored.body()) => Added::Extended,
        Some(_) => Added::IdTaken,
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // Nothing is lost if this fails: the next open recovers as after a crash.
        let _ = self.backend.close();
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}
