//! Reads a store's folder without changing it.

use std::collections::HashSet;
use std::path::Path;

use super::copy::{CopyResult, SledCopy};
use super::folder;
use super::index::{Index, Reader};
use crate::log::{Checked, GameLog, Record};
use crate::store::StoreError;
use crate::store::backend::{Archive, Compare};

pub(in crate::store) struct LocalArchive {
    reader: Reader,
    index: Index,
    copy: Option<SledCopy>,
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
        let mut index = reader.index(folder)?;

        // After a crash the mark proves nothing, and only sled can show that the journal has lost its end.
        if compare == Compare::AfterCrash
            && !beside_writer
            && folder::read_mark(folder) != Some(index.end)
        {
            return LocalArchive::open(folder, Compare::Always);
        }

        let mut notices = Vec::new();
        if with_copy && copy.is_none() {
            notices.push(
                "another process is writing to the store, so its journal alone was read".into(),
            );
        }
        if index.torn_bytes > 0 && !beside_writer {
            let bytes = index.torn_bytes;
            notices.push(format!("the journal ends in {bytes} bytes of a write that a crash interrupted; they were not read"));
        }
        let copy = copy.and_then(|copy| {
            let sound = copy.and_then(|copy| check_nothing_extra(&copy, &index).map(|()| copy));
            sound.map_err(|damage| index.damage.push(damage)).ok()
        });
        Ok(LocalArchive { reader, index, copy, notices })
    }

    /// Checks whatever else the store keeps about this game against its valid log.
    fn cross_check(&self, game: usize, log: &GameLog) -> Result<(), StoreError> {
        let (_, tip) = &self.index.games[game];
        if (&*tip.id, u64::from(tip.items)) != (log.id(), log.revision() + 1) {
            return Err(StoreError::Damaged(
                "the journal files this game under another id or length".into(),
            ));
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

/// sled only follows the journal, so whatever it alone holds is lost from the journal, or forged.
fn check_nothing_extra(copy: &SledCopy, index: &Index) -> CopyResult<()> {
    let ids: HashSet<&str> = index.games.iter().map(|(_, tip)| &*tip.id).collect();
    for found in copy.rows("") {
        let (id, _) = found?;
        if !ids.contains(&*id) {
            return Err(format!("sled holds the game {id:?}, which the journal lacks"));
        }
    }
    if copy.records()?.iter().any(|(&place, record)| index.records.get(place) != Some(record)) {
        return Err("sled holds a record that the journal lacks".into());
    }
    Ok(())
}

impl Archive for LocalArchive {
    fn len(&self) -> usize {
        self.index.games.len()
    }

    fn id(&self, game: usize) -> &str {
        &self.index.games[game].1.id
    }

    fn body(&self, game: usize) -> Result<Vec<u8>, StoreError> {
        self.reader.body(self.index.games[game].1.offset)
    }

    fn check(&self, game: usize) -> Result<(Checked, Option<StoreError>), StoreError> {
        let checked = GameLog::check(self.body(game)?);
        let valid = checked.log.as_ref().filter(|_| checked.fault.is_none());
        let error = valid.and_then(|log| self.cross_check(game, log).err());
        Ok((checked, error))
    }

    fn records(&self) -> &[Record] {
        &self.index.records
    }

    fn damage(&self) -> &[String] {
        &self.index.damage
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }
}
