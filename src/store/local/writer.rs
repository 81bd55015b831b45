//! The one writer of a store's folder.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use super::background::{Background, Shared};
use super::folder::{self, CLOSED, JOURNAL, OPEN};
use super::frame::{self, PREAMBLE, PartHead};
use super::journal::{Disk, Journal, Part};
use super::listing;
use super::recovery::{Recovered, recover};
use super::rows::{self, Row, Rows};
use super::runs::Outlines;
use super::scan::RecordPart;
use crate::log::items::put_prefixed;
use crate::log::{Erasure, GameLog, Hash, Record, RecordKind};
use crate::store::backend::{Backend, Basis, Growing, Growth, NewRecords, Place, Run, Written};
use crate::store::progress::lists_playing;
use crate::store::{Condition, Filter, StoreError, Summary};

/// A writer that finds the index's file this far behind the journal brings it level itself. That
/// bounds what must be read again after a kill.
const MOST_UNINDEXED_BYTES: u64 = 8 << 20;

pub(in crate::store) struct Local {
    folder: PathBuf,
    notices: Vec<String>,
    /// None once closed. Closing waits for the calls under way.
    open: RwLock<Option<Open>>,
}

struct Open {
    journal: Journal,
    background: Background,
    shared: Arc<Shared>,
    outlines: Outlines,
    /// Held across a write of records, so that their order is the journal's. It is shared by writes that
    /// no record may overtake: those that were planned from the records, and new games, whose id an
    /// erasure could take.
    records: RwLock<()>,
    _lock: File,
}

impl Local {
    pub(in crate::store) fn create(folder: &Path) -> Result<Local, StoreError> {
        let check_vacant = || match folder::is_vacant(folder).map_err(StoreError::at(folder))? {
            true => Ok(()),
            false => Err(StoreError::Occupied(folder.display().to_string())),
        };
        folder::create_folder(folder).map_err(StoreError::at(folder))?;
        check_vacant()?;
        let lock = folder::lock_for_writing(folder)?;
        // Another process may have come first.
        check_vacant()?;
        folder::replace_file(folder, JOURNAL, &PREAMBLE)?;
        Local::start(folder, lock, |file| Box::new(file))
    }

    pub(in crate::store) fn open(folder: &Path) -> Result<Local, StoreError> {
        Local::open_on(folder, |file| Box::new(file))
    }

    pub(super) fn open_on(
        folder: &Path,
        disk: impl FnOnce(File) -> Box<dyn Disk>,
    ) -> Result<Local, StoreError> {
        folder::require_store(folder)?;
        Local::start(folder, folder::lock_for_writing(folder)?, disk)
    }

    fn start(
        folder: &Path,
        lock: File,
        disk: impl FnOnce(File) -> Box<dyn Disk>,
    ) -> Result<Local, StoreError> {
        let Recovered { reader, index, games, copy, file, notices } = recover(folder)?;
        folder::write_mark(folder, OPEN, &index.end())?;
        let shared = Arc::new(Shared::new(folder, reader, index, copy));
        let open = Open {
            journal: Journal::new(disk(file), shared.index.clone(), games),
            background: Background::start(&shared)?,
            shared,
            outlines: Outlines::default(),
            records: RwLock::default(),
            _lock: lock,
        };
        Ok(Local { folder: folder.to_owned(), notices, open: RwLock::new(Some(open)) })
    }

    /// Damage that the work meets is also kept for [`Backend::condition`].
    fn with<T>(&self, work: impl FnOnce(&Open) -> Result<T, StoreError>) -> Result<T, StoreError> {
        let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
        let closed = || StoreError::at(&self.folder)(io::Error::other("the store is closed"));
        let open = open.as_ref().ok_or_else(closed)?;
        work(open).inspect_err(|error| {
            if let StoreError::Damaged(damage) = error {
                open.shared.report(damage.clone());
            }
        })
    }

    fn journal_failed(&self) -> impl FnOnce(io::Error) -> StoreError {
        |error| StoreError::at(&self.folder.join(JOURNAL))(error)
    }
}

/// A game that is about to be written.
struct Planned {
    old: Option<Row>,
    created: Option<u64>,
    summary: Summary,
}

