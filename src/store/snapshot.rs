use std::path::Path;

use super::StoreError;
use super::backend::Archive;
use super::local::{self, LocalArchive};
use crate::log::{Checked, GameLog, Record};

/// A store as it was at one moment. Reading it changes no byte, needs no right to write, and works
/// beside a writer. [`crate::verify::Source::store`] reads its games.
pub struct Snapshot(Box<dyn Archive>);

impl Snapshot {
    /// Reads the store's journal.
    pub fn open(location: impl AsRef<Path>) -> Result<Snapshot, StoreError> {
        Ok(Snapshot(Box::new(LocalArchive::open(location.as_ref(), false)?)))
    }

    /// Like [`Snapshot::open`], and each game is also compared with the store's second copy.
    pub fn open_for_audit(location: impl AsRef<Path>) -> Result<Snapshot, StoreError> {
        Ok(Snapshot(Box::new(LocalArchive::open(location.as_ref(), true)?)))
    }

    /// Whether this location is meant to be a store, even a damaged one.
    pub fn is_store(location: impl AsRef<Path>) -> bool {
        local::is_store(location.as_ref())
    }

    /// The number of games.
    pub fn game_count(&self) -> usize {
        self.0.len()
    }

    /// The commitments, seals and genomes, oldest first.
    pub fn records(&self) -> &[Record] {
        self.0.records()
    }

    pub(crate) fn id(&self, game: usize) -> &str {
        self.0.id(game)
    }

    /// A game as far as it is valid, and what else is wrong with how it is stored.
    pub(crate) fn check(&self, game: usize) -> Result<(Checked, Option<StoreError>), StoreError> {
        let checked = GameLog::check(self.0.body(game)?);
        let valid = checked.log.as_ref().filter(|_| checked.fault.is_none());
        let error = valid.and_then(|log| self.0.cross_check(game, log).err());
        Ok((checked, error))
    }

    pub(crate) fn damage(&self) -> &[String] {
        self.0.damage()
    }

    pub(crate) fn notices(&self) -> &[String] {
        self.0.notices()
    }
}
