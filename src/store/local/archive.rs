//! Reads a store's folder without changing it.

use std::path::Path;

use super::copy::SledCopy;
use super::folder;
use super::losses::Losses;
use super::reader::{Items, Reader};
use super::scan::Contents;
use crate::log::{Checked, GameLog, Hash, Record};
use crate::store::StoreError;
use crate::store::backend::{Archive, Compare};
use crate::store::fingerprint::fingerprint;
#[cfg(feature = "cli")]
use crate::store::kept::Kept;

pub(in crate::store) struct LocalArchive {
    reader: Reader,
    contents: Contents,
    records: Vec<Record>,
    copy: Option<SledCopy>,
    /// Its named games are numbered after those of the journal.
    losses: Losses,
    notices: Vec<String>,
}

impl LocalArchive {
    pub(in crate::store) fn open(
        folder: &Path,
        compare: Compare,
    ) -> Result<LocalArchive, StoreError> {
        folder::require_store(folder)?;
        let with_copy = compare == Compare::Always;
        // sled is copied before the journal is read, so that a writer can only make it lag.
        let copy =
            (with_copy && !folder::has_writer(folder)).then(|| SledCopy::open_private(folder));
        let beside_writer = folder::has_writer(folder);
        let copy =
            copy.filter(|_| !beside_writer).transpose().map_err(|source| StoreError::Io {
                place: format!("making a private copy of sled in {}", folder.display()),
                source,
            })?;
        let reader = Reader::open(folder)?;
        let mut contents = Contents::of(&reader)?;

        // After a crash the mark proves nothing, and only sled can show that the journal has lost its end.
        if compare == Compare::AfterCrash
            && !beside_writer
            && folder::read_mark(folder, folder::CLOSED) != Some(contents.end)
        {
            return LocalArchive::open(folder, Compare::Always);
        }

        let mut notices = Vec::new();
        if with_copy && copy.is_none() {
            notices.push(
                "another process is writing to the store, so its journal alone was read".into(),
            );
        }
        if contents.torn_bytes > 0 && !beside_writer {
            let bytes = contents.torn_bytes;
            notices.push(format!("the journal ends in {bytes} bytes of a write that a crash interrupted; they were not read"));
        }
        let compared = copy.and_then(|copy| {
            let compared = copy.and_then(|copy| Ok((Losses::against(&copy, &contents)?, copy)));
            compared.map_err(|damage| contents.damage.push(damage)).ok()
        });
        let (losses, copy) = compared.unzip();
        let losses = losses.unwrap_or_else(|| Losses::of_journal_alone(&contents));
        contents.damage.extend(losses.describe());
        contents.games.retain(|tip| !tip.is_erased);
        let records = contents.read_records(&reader)?;
        Ok(LocalArchive { reader, contents, records, copy, losses, notices })
    }

    fn items(&self, game: usize) -> Result<Items, StoreError> {
        let lost = || StoreError::Damaged("sled holds this game, and the journal lacks it".into());
        self.reader.items_after(0, self.contents.games.get(game).ok_or_else(lost)?.offset)
    }

    /// Checks whatever else the store keeps about this game against its valid log.
    fn cross_check(&self, game: usize, log: &GameLog) -> Result<(), StoreError> {
        let tip = &self.contents.games[game];
        if (&*tip.id, u64::from(tip.items)) != (log.id(), log.revision() + 1) {
            return Err(StoreError::Damaged(
                "the journal files this game under another id or length".into(),
            ));
        }
        if self.losses.has_gap(tip.number) {
            return Err(StoreError::Damaged("the journal has lost a part of this game".into()));
        }
        let Some(copy) = &self.copy else { return Ok(()) };
        match copy.row(log.id()).map_err(StoreError::Damaged)? {
            Some(row) if row.summary.revision > log.revision() => {
                Err(StoreError::Damaged("the journal has less of this game than sled has".into()))
            }
            Some(row) if !copy.agrees(log, &row).map_err(StoreError::Damaged)? => {
                Err(StoreError::Damaged("sled and the journal disagree on this game".into()))
            }
            _ => Ok(()),
        }
    }
}

impl Archive for LocalArchive {
    fn len(&self) -> usize {
        self.contents.games.len() + self.losses.named.len()
    }

    fn id(&self, game: usize) -> &str {
        match self.contents.games.get(game) {
            Some(tip) => &tip.id,
            None => &self.losses.named[game - self.contents.games.len()],
        }
    }

    fn body(&self, game: usize) -> Result<Vec<u8>, StoreError> {
        Ok(self.items(game)?.bytes)
    }

    fn check(&self, game: usize) -> Result<(Checked, Option<StoreError>), StoreError> {
        let Items { bytes, created } = self.items(game)?;
        let mut checked = GameLog::check(bytes);
        checked.log.iter_mut().for_each(|log| log.created = created);
        let valid = checked.log.as_ref().filter(|_| checked.fault.is_none());
        let error = valid.and_then(|log| self.cross_check(game, log).err());
        Ok((checked, error))
    }

    fn fingerprint(&self, game: usize) -> Result<(Vec<u8>, Hash), StoreError> {
        let Items { bytes, created } = self.items(game)?;
        let tip = &self.contents.games[game];
        let copy = self.copy.as_ref().map(|copy| copy.bytes_of(&tip.id));
        let copy = copy.transpose().map_err(StoreError::Damaged)?;
        let has_gap = self.losses.has_gap(tip.number);
        Ok((bytes, fingerprint(&(&tip.id, tip.items, created, has_gap, copy))))
    }

    fn records(&self) -> &[Record] {
        &self.records
    }

    #[cfg(feature = "cli")]
    fn kept(&self, name: &str) -> Result<Kept, StoreError> {
        let folder = self.reader.path.parent().expect("the journal is in a folder");
        match folder::read_kept(folder, name) {
            Ok(text) => Ok(text.map_or(Kept::Nothing, Kept::Text)),
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => Ok(Kept::Hidden),
            Err(error) => Err(StoreError::at(&folder.join(name))(error)),
        }
    }

    fn damage(&self) -> &[String] {
        &self.contents.damage
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }
}
