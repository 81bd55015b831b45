//! What opening for writing does first. With an index that fits the journal, it reads what came
//! after that. Without one, it checks the whole journal, brings sled level with it, and makes one.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::Path;

use super::copy::{Level, SledCopy, sled_failed};
use super::folder::{self, JOURNAL, TORN};
use super::index::Index;
use super::reader::Reader;
use super::rows::{self, Row, Rows};
use super::scan::{Contents, Scan, Tip};
use crate::log::{Erasure, RecordKind};
use crate::store::{StoreError, files};

pub(super) struct Recovered {
    pub(super) reader: Reader,
    pub(super) index: Index,
    /// The number of the next game.
    pub(super) games: u32,
    /// sled, if it was opened.
    pub(super) copy: Option<SledCopy>,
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
    let (reader, mut notices) = (Reader::open(folder)?, Vec::new());
    let (index, contents, copy) = match resume(folder, &reader) {
        Some((index, tail)) => (index, tail, None),
        None => {
            let (contents, copy) = check_all(folder, &reader, &mut notices)?;
            let index = Index::empty(folder)?;
            rows::absorb(&index, &reader, &contents)?;
            index.commit()?;
            (index, contents, copy)
        }
    };
    if !SledCopy::is_possible(folder) {
        notices.push("this disk refuses the syncs that sled needs, so the journal is the only copy; back it up often".into());
    }
    let path = folder.join(JOURNAL);
    // Windows cannot shorten a file that is open for appending alone.
    let mut file = File::options().write(true).open(&path).map_err(StoreError::at(&path))?;
    if contents.torn_bytes > 0 {
        let torn = reader.read(contents.end.offset, contents.torn_bytes as usize)?;
        let (name, _) = folder::free_name(folder, TORN);
        folder::replace_file(folder, &name, &torn)?;
        let cut = file.set_len(contents.end.offset).and_then(|()| files::sync_all(&file));
        cut.map_err(StoreError::at(&path))?;
        notices.push(format!("a crash interrupted the last write, which was never acknowledged; its {} bytes are in {name}", torn.len()));
    }
    file.seek(SeekFrom::End(0)).map_err(StoreError::at(&path))?;
    Ok(Recovered { reader, index, games: contents.next_game, copy, file, notices })
}

/// The index, brought level with the journal, and what that took. None if anything is amiss: the
/// full check then finds out what.
fn resume(folder: &Path, reader: &Reader) -> Option<(Index, Contents)> {
    let index = Index::open(folder)?;
    reader.has(&index.end()).ok()?.then_some(())?;
    let mut scan = Scan::after(index.end(), index.game_count().ok()?);
    scan.read_on(reader).and_then(|()| scan.contents.require_sound()).ok()?;
    if scan.contents.end != index.end() {
        rows::absorb(&index, reader, &scan.contents).ok()?;
    }
    // An erasure keeps every offset and most frames, so an index from before it can seem to fit.
    for part in rows::records(&index.view(), Some(RecordKind::Erasure)).ok()? {
        let erasure = Erasure::of(&reader.record(part.offset, part.hash).ok()?)?;
        index.row(&erasure.game).ok()?.is_none().then_some(())?;
    }
    Some((index, scan.contents))
}

/// Checks every frame, and that sled has nothing which the journal lacks. It leaves sled level.
pub(super) fn check_all(
    folder: &Path,
    reader: &Reader,
    notices: &mut Vec<String>,
) -> Result<(Contents, Option<SledCopy>), StoreError> {
    let contents = Contents::of(reader)?;
    // sled is not touched before this: opening it can destroy what a repair would need.
    contents.require_sound()?;
    if !SledCopy::is_possible(folder) {
        return Ok((contents, None));
    }
    let mut levelled = level(folder, reader, &contents);
    if let Err(Failure::Copy(cause)) = &levelled {
        notices.push(SledCopy::set_aside(folder, cause)?);
        levelled = level(folder, reader, &contents);
    }
    match levelled {
        Ok(copy) => Ok((contents, Some(copy))),
        Err(Failure::Copy(cause)) => Err(sled_failed(folder)(cause)),
        Err(Failure::Store(error)) => Err(error),
    }
}

fn level(folder: &Path, reader: &Reader, contents: &Contents) -> Result<SledCopy, Failure> {
    let damaged = |cause: String| Failure::Store(StoreError::Damaged(cause));
    let load = |tip: &Tip| reader.game(&tip.id, tip.offset).map_err(Failure::Store);
    let copy = SledCopy::open(folder)?;
    let mut lagging: HashMap<&str, &Tip> =
        contents.kept_games().map(|tip| (&*tip.id, tip)).collect();
    for found in copy.rows("") {
        let (id, row) = found?;
        let &tip = lagging.get(&*id).ok_or_else(|| {
            damaged(format!("sled holds the game {id:?}, which the journal lacks"))
        })?;
        if row.number != tip.number {
            return Err(Failure::Copy(format!("sled has another number for the game {id:?}")));
        }
        if (row.offset, row.summary.head()) == (tip.offset, tip.head) {
            lagging.remove(&*id);
        } else if load(tip)?.head_at(row.summary.revision) != Some(row.summary.head()) {
            return Err(damaged(format!(
                "sled has entries of the game {id:?} that the journal lacks"
            )));
        }
    }
    if !copy.has_only(&contents.records)? {
        return Err(damaged("sled holds a record that the journal lacks".into()));
    }

    for tip in contents.kept_games().filter(|tip| lagging.contains_key(&*tip.id)) {
        let log = load(tip)?;
        copy.put_game(&tip.id, &Row::of(&log, tip.number, tip.offset).for_copy(), 0, log.body())?;
    }
    let copied = copy.record_hashes()?;
    for (place, part) in contents.records.iter().enumerate() {
        if !copied.contains_key(&place) {
            copy.put_record(
                place,
                &reader.record(part.offset, part.hash).map_err(Failure::Store)?,
            )?;
        }
    }
    copy.set_level(folder, Level { offset: contents.end.offset, closed: false })?;
    Ok(copy)
}
