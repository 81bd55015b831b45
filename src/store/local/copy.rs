//! sled's copy of the games.
//!
//! Values stay under 4 KB and nothing is deleted: larger ones become files that sled never syncs,
//! and deleting while writing can deadlock it. Entries are kept without their hashes, which would
//! be five sixths of the size: folding gives them back, and the stored head checks them all.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::folder::{self, JOURNAL, SLED, SLED_REPLACED};
use super::scan::RecordPart;
use crate::log::items::{items, put_prefixed, take_prefixed};
use crate::log::{GameLog, Hash, MAX_GAME_BYTES, Record, wire};
use crate::store::files::{keep_private, patiently, refuses_full_sync, sync_all};
use crate::store::summary::StoredSummary;
use crate::store::{StoreError, Summary};

const CHUNK_BYTES: usize = 3000;

// The first byte of each key.
const GAME: u8 = b'g';
const ENTRIES: u8 = b'e';
const LEVEL: u8 = b'l';
const RECORD: u8 = b'r';
const RECORD_DATA: u8 = b'd';

/// What is wrong with the copy.
pub(super) type CopyResult<T> = Result<T, String>;

/// What the copy knows of a game, beside its entries.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct CopyRow {
    /// The game's number in the journal, and the offset of its last part there.
    pub(super) number: u32,
    pub(super) offset: u64,
    pub(super) summary: StoredSummary,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) created: Option<u64>,
}

/// How far the copy is known to have followed the journal. It is written after all that it stands for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Level {
    pub(super) offset: u64,
    /// The store was closed there, so the journal had no more.
    pub(super) closed: bool,
}

pub(super) struct SledCopy {
    db: sled::Db,
    /// Removed when the database has been dropped.
    _private: Option<tempfile::TempDir>,
}

/// sled may panic on damaged files.
fn guarded<T>(work: impl FnOnce() -> sled::Result<T>) -> CopyResult<T> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| "sled cannot read its files".to_owned())?
        .map_err(|error| match error {
            sled::Error::Io(error) => io_cause(error),
            error => format!("sled: {error}"),
        })
}

/// Marks a failure that says nothing against sled's files.
fn io_cause(error: io::Error) -> String {
    use io::ErrorKind::{
        FileTooLarge, OutOfMemory, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
    };
    /// ENFILE and EMFILE, which have no kind.
    const TOO_MANY_FILES: [i32; 2] = [23, 24];
    let is_shortage = matches!(
        error.kind(),
        StorageFull | QuotaExceeded | FileTooLarge | OutOfMemory | ReadOnlyFilesystem
    ) || (cfg!(unix)
        && error.raw_os_error().is_some_and(|it| TOO_MANY_FILES.contains(&it)));
    format!("{}: {error}", if is_shortage { SHORTAGE } else { "sled" })
}

/// A kill while sled opens can leave half a snapshot, which sled would take for its newest.
fn remove_unfinished_snapshots(path: &Path) -> io::Result<()> {
    for entry in std::fs::read_dir(path)? {
        let file = entry?.path();
        if file.extension().is_some_and(|ending| ending == "generating") {
            std::fs::remove_file(file)?;
        }
    }
    Ok(())
}

impl SledCopy {
    /// sled does its own syncs, and has no other way on a disk that refuses them.
    pub(super) fn is_possible(folder: &Path) -> bool {
        !refuses_full_sync(&folder.join(JOURNAL))
    }

    pub(super) fn open(folder: &Path) -> CopyResult<SledCopy> {
        let path = folder.join(SLED);
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        if !path.is_dir() {
            let made = builder.recursive(true).create(&path).and_then(|()| keep_private(&path));
            made.map_err(io_cause)?;
        }
        remove_unfinished_snapshots(&path).map_err(io_cause)?;
        let config =
            sled::Config::new().path(path).cache_capacity(8 << 20).mode(sled::Mode::LowSpace);
        // After a drop, sled's own threads can hold its lock a little longer.
        for _ in 0..500 {
            match guarded(|| config.open()) {
                Err(error) if error.contains("could not acquire lock") => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                opened => return opened.map(|db| SledCopy { db, _private: None }),
            }
        }
        Err(LOCKED.into())
    }

    /// Moves a copy that is of no use out of the way, and says so.
    pub(super) fn set_aside(folder: &Path, cause: &str) -> Result<String, StoreError> {
        if cause == LOCKED {
            return Err(StoreError::Locked(folder.display().to_string()));
        }
        if cause.starts_with(SHORTAGE) {
            return Err(sled_failed(folder)(cause.into()));
        }
        // On a full disk sled may also panic, or give an error that hides the cause.
        folder::require_room(folder, 1 << 20)?;
        let (name, aside) = folder::free_name(folder, SLED_REPLACED);
        patiently(|| std::fs::rename(folder.join(SLED), &aside)).map_err(StoreError::at(&aside))?;
        Ok(format!("{cause}; it was rebuilt from the journal, and the old files are in {name}"))
    }

