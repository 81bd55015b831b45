//! Keeps sled level with the journal, which it reads as any follower would.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::background::Shared;
use super::copy::{Level, SledCopy, sled_failed};
use super::frame::{self, Position};
use super::reader::no_part;
use super::rows::{Row, Rows};
use crate::log::Hash;
use crate::store::{StoreError, lock};

/// How much of the journal is copied between two syncs of sled.
const STRETCH_BYTES: u64 = 32 << 20;

/// Locked while it copies. sled is opened at the first need, since that takes longer the more it holds.
pub(super) struct Copier(Mutex<Option<Arc<SledCopy>>>);

/// What a stretch of checked frames has added.
struct Stretch {
    end: u64,
    /// Each game as it is now, and the offset of its last part before the stretch, or 0.
    games: Vec<(Row, u64)>,
    /// Each record's place, offset and hash.
    records: Vec<(u32, u64, Hash)>,
}

impl Copier {
    pub(super) fn new(copy: Option<SledCopy>) -> Copier {
        Copier(Mutex::new(copy.map(Arc::new)))
    }

    /// Copies all that the journal has now, unless the store is closed meanwhile. It gives none on a disk
    /// that sled cannot use.
    pub(super) fn follow(&self, shared: &Shared) -> Result<Option<Arc<SledCopy>>, StoreError> {
        self.copy(shared, false)
    }

    /// Copies the rest of a journal that takes no more writes.
    pub(super) fn finish(&self, shared: &Shared) -> Result<(), StoreError> {
        self.copy(shared, true).map(drop)
    }

    fn copy(&self, shared: &Shared, closed: bool) -> Result<Option<Arc<SledCopy>>, StoreError> {
        let (folder, failed) = (&shared.folder, sled_failed(&shared.folder));
        let mut opened = lock(&self.0);
        let copy = match &*opened {
            Some(copy) => copy.clone(),
            None if !SledCopy::is_possible(folder) => return Ok(None),
            None => opened.insert(Arc::new(open(shared)?)).clone(),
        };
        let (level, end) = (copy.level(), shared.index.end().offset);
        let mut offset = level.map_or(Position::START.offset, |level| level.offset);
        if offset > end {
            return Err(StoreError::Damaged(
                "sled has followed frames that the journal lacks".into(),
            ));
        }
        if level.is_some_and(|level| level.closed) && !closed {
            copy.set_level(folder, Level { offset, closed }).map_err(&failed)?;
        }
        while offset < end && (closed || shared.is_running()) {
            let stretch = Stretch::read(shared, offset)?;
            // So that sled never has more than the next opening requires of the journal.
            shared.mark()?;
            for (row, before) in &stretch.games {
                copy_game(shared, &copy, row, *before, stretch.end)?;
            }
            for &(place, offset, hash) in &stretch.records {
                let record = shared.reader.record(offset, hash)?;
                copy.put_record(place as usize, &record).map_err(&failed)?;
            }
            offset = stretch.end;
            copy.set_level(folder, Level { offset, closed: false }).map_err(&failed)?;
        }
        if closed {
            copy.set_level(folder, Level { offset, closed }).map_err(&failed)?;
        }
        Ok(Some(copy))
    }
}

fn open(shared: &Shared) -> Result<SledCopy, StoreError> {
    SledCopy::open(&shared.folder).or_else(|cause| {
        shared.report(SledCopy::set_aside(&shared.folder, &cause)?);
        SledCopy::open(&shared.folder).map_err(sled_failed(&shared.folder))
    })
}

impl Stretch {
    fn read(shared: &Shared, start: u64) -> Result<Stretch, StoreError> {
        let view = shared.index.view();
        let mut frames = shared.reader.frames(start, view.end().offset);
        let (mut games, mut records) = (BTreeMap::new(), Vec::new());
        while frames.offset - start < STRETCH_BYTES
            && let Some(frame) = frames.next()?
        {
            for (offset, part) in frame.parts() {
                let (head, data) = part.ok_or_else(|| no_part(offset))?;
                if head.has_items() {
                    games.entry(head.game).or_insert(head.previous);
                } else if head.kind == frame::RECORD {
                    let hash = Hash::of(data);
                    let place = view.record_place(hash)?.ok_or_else(|| view.unsound())?;
                    records.push((place, offset, hash));
                }
            }
        }
        let row = |(number, before)| Ok((view.known_row(&view.id(number)?)?, before));
        let games = games.into_iter().map(row).collect::<Result<_, StoreError>>()?;
        Ok(Stretch { end: frames.offset, games, records })
    }
}

/// Damage must not spread to sled. So it gets parts from the checked stretch, where they continue
/// what it has, and otherwise the whole game after a check of every entry.
fn copy_game(
    shared: &Shared,
    copy: &SledCopy,
    row: &Row,
    before: u64,
    checked_until: u64,
) -> Result<(), StoreError> {
    let (reader, failed) = (&shared.reader, sled_failed(&shared.folder));
    let (id, new) = (&row.summary.id, row.for_copy());
    let old = copy.row(id).map_err(&failed)?;
    let continues = match &old {
        Some(old) if *old == new => return Ok(()),
        Some(old) => {
            (old.number, old.offset) == (row.number, before)
                && reader.items(before)?.1.bytes.ends_with(&old.summary.head().0)
        }
        None => before == 0,
    };
    if continues && row.offset < checked_until {
        let (kept, items) = (
            old.map_or(0, |old| old.summary.revision + 1),
            reader.items_after(before, row.offset)?,
        );
        return copy.put_game(id, &new, kept, &items.bytes).map_err(failed);
    }
    let log = row.load(reader)?;
    if old.is_some_and(|old| log.head_at(old.summary.revision) != Some(old.summary.head())) {
        let damage = format!("sled has entries of the game {id:?} that the journal lacks");
        return Err(StoreError::Damaged(damage));
    }
    copy.put_game(id, &new, 0, log.body()).map_err(failed)
}