impl Planned {
    /// None if the store does not hold what the growth builds on.
    fn of(growth: &Growth<'_>, rows: &impl Rows) -> Result<Option<Planned>, StoreError> {
        let (log, old) = (growth.log, rows.row(growth.log.id())?);
        if growth.stored != old.as_ref().map(|old| old.summary.revision)
            || (old.is_none() && rows.is_erased(log.id())?)
        {
            return Ok(None);
        }
        // A longer copy from elsewhere does not change when this store first had the game.
        let created = old.as_ref().map_or(log.created, |old| old.created);
        let summary = if created == log.created {
            Summary::of(log)
        } else {
            let mut log = log.clone();
            log.created = created;
            Summary::of(&log)
        };
        Ok(Some(Planned { old, created, summary }))
    }

    fn part<'a>(&self, growth: &'a Growth<'_>) -> Part<'a> {
        let (log, first) = (growth.log, growth.stored_items() as u32);
        let (game, previous) = self.old.as_ref().map_or((0, 0), |old| (old.number, old.offset));
        let (mut kind, mut prefix) = (frame::ITEMS, Vec::new());
        if first == 0 {
            put_prefixed(&mut prefix, log.id().as_bytes());
            if let Some(time) = self.created {
                kind = frame::DATED_ITEMS;
                prefix.extend(time.to_le_bytes());
            }
        }
        let count = log.revision() as u32 + 1 - first;
        let head = PartHead { kind, game, first, count, previous, length: 0 };
        Part { head, prefix, bytes: growth.new_items() }
    }
}

impl Open {
    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        basis: Basis<'_>,
    ) -> Result<Written, StoreError> {
        let index = &*self.shared.index;
        let is_creating = games.iter().any(|growth| growth.stored.is_none());
        // A step does not hold its new games, so it must keep out all others who create.
        let is_alone = !records.is_empty() || (is_creating && basis.records.is_some());
        let _alone = is_alone.then(|| self.records.write());
        let _beside_others =
            (!is_alone && (is_creating || basis.records.is_some())).then(|| self.records.read());
        let is_counted = is_alone || basis.records.is_some();
        let stored_records = if is_counted { index.record_count()? } else { 0 };
        if basis.records.is_some_and(|known| known != stored_records as usize) {
            return Ok(Written::Overtaken);
        }

        let planned = games.iter().map(|growth| Planned::of(growth, index));
        let Some(planned) = planned.collect::<Result<Option<Vec<_>>, _>>()? else {
            return Ok(Written::Overtaken);
        };
        let mut parts: Vec<_> =
            planned.iter().zip(games).map(|(planned, growth)| planned.part(growth)).collect();
        let mut new_records: Vec<(RecordKind, Hash, Option<Erasure>)> = Vec::new();
        for record in records {
            let (prefix, erasure) = (record.encode(), Erasure::of(record));
            let hash = Hash::of(&prefix);
            let hides_game = match &erasure {
                Some(erasure) => index.row(&erasure.game)?.is_some(),
                None => false,
            };
            if hides_game {
                return Ok(Written::Overtaken);
            }
            if index.record_place(hash)?.is_none() && new_records.iter().all(|new| new.1 != hash) {
                new_records.push((record.kind(), hash, erasure));
                let head = PartHead { kind: frame::RECORD, ..PartHead::default() };
                parts.push(Part { head, prefix, bytes: &[] });
            }
        }
        if parts.is_empty() {
            return Ok(Written::Stored);
        }
        let new_games = games.iter().filter(|growth| growth.stored.is_none());
        let seeds = Vec::from_iter(new_games.filter_map(|growth| rows::seed(growth.log)));
        let appended = self.journal.append(&parts, |placed, changes| {
            let (of_games, of_records) = placed.split_at(games.len());
            for (game, &(offset, number)) in planned.into_iter().zip(of_games) {
                let row = Row { number, offset, created: game.created, summary: game.summary };
                rows::put_game(changes, game.old.as_ref(), &row);
            }
            changes.extend(seeds);
            let new_records = new_records.into_iter().zip(of_records).zip(stored_records..);
            for (((kind, hash, erasure), &(offset, _)), place) in new_records {
                rows::put_record(changes, place, &RecordPart { kind, offset, hash });
                changes.extend(erasure.map(|erasure| rows::erased(&erasure.game)));
            }
        });
        if index.uncommitted_bytes() > MOST_UNINDEXED_BYTES {
            self.shared.commit_index();
        }
        appended.map(|()| Written::Stored).map_err(StoreError::at(&self.shared.reader.path))
    }
}

