//! The files of a store's folder, its lock, and the mark of a clean close.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::frame::{CHECKSUM_BYTES, Position, checksum};
use crate::store::StoreError;

pub(super) const JOURNAL: &str = "journal";
pub(super) const SLED: &str = "sled";
pub(super) const MARK: &str = "closed";
pub(super) const LOCK: &str = "lock";

/// Either copy makes a folder a store, so that losing the other is noticed.
pub(in crate::store) fn is_store(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    has(JOURNAL) || has("sled/db") || (has(MARK) && has(LOCK))
}

pub(super) fn require_store(folder: &Path) -> Result<(), StoreError> {
    if is_store(folder) { Ok(()) } else { Err(StoreError::NoStore(folder.display().to_string())) }
}

/// Makes the folder, and syncs each parent that gained an entry.
pub(super) fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() || folder.as_os_str().is_empty() {
        return Ok(());
    }
    let parent = folder.parent().unwrap_or(Path::new(""));
    create_folder(parent)?;
    fs::create_dir_all(folder)?;
    sync_folder(parent)
}

pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder, and its file system journals names by itself.
    if cfg!(unix) { File::open(folder.join("."))?.sync_all() } else { Ok(()) }
}

/// Replaces a file so that a crash leaves the old one or the new one. Only its owner can read it,
/// since a store holds every seed.
pub(super) fn replace_file(folder: &Path, name: &str, bytes: &[u8]) -> Result<(), StoreError> {
    let write = || {
        let mut draft = tempfile::Builder::new().prefix(DRAFT).tempfile_in(folder)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(folder.join(name))?;
        sync_folder(folder)
    };
    write().map_err(StoreError::at(&folder.join(name)))
}

const DRAFT: &str = ".draft";

/// What file managers and systems put in a folder or on a disk unasked, in lower case.
const LITTER: &[&str] = &[
    "$recycle.bin",
    ".apdisk",
    ".appledouble",
    ".directory",
    ".documentrevisions-v100",
    ".ds_store",
    ".fseventsd",
    ".localized",
    ".spotlight-v100",
    ".temporaryitems",
    ".trash",
    ".trashes",
    ".volumeicon.icns",
    "@eadir",
    "desktop.ini",
    "ehthumbs.db",
    "icon\r",
    "lost+found",
    "system volume information",
    "thumbs.db",
];

fn is_litter(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    LITTER.contains(&&*name) || name.starts_with("._") || name.starts_with(".trash-")
}

/// Whether the folder holds nothing but litter, and what an interrupted creation leaves.
pub(super) fn is_vacant(folder: &Path) -> io::Result<bool> {
    let names = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<io::Result<Vec<_>>>()?;
    let mut names = names.iter().map(|name| name.to_string_lossy());
    Ok(names.all(|name| name == LOCK || name.starts_with(DRAFT) || is_litter(&name)))
}

/// A name in the folder that is not taken, such as `torn-1`.
pub(super) fn free_name(folder: &Path, stem: &str) -> (String, PathBuf) {
    let names =
        (1..).map(|number| format!("{stem}-{number}")).map(|name| (folder.join(&name), name));
    let (path, name) = { names }.find(|(path, _)| !path.exists()).expect("the numbers do not end");
    (name, path)
}

/// Takes the right to write. The system gives it back when the process ends, however it ends.
pub(super) fn lock_for_writing(folder: &Path) -> Result<File, StoreError> {
    let path = folder.join(LOCK);
    let file =
        File::options().create(true).append(true).open(&path).map_err(StoreError::at(&path))?;
    // A reader holds the lock for an instant, to see whether there is a writer.
    for _ in 0..25 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(error)) => return Err(StoreError::at(&path)(error)),
        }
    }
    Err(StoreError::Locked(folder.display().to_string()))
}

pub(super) fn has_writer(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Records where the journal ends. It stays through later sessions, as a floor.
pub(super) fn write_mark(folder: &Path, end: &Position) -> Result<(), StoreError> {
    let mut bytes =
        [&end.offset.to_le_bytes()[..], &end.frames.to_le_bytes(), &end.checksum].concat();
    bytes.extend(checksum(&bytes));
    replace_file(folder, MARK, &bytes)
}

/// Where the journal ended at the last clean close. Without a readable mark, all is as after a crash.
pub(super) fn read_mark(folder: &Path) -> Option<Position> {
    let bytes = fs::read(folder.join(MARK)).ok()?;
    let (fields, sum) = bytes.split_last_chunk::<CHECKSUM_BYTES>()?;
    let (offset, rest) = fields.split_first_chunk()?;
    let (frames, last) = rest.split_first_chunk()?;
    let end = Position {
        offset: u64::from_le_bytes(*offset),
        frames: u64::from_le_bytes(*frames),
        checksum: last.try_into().ok()?,
    };
    (checksum(fields) == *sum).then_some(end)
}
