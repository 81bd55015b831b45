use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;

use super::StoreError;
use super::backend::{Archive, Compare};
use super::folded::RecordFold;
use super::local::{self, LocalArchive};
use super::location::{Location, is_url};
use super::progress::{Progress, is_playing};
use crate::log::items::take_item;
use crate::log::{Checked, GameLog, Hash, Record, wire};

/// A store as it was at one moment. Reading it changes no byte, needs no right to write, and works
/// beside a writer. [`crate::verify::Source::store`] reads its games.
///
/// A database has one copy of each game, so the three ways to open it do the same.
pub struct Snapshot {
    archive: Box<dyn Archive>,
    /// The duplicate groups that have a game which is not known to be over.
    open_groups: OnceLock<Option<HashSet<String>>>,
}

impl Snapshot {
    /// Reads the store's journal. If the store was not closed cleanly, its second copy is compared too.
    pub fn open(location: impl AsRef<Path>) -> Result<Snapshot, StoreError> {
        Snapshot::read(location.as_ref(), Compare::AfterCrash)
    }

    /// Like [`Snapshot::open`], but the second copy is never looked at.
    pub fn open_journal_only(location: impl AsRef<Path>) -> Result<Snapshot, StoreError> {
        Snapshot::read(location.as_ref(), Compare::Never)
    }

    /// Like [`Snapshot::open`], but each game is always compared with the store's second copy.
    pub fn open_for_audit(location: impl AsRef<Path>) -> Result<Snapshot, StoreError> {
        Snapshot::read(location.as_ref(), Compare::Always)
    }

    fn read(location: &Path, compare: Compare) -> Result<Snapshot, StoreError> {
        let archive: Box<dyn Archive> = match Location::of(location)? {
            Location::Folder(folder) => Box::new(LocalArchive::open(folder, compare)?),
            #[cfg(feature = "postgres")]
            Location::Postgres(url) => Box::new(super::postgres::PostgresArchive::open(&url)?),
        };
        Ok(Snapshot { archive, open_groups: OnceLock::new() })
    }

    /// Whether this location is meant to be a store, even a damaged one. Any URL is.
    pub fn is_store(location: impl AsRef<Path>) -> bool {
        is_url(&location) || local::is_store(location.as_ref())
    }

    /// The number of games.
    pub fn game_count(&self) -> usize {
        self.archive.len()
    }

    /// The records of every kind, oldest first. Tournaments' secrets are among them.
    pub fn records(&self) -> &[Record] {
        self.archive.records()
    }

    pub(crate) fn id(&self, game: usize) -> &str {
        self.archive.id(game)
    }

    /// A game as far as it is valid, and what else is wrong with how it is stored.
    pub(crate) fn check(&self, game: usize) -> Result<(Checked, Option<StoreError>), StoreError> {
        self.archive.check(game)
    }

    /// A game's unchecked bytes, and a hash of all else that [`Snapshot::check`] reads for it.
    pub(crate) fn fingerprint(&self, game: usize) -> Result<(Vec<u8>, Hash), StoreError> {
        self.archive.fingerprint(game)
    }

    /// Whether other tables may still be playing this game's cards.
    pub(crate) fn withholds(&self, log: &GameLog) -> bool {
        let is_open = |group| {
            self.open_groups
                .get_or_init(|| self.find_open_groups())
                .as_ref()
                .is_none_or(|open| open.contains(group))
        };
        log.header().group().is_some_and(is_open)
    }

    /// None if damage leaves that in doubt.
    fn find_open_groups(&self) -> Option<HashSet<String>> {
        let (mut open, mut progress) = (HashSet::new(), Progress::default());
        for record in self.records().iter().filter(|record| record.kind() == Progress::KIND) {
            progress.take(std::slice::from_ref(record));
        }
        for game in 0..self.game_count() {
            let body = self.archive.body(game).ok()?;
            if let Some(group) = wire::decode_header(take_item(&mut &body[..]).ok()?.0).ok()?.group
                && is_playing(&GameLog::check(body).log?, progress.may_resume(&group))
            {
                open.insert(group);
            }
        }
        Some(open)
    }

    /// What [`super::Store::keep`] has under a name.
    #[cfg(feature = "cli")]
    pub(crate) fn kept(&self, name: &str) -> Result<super::kept::Kept, StoreError> {
        self.archive.kept(name)
    }

    pub(crate) fn damage(&self) -> &[String] {
        self.archive.damage()
    }

    /// What was found on opening, such as that a connection is not encrypted. Log these.
    pub fn notices(&self) -> &[String] {
        self.archive.notices()
    }
}
