//! The one writer of a store's folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use super::copy::{IndexRow, Level, SledCopy};
use super::folder::{self, JOURNAL, SLED};
use super::frame::{self, PREAMBLE, PartHead};
use super::index::Reader;
use super::journal::{Disk, Journal, Part};
use super::recovery::{Recovered, load, recover};
use crate::engine::Phase;
use crate::log::items::put_prefixed;
use crate::log::{GameLog, Record, Status};
use crate::store::backend::{Backend, Growing, Growth, Place, Run, Written};
use crate::store::summary::StoredSummary;
use crate::store::{Filter, StoreError, Summary, lock};

pub(in crate::store) struct Local {
    folder: PathBuf,
    notices: Vec<String>,
    /// None once closed. Closing waits for the calls under way.
    open: RwLock<Option<Open>>,
}

struct Open {
    journal: Journal,
    reader: Reader,
    copy: SledCopy,
    /// The games that are ahead of sled. It follows a round at a time, since a write for each
    /// action would swell it tenfold.
    ahead: Mutex<BTreeMap<String, Ahead>>,
    records: Mutex<Vec<Record>>,
    _lock: File,
}

#[derive(Clone)]
struct Ahead {
    row: IndexRow,
    items_in_sled: u64,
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
        let Recovered { reader, index, copy, file, notices } = recover(folder)?;
        let journal = Journal::new(disk(file), index.end, index.games.len() as u32);
        let open = Open {
            journal,
            reader,
            copy,
            ahead: Mutex::default(),
            records: Mutex::new(index.records),
            _lock: lock,
        };
        Ok(Local { folder: folder.to_owned(), notices, open: RwLock::new(Some(open)) })
    }

    fn with<T>(&self, work: impl FnOnce(&Open) -> Result<T, StoreError>) -> Result<T, StoreError> {
        let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
        work(
            open.as_ref().ok_or_else(|| {
                StoreError::at(&self.folder)(io::Error::other("the store is closed"))
            })?,
        )
    }

    fn sled_failed(&self) -> impl FnOnce(String) -> StoreError {
        |cause| StoreError::at(&self.folder.join(SLED))(io::Error::other(cause))
    }

    fn journal_failed(&self) -> impl FnOnce(io::Error) -> StoreError {
        |error| StoreError::at(&self.folder.join(JOURNAL))(error)
    }

    fn find(&self, open: &Open, id: &str) -> Result<Option<Ahead>, StoreError> {
        if let Some(ahead) = lock(&open.ahead).get(id) {
            return Ok(Some(ahead.clone()));
        }
        let row = open.copy.row(id).map_err(self.sled_failed())?;
        Ok(row.map(|row| Ahead { items_in_sled: row.summary.revision + 1, row }))
    }
}

impl Open {
    /// The journal has the entries, so a failure of sled is no reason to refuse them.
    fn follow(&self, log: &GameLog, ahead: Ahead) {
        let at_rest =
            log.status() != Status::Running || log.game().table().phase() == Phase::RoundOver;
        if (at_rest || ahead.items_in_sled == 0)
            && self.copy.put_game(log, &ahead.row, ahead.items_in_sled).is_ok()
        {
            lock(&self.ahead).remove(log.id());
        } else {
            lock(&self.ahead).insert(log.id().to_owned(), ahead);
        }
    }
}

fn game_part<'a>(growth: &'a Growth<'a>, known: Option<&Ahead>) -> Part<'a> {
    let (log, first) = (growth.log, growth.stored_items());
    let (game, previous) = known.map_or((0, 0), |known| (known.row.number, known.row.offset));
    let head = PartHead {
        kind: frame::ITEMS,
        game,
        first: first as u32,
        count: (log.revision() + 1 - first) as u32,
        previous,
        length: 0,
    };
    let mut prefix = Vec::new();
    if first == 0 {
        put_prefixed(&mut prefix, log.id().as_bytes());
    }
    Part { head, prefix, bytes: growth.new_items() }
}