    /// Opens a throwaway duplicate, since sled changes its files even to read them.
    pub(super) fn open_private(folder: &Path) -> io::Result<CopyResult<SledCopy>> {
        let private = &mut tempfile::Builder::new();
        #[cfg(unix)]
        private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let private = private.tempdir()?;
        keep_private(private.path())?;
        copy_files(&folder.join(SLED), &private.path().join(SLED))?;
        Ok(SledCopy::open(private.path())
            .map(|copy| SledCopy { db: copy.db, _private: Some(private) }))
    }

    pub(super) fn level(&self) -> Option<Level> {
        wire::read(&self.get(&[LEVEL]).ok()??).ok()
    }

    /// Returns when the level, and all before it, is on the disk.
    pub(super) fn set_level(&self, folder: &Path, level: Level) -> CopyResult<()> {
        let mut bytes = Vec::new();
        wire::put(&mut bytes, &level);
        self.put(&[LEVEL], &bytes)?;
        guarded(|| self.db.flush())?;
        // sled's own flush does not reach the disk.
        let file = std::fs::File::options().write(true).open(folder.join(SLED).join("db"));
        file.and_then(|file| sync_all(&file)).map_err(io_cause)
    }

    fn get(&self, key: &[u8]) -> CopyResult<Option<sled::IVec>> {
        guarded(|| self.db.get(key))
    }

    fn put(&self, key: &[u8], value: &[u8]) -> CopyResult<()> {
        guarded(|| self.db.insert(key, value)).map(drop)
    }

    /// The values of one kind, with their keys, after a key. It ends at the first error, which sled
    /// would repeat for ever.
    fn scan(
        &self,
        kind: u8,
        after: Option<&[u8]>,
    ) -> impl Iterator<Item = CopyResult<(Vec<u8>, sled::IVec)>> + use<> {
        let start = after.map_or(Bound::Included(vec![kind]), |after| {
            Bound::Excluded([&[kind], after].concat())
        });
        let mut range = Some(self.db.range((start, Bound::Excluded(vec![kind + 1]))));
        std::iter::from_fn(move || {
            let next =
                guarded(|| range.as_mut().and_then(Iterator::next).transpose()).transpose()?;
            range.take_if(|_| next.is_err());
            Some(next.map(|(key, value)| (key[1..].to_vec(), value)))
        })
    }

    fn put_chunks(&self, prefix: &[u8], bytes: &[u8], unchanged: usize) -> CopyResult<()> {
        let chunks = bytes.chunks(CHUNK_BYTES).zip(0u32..).skip(unchanged / CHUNK_BYTES);
        { chunks }.try_for_each(|(chunk, place)| {
            self.put(&[prefix, &place.to_be_bytes()].concat(), chunk)
        })
    }

