//! What opening for writing does first: check the journal, then bring sled level with it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;

use super::copy::{self, IndexRow, Level, SledCopy};
use super::folder::{self, JOURNAL, SLED};
use super::index::{Index, Reader, Tip};
use crate::log::GameLog;
use crate::store::StoreError;
use crate::store::summary::StoredSummary;

pub(super) struct Recovered {
    pub(super) reader: Reader,
    pub(super) index: Index,
    pub(super) copy: SledCopy,
    pub(super) file: File,
    pub(super) notices: Vec<String>,
}

enum Failure {
    /// sled is broken, and can be rebuilt.
    Copy(String),
    Store(StoreError),
}

impl From<String> for Failure {
    fn from(cause: String) -> Failure {
        Failure::Copy(cause)
    }
}

pub(super) fn recover(folder: &Path) -> Result<Recovered, StoreError> {
    let reader = Reader::open(folder)?;
    let index = reader.index(folder)?;
    // sled is not touched before this: opening it can destroy what a repair would need.
    if let Some(damage) = index.damage.first() {
        return Err(StoreError::Damaged(damage.clone()));
    }
    let mut notices = Vec::new();
    let mut levelled = level(folder, &reader, &index);
    if let Err(Failure::Copy(cause)) = &levelled {
        if cause == copy::LOCKED {
            return Err(StoreError::Locked(folder.display().to_string()));
        }
        let (name, aside) = folder::free_name(folder, "sled-replaced");
        fs::rename(folder.join(SLED), &aside).map_err(StoreError::at(&aside))?;
        notices.push(format!(
            "{cause}; it was rebuilt from the journal, and the old files are in {name}"
        ));
        levelled = level(folder, &reader, &index);
    }
    let copy = levelled.map_err(|failure| match failure {
        Failure::Copy(cause) => StoreError::at(&folder.join(SLED))(std::io::Error::other(cause)),
        Failure::Store(error) => error,
    })?;

    let path = folder.join(JOURNAL);
    let file = File::options().append(true).open(&path).map_err(StoreError::at(&path))?;
    if index.torn_bytes > 0 {
        let mut torn = vec![0; index.torn_bytes as usize];
        reader.read_at(index.end.offset, &mut torn)?;
        let (name, _) = folder::free_name(folder, "torn");
        folder::replace_file(folder, &name, &torn)?;
        let cut = File::options()
            .write(true)
            .open(&path)
            .and_then(|file| file.set_len(index.end.offset).and_then(|()| file.sync_all()));
        cut.map_err(StoreError::at(&path))?;
        notices.push(format!("a crash interrupted the last write, which was never acknowledged; its {} bytes are in {name}", torn.len()));
    }
    Ok(Recovered { reader, index, copy, file, notices })
}

fn level(folder: &Path, reader: &Reader, index: &Index) -> Result<SledCopy, Failure> {
    let damaged = |cause: String| Failure::Store(StoreError::Damaged(cause));
    let copy = SledCopy::open(folder)?;
    let mut lagging: HashMap<&str, (u32, &Tip)> =
        index.games.iter().map(|(number, tip)| (&*tip.id, (*number, tip))).collect();
    for found in copy.rows("") {
        let (id, row) = found?;
        let &(number, tip) = lagging.get(&*id).ok_or_else(|| {
            damaged(format!("sled holds the game {id:?}, which the journal lacks"))
        })?;
        if row.number != number {
            return Err(Failure::Copy(format!("sled has another number for the game {id:?}")));
        }
        if (row.offset, row.summary.head()) == (tip.offset, tip.head) {
            lagging.remove(&*id);
        } else if load(reader, &id, tip.offset)
            .map_err(Failure::Store)?
            .head_at(row.summary.revision)
            != Some(row.summary.head())
        {
            return Err(damaged(format!(
                "sled has entries of the game {id:?} that the journal lacks"
            )));
        }
    }
    let records = copy.records()?;
    if records.iter().any(|(&place, record)| index.records.get(place) != Some(record)) {
        return Err(damaged("sled holds a record that the journal lacks".into()));
    }

    for (number, tip) in index.games.iter().filter(|(_, tip)| lagging.contains_key(&*tip.id)) {
        let log = load(reader, &tip.id, tip.offset).map_err(Failure::Store)?;
        copy.put_game(
            &log,
            &IndexRow { number: *number, offset: tip.offset, summary: StoredSummary::of(&log) },
            0,
        )?;
    }
    for (place, record) in
        index.records.iter().enumerate().filter(|(place, _)| !records.contains_key(place))
    {
        copy.put_record(place, record)?;
    }
    copy.set_level(folder, Level { offset: index.end.offset, closed: false })?;
    Ok(copy)
}

/// A game from the journal, checked in every entry.
pub(super) fn load(reader: &Reader, id: &str, offset: u64) -> Result<GameLog, StoreError> {
    let log = GameLog::check(reader.body(offset)?)
        .into_result()
        .map_err(|fault| StoreError::stored(format!("the game {id:?}"), fault))?;
    if log.id() == id {
        Ok(log)
    } else {
        Err(StoreError::Damaged(format!("the journal files another game under {id:?}")))
    }
}