impl Backend for Local {
    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        known_records: Option<usize>,
    ) -> Result<Written, StoreError> {
        self.with(|open| {
            let known = games
                .iter()
                .map(|growth| self.find(open, growth.log.id()))
                .collect::<Result<Vec<_>, _>>()?;
            if games.iter().zip(&known).any(|(growth, known)| {
                growth.stored != known.as_ref().map(|known| known.row.summary.revision)
            }) {
                return Err(self.sled_failed()(
                    "it lost track of a game; open the store again to rebuild it".into(),
                ));
            }
            let mut parts: Vec<_> = games
                .iter()
                .zip(&known)
                .map(|(growth, known)| game_part(growth, known.as_ref()))
                .collect();

            // Held across the sync, so that the records' order is the journal's.
            let mut stored_records = (!records.is_empty()).then(|| lock(&open.records));
            if known_records
                .zip(stored_records.as_ref())
                .is_some_and(|(known, stored)| known != stored.len())
            {
                return Ok(Written::Overtaken);
            }
            let mut new_records: Vec<&Record> = Vec::new();
            for record in records {
                if !new_records.contains(&record)
                    && stored_records.as_ref().is_some_and(|stored| !stored.contains(record))
                {
                    new_records.push(record);
                    parts.push(Part {
                        head: PartHead { kind: frame::RECORD, ..PartHead::default() },
                        prefix: record.encode(),
                        bytes: &[],
                    });
                }
            }
            if parts.is_empty() {
                return Ok(Written::Stored);
            }
            let placed = open.journal.append(&parts).map_err(self.journal_failed())?;

            if let Some(stored) = &mut stored_records {
                for record in new_records {
                    // If this fails, sled catches up at the close.
                    let _ = open.copy.put_record(stored.len(), record);
                    stored.push(record.clone());
                }
            }
            for ((growth, known), (offset, number)) in games.iter().zip(known).zip(placed) {
                let row = IndexRow { number, offset, summary: StoredSummary::of(growth.log) };
                open.follow(
                    growth.log,
                    Ahead { row, items_in_sled: known.map_or(0, |known| known.items_in_sled) },
                );
            }
            Ok(Written::Stored)
        })
    }

    fn list(
        &self,
        filter: &Filter,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, StoreError> {
        let after = after.unwrap_or_default();
        self.with(|open| {
            let wanted = |id: &str, row: &IndexRow| {
                row.summary.clone().with_id(id.to_owned()).filter(|summary| filter.matches(summary))
            };
            // Read before sled, which a game leaves this map for.
            let ahead: BTreeMap<_, _> = lock(&open.ahead)
                .iter()
                .filter(|(id, _)| id.as_str() > after)
                .map(|(id, ahead)| (id.clone(), wanted(id, &ahead.row)))
                .collect();
            let mut page = Vec::new();
            for found in open.copy.rows(after) {
                if page.len() >= limit {
                    break;
                }
                let (id, row) = found.map_err(self.sled_failed())?;
                page.extend(wanted(&id, &row).filter(|_| !ahead.contains_key(&id)));
            }
            page.extend(ahead.into_values().flatten());
            page.sort_unstable_by(|a, b| a.id.cmp(&b.id));
            page.truncate(limit);
            Ok(page)
        })
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }

    fn health(&self) -> Result<(), StoreError> {
        self.with(|open| open.journal.end().map(drop).map_err(self.journal_failed()))
    }

    fn close(&self) -> Result<(), StoreError> {
        let Some(open) = self.open.write().unwrap_or_else(PoisonError::into_inner).take() else {
            return Ok(());
        };
        let end = open.journal.end().map_err(self.journal_failed())?;
        folder::write_mark(&self.folder, &end)?;
        for (id, Ahead { row, items_in_sled }) in lock(&open.ahead).iter() {
            open.copy
                .put_game(&load(&open.reader, id, row.offset)?, row, *items_in_sled)
                .map_err(self.sled_failed())?;
        }
        let records = lock(&open.records);
        let copied = open.copy.records().map_err(self.sled_failed())?;
        for (place, record) in
            records.iter().enumerate().filter(|(place, _)| !copied.contains_key(place))
        {
            open.copy.put_record(place, record).map_err(self.sled_failed())?;
        }
        open.copy
            .set_level(&self.folder, Level { offset: end.offset, closed: true })
            .map_err(self.sled_failed())
    }
}

impl Growing for Local {
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError> {
        self.with(|open| {
            let Some(Ahead { row, items_in_sled }) = self.find(open, id)? else { return Ok(None) };
            let is_level = items_in_sled == row.summary.revision + 1;
            if let Some(Ok(log)) = is_level.then(|| open.copy.game(id, &row)) {
                return Ok(Some(log));
            }
            let log = load(&open.reader, id, row.offset)?;
            if is_level {
                open.follow(&log, Ahead { row, items_in_sled: 0 });
            }
            Ok(Some(log))
        })
    }

    fn records(&self, _kind: Option<crate::log::RecordKind>) -> Result<Vec<Record>, StoreError> {
        self.with(|open| Ok(lock(&open.records).clone()))
    }

    fn is_playing(&self, group: &str) -> Result<bool, StoreError> {
        let filter = Filter {
            group: Some(group.into()),
            status: Some(crate::log::Status::Running),
            ..Filter::default()
        };
        Ok(!self.list(&filter, None, 1)?.is_empty())
    }
    fn runs(&self, _: Option<Place>, _: usize) -> Result<Vec<Run>, StoreError> {
        todo!()
    }
    fn order_id(&self) -> u64 {
        0
    }
}