    fn chunks(&self, prefix: &[u8]) -> CopyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        for place in 0..=(MAX_GAME_BYTES / CHUNK_BYTES) as u32 {
            let chunk = self.get(&[prefix, &place.to_be_bytes()].concat())?.unwrap_or_default();
            bytes.extend_from_slice(&chunk);
            if chunk.len() < CHUNK_BYTES {
                break;
            }
        }
        Ok(bytes)
    }

    pub(super) fn row(&self, id: &str) -> CopyResult<Option<CopyRow>> {
        self.get(&[&[GAME], id.as_bytes()].concat())?.map(|bytes| read_row(&bytes)).transpose()
    }

    pub(super) fn rows(
        &self,
        after: &str,
    ) -> impl Iterator<Item = CopyResult<(String, CopyRow)>> + use<> {
        self.scan(GAME, Some(after.as_bytes())).map(|found| {
            let (id, bytes) = found?;
            Ok((
                String::from_utf8(id).map_err(|_| "sled holds an id that is not text")?,
                read_row(&bytes)?,
            ))
        })
    }

    /// Stores a game's `items`, after the first `kept_items` of those that are here. The row goes
    /// last, so that a crash leaves a copy that only lags.
    pub(super) fn put_game(
        &self,
        id: &str,
        row: &CopyRow,
        kept_items: u64,
        items: &[u8],
    ) -> CopyResult<()> {
        let key = entries_key(row.number);
        let mut bytes = if kept_items == 0 { Vec::new() } else { self.chunks(&key)? };
        let mut rest = &bytes[..];
        for _ in 0..kept_items {
            take_prefixed(&mut rest)
                .map_err(|_| format!("sled has lost entries of the game {id:?}"))?;
        }
        let unchanged = bytes.len() - rest.len();
        bytes.truncate(unchanged);
        bytes.extend(without_hashes(items, u64::MAX));
        self.put_chunks(&key, &bytes, unchanged)?;
        bytes.clear();
        wire::put(&mut bytes, row);
        self.put(&[&[GAME], id.as_bytes()].concat(), &bytes)
    }

    /// The game that a row stands for, checked against the row's head.
    pub(super) fn game(&self, id: &str, row: &CopyRow) -> CopyResult<GameLog> {
        let bytes = self.chunks(&entries_key(row.number))?;
        let refolded = refold(&bytes, row.summary.revision).ok();
        let mut sound = refolded.filter(|log| log.id() == id && log.head() == row.summary.head());
        sound.iter_mut().for_each(|log| log.created = row.created);
        sound.ok_or_else(|| format!("sled's copy of the game {id:?} does not give its head"))
    }

    /// Whether the copy holds this game, or the start of it, and nothing else under its id.
    pub(super) fn agrees(&self, log: &GameLog, row: &CopyRow) -> CopyResult<bool> {
        let revision = row.summary.revision;
        Ok(log.head_at(revision) == Some(row.summary.head())
            && log.created == row.created
            && (revision < log.revision() || row.summary == StoredSummary::of(&Summary::of(log)))
            && self
                .chunks(&entries_key(row.number))?
                .starts_with(&without_hashes(log.body(), revision + 1)))
    }

    /// All that [`SledCopy::agrees`] goes by for a game: its row and its entries.
    pub(super) fn bytes_of(&self, id: &str) -> CopyResult<Vec<u8>> {
        let Some(row) = self.row(id)? else { return Ok(Vec::new()) };
        let mut bytes = Vec::new();
        crate::log::wire::put(&mut bytes, &(&row.summary, row.created));
        bytes.extend(self.chunks(&entries_key(row.number))?);
        Ok(bytes)
    }

    pub(super) fn put_record(&self, place: usize, record: &Record) -> CopyResult<()> {
        let (bytes, place) = (record.encode(), (place as u32).to_be_bytes());
        self.put_chunks(&[&[RECORD_DATA][..], &place].concat(), &bytes, 0)?;
        self.put(&[&[RECORD][..], &place].concat(), &Hash::of(&bytes).0)
    }

    /// The hash of each record, by its place in the journal's order.
    pub(super) fn record_hashes(&self) -> CopyResult<BTreeMap<usize, Hash>> {
        let read = |(place, hash): (Vec<u8>, sled::IVec)| {
            let place = u32::from_be_bytes(place.try_into().ok()?);
            Some((place as usize, Hash((*hash).try_into().ok()?)))
        };
        self.scan(RECORD, None).map(|found| read(found?).ok_or_else(damaged_record)).collect()
    }

    pub(super) fn record(&self, place: usize, hash: Hash) -> CopyResult<Record> {
        let bytes = self.chunks(&[&[RECORD_DATA][..], &(place as u32).to_be_bytes()].concat())?;
        Record::decode(&bytes).ok().filter(|_| Hash::of(&bytes) == hash).ok_or_else(damaged_record)
    }

    /// Whether each record here is the journal's at that place. A damaged one is an error.
    pub(super) fn has_only(&self, journal: &[RecordPart]) -> CopyResult<bool> {
        self.record_hashes()?.into_iter().try_fold(true, |so_far, (place, hash)| {
            self.record(place, hash)?;
            Ok(so_far && journal.get(place).is_some_and(|part| part.hash == hash))
        })
    }

    /// The records, by their places in the journal's order.
    pub(super) fn records(&self) -> CopyResult<BTreeMap<usize, Record>> {
        let hashes = self.record_hashes()?.into_iter();
        hashes.map(|(place, hash)| Ok((place, self.record(place, hash)?))).collect()
    }
}

pub(super) fn sled_failed(folder: &Path) -> impl Fn(String) -> StoreError {
    move |cause| StoreError::at(&folder.join(SLED))(io::Error::other(cause))
}

/// The error of a database that another process has open, and that must not be replaced.
const LOCKED: &str = "sled is locked by another process";
const SHORTAGE: &str = "sled cannot be written to now";

fn damaged_record() -> String {
    "sled's copy of a record is damaged".into()
}

fn entries_key(number: u32) -> Vec<u8> {
    [&[ENTRIES][..], &number.to_be_bytes()].concat()
}

fn read_row(bytes: &[u8]) -> CopyResult<CopyRow> {
    wire::read(bytes).map_err(|_| "sled holds a game that cannot be read".to_owned())
}

fn without_hashes(body: &[u8], item_count: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    items(body).take(item_count as usize).for_each(|(item, _)| put_prefixed(&mut bytes, item));
    bytes
}

fn refold(mut bytes: &[u8], revision: u64) -> Result<GameLog, crate::log::Fault> {
    let mut log = GameLog::new(wire::decode_header(take_prefixed(&mut bytes)?)?)?;
    let (rules, mut scratch) = (log.header().setup().rules, Vec::new());
    for _ in 0..revision {
        log.append(&wire::decode_entry(take_prefixed(&mut bytes)?, &rules, &mut scratch)?)?;
    }
    Ok(log)
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::create_dir(to)?;
    if !from.is_dir() {
        return Ok(());
    }
    for entry in std::fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_files(&entry.path(), &target)?;
        } else if entry.path().is_file() {
            // Not `fs::copy`, which would make the duplicate of a read-only file read-only.
            io::copy(&mut std::fs::File::open(entry.path())?, &mut std::fs::File::create(target)?)?;
        }
    }
    Ok(())
}