impl Backend for Local {
    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        basis: Basis<'_>,
    ) -> Result<Written, StoreError> {
        self.with(|open| open.write(games, records, basis))
    }

    fn record_count(&self) -> Result<usize, StoreError> {
        self.with(|open| Ok(open.shared.index.record_count()? as usize))
    }

    #[cfg(feature = "server")]
    fn has_seed(&self, deals: crate::deal::Deals) -> Result<bool, StoreError> {
        let Some(mark) = crate::store::seeds::mark(deals) else { return Ok(false) };
        self.with(|open| open.shared.index.has_seed(mark))
    }

    #[cfg(feature = "club")]
    fn keep(&self, name: &str, offer: Option<&str>) -> Result<Option<String>, StoreError> {
        self.with(|open| {
            let (_alone, path) = (offer.map(|_| open.records.write()), self.folder.join(name));
            if let Some(offer) = offer.filter(|_| !path.exists()) {
                folder::replace_file(&self.folder, name, format!("{offer}\n").as_bytes())?;
            }
            folder::read_kept(&self.folder, name).map_err(StoreError::at(&path))
        })
    }

    #[cfg(feature = "club")]
    fn replace_kept(&self, name: &str, old: Option<&str>, new: &str) -> Result<bool, StoreError> {
        self.with(|open| {
            let (_alone, path) = (open.records.write(), self.folder.join(name));
            let is_unchanged =
                folder::read_kept(&self.folder, name).map_err(StoreError::at(&path))?.as_deref()
                    == old;
            if is_unchanged {
                folder::replace_file(&self.folder, name, format!("{new}\n").as_bytes())?;
            }
            Ok(is_unchanged)
        })
    }

    fn list(
        &self,
        filter: &Filter,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, StoreError> {
        self.with(|open| listing::page(&open.shared.index.view(), filter, after, limit))
    }

    fn check_in_background(&self) {
        // A closed store has nothing to check.
        let _ = self.with(|open| {
            open.background.check();
            Ok(())
        });
    }

    fn condition(&self) -> Condition {
        self.with(|open| Ok(open.shared.condition())).unwrap_or_default()
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }

    fn health(&self) -> Result<(), StoreError> {
        self.with(|open| {
            open.journal.end().map_err(self.journal_failed())?;
            open.shared.index.health()
        })
    }

    fn close(&self) -> Result<(), StoreError> {
        // Held throughout, so that no other call to close returns before the folder is free.
        let mut guard = self.open.write().unwrap_or_else(PoisonError::into_inner);
        let Some(open) = guard.take() else { return Ok(()) };
        open.background.stop();
        let end = open.journal.end().map_err(self.journal_failed())?;
        folder::write_mark(&self.folder, CLOSED, &end)?;
        let committed = open.shared.index.commit();
        open.shared.copier.finish(&open.shared)?;
        folder::remove(&self.folder.join(OPEN))?;
        folder::sync_folder(&self.folder).map_err(StoreError::at(&self.folder))?;
        committed
    }
}

impl Growing for Local {
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError> {
        self.with(|open| match open.shared.index.row(id)? {
            Some(row) => row.load(&open.shared.reader).map(Some),
            None if open.shared.index.is_erased(id)? => Err(StoreError::Erased(id.to_owned())),
            None => Ok(None),
        })
    }

    fn records(&self, kind: Option<RecordKind>) -> Result<Vec<Record>, StoreError> {
        self.with(|open| {
            let parts = rows::records(&open.shared.index.view(), kind)?;
            parts.iter().map(|part| open.shared.reader.record(part.offset, part.hash)).collect()
        })
    }

    fn records_after(&self, kind: RecordKind, known: usize) -> Result<NewRecords, StoreError> {
        self.with(|open| {
            let Shared { reader, index, .. } = &*open.shared;
            // A view makes a write beside it copy the newest changes, so none is taken for nothing.
            let (mut parts, mut count) = (Vec::new(), index.record_count()?);
            if count as usize > known {
                let view = index.view();
                (parts, count) =
                    (rows::records_from(&view, kind, known as u32)?, view.record_count()?);
            }
            let records = parts.iter().map(|part| reader.record(part.offset, part.hash));
            let records = records.collect::<Result<_, _>>()?;
            Ok(NewRecords { records, count: count as usize, ends: [None, None] })
        })
    }

    fn is_playing(&self, group: &str, may_resume: bool) -> Result<bool, StoreError> {
        lists_playing(self, |filter, limit| self.list(filter, None, limit), group, may_resume)
    }

    fn runs(&self, from: Option<Place>, limit: usize) -> Result<Vec<Run>, StoreError> {
        self.with(|open| {
            let Shared { reader, index, .. } = &*open.shared;
            open.outlines.runs(reader, from, index.end().offset, limit, |number| index.id(number))
        })
    }

    fn order_id(&self) -> u64 {
        0
    }
}
