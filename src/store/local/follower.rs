//! Reads a growing journal from a process that has no right to write.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::folder;
use super::frame::Position;
use super::reader::Reader;
use super::runs::Outlines;
use super::scan::{Scan, Tip};
use crate::log::{GameLog, Record, RecordKind};
use crate::store::backend::{Growing, NewRecords, Place, Run};
use crate::store::progress::is_playing;
use crate::store::{StoreError, lock};

pub(in crate::store) fn follow(folder: &Path) -> Result<Box<dyn Growing>, StoreError> {
    folder::require_store(folder)?;
    let seen = Mutex::new(Some(Seen::read(Reader::open(folder)?)?));
    Ok(Box::new(Follower { folder: folder.to_owned(), seen }))
}

struct Follower {
    folder: PathBuf,
    /// None after a failure, so that the next call starts afresh.
    seen: Mutex<Option<Seen>>,
}

/// The journal as it was when runs were last asked for.
struct Seen {
    reader: Reader,
    scan: Scan,
    outlines: Outlines,
    /// Each group's games that are not known to be over, by their places in the scan.
    groups: HashMap<String, Vec<usize>>,
}

impl Seen {
    fn read(reader: Reader) -> Result<Seen, StoreError> {
        let scan = Scan::after(Position::START, 0);
        let mut seen = Seen { reader, scan, outlines: Outlines::default(), groups: HashMap::new() };
        seen.read_on().map(|()| seen)
    }

    fn read_on(&mut self) -> Result<(), StoreError> {
        let known = self.scan.contents.games.len();
        self.scan.read_on(&self.reader)?;
        for (place, tip) in self.scan.contents.games.iter().enumerate().skip(known) {
            if let Some(group) = &tip.group {
                self.groups.entry(group.clone()).or_default().push(place);
            }
        }
        self.scan.contents.require_sound()
    }

    /// A repair or an erasure puts another file in the journal's place, so it is opened anew.
    fn refreshed(mut self, folder: &Path) -> Result<Seen, StoreError> {
        self.reader = Reader::open(folder)?;
        let erasures = self.scan.contents.erasures.len();
        if self.reader.has(&self.scan.contents.end)? {
            self.read_on()?;
            if self.scan.contents.erasures.len() == erasures {
                return Ok(self);
            }
        }
        Seen::read(self.reader)
    }
}

fn load(reader: &Reader, tip: &Tip) -> Result<GameLog, StoreError> {
    let (id, log) = (&tip.id, reader.game(&tip.id, tip.offset)?);
    (log.head() == tip.head)
        .then_some(log)
        .ok_or_else(|| StoreError::Damaged(format!("the journal's game {id:?} has changed")))
}

impl Follower {
    fn with<T>(
        &self,
        work: impl FnOnce(&mut Seen) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        match &mut *lock(&self.seen) {
            Some(seen) => work(seen),
            none => work(none.insert(Seen::read(Reader::open(&self.folder)?)?)),
        }
    }
}

impl Growing for Follower {
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError> {
        self.with(|Seen { reader, scan, .. }| match scan.contents.erasures.contains_key(id) {
            true => Err(StoreError::Erased(id.to_owned())),
            false => scan.tip(id).map(|tip| load(reader, tip)).transpose(),
        })
    }

    fn records(&self, kind: Option<RecordKind>) -> Result<Vec<Record>, StoreError> {
        self.with(|Seen { reader, scan, .. }| {
            let parts = scan.contents.records.iter();
            let wanted = parts.filter(|part| kind.is_none_or(|kind| kind == part.kind));
            wanted.map(|part| reader.record(part.offset, part.hash)).collect()
        })
    }

    fn records_after(&self, kind: RecordKind, known: usize) -> Result<NewRecords, StoreError> {
        self.with(|Seen { reader, scan, .. }| {
            let parts = &scan.contents.records;
            let wanted = parts.iter().skip(known).filter(|part| part.kind == kind);
            let records = wanted.map(|part| reader.record(part.offset, part.hash));
            let end = |count: usize| Some(parts.get(count.checked_sub(1)?)?.hash.0.to_vec());
            let (records, count) = (records.collect::<Result<_, _>>()?, parts.len());
            Ok(NewRecords { records, count, ends: [known, count].map(end) })
        })
    }

    fn is_playing(&self, group: &str, may_resume: bool) -> Result<bool, StoreError> {
        self.with(|Seen { reader, scan, groups, .. }| {
            let Some(games) = groups.get_mut(group) else { return Ok(false) };
            for nth in (0..games.len()).rev() {
                let log = load(reader, &scan.contents.games[games[nth]])?;
                if is_playing(&log, may_resume) {
                    return Ok(true);
                }
                if !log.is_suspended() {
                    games.swap_remove(nth);
                }
            }
            Ok(false)
        })
    }

    fn runs(&self, from: Option<Place>, limit: usize) -> Result<Vec<Run>, StoreError> {
        let mut seen = lock(&self.seen);
        *seen = seen.take().map(|seen| seen.refreshed(&self.folder)).transpose()?;
        drop(seen);
        self.with(|Seen { reader, scan, outlines, .. }| {
            // A sound journal's games are numbered without a gap.
            let id_of = |number: u32| {
                let tip = scan.contents.games.get(number as usize);
                let unknown = || StoreError::Damaged(format!("there is no game number {number}"));
                tip.map(|tip| tip.id.to_string()).ok_or_else(unknown)
            };
            outlines.runs(reader, from, scan.contents.end.offset, limit, id_of)
        })
    }

    fn order_id(&self) -> u64 {
        0
    }
}
