//! The files of a store's folder, its lock, and the marks of how far the journal has come.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::frame::Position;
use crate::store::StoreError;
pub(super) use crate::store::files::sync_folder;
use crate::store::files::{keep_private, patiently, put_in_place};

pub(super) const JOURNAL: &str = "journal";
pub(super) const SLED: &str = "sled";
pub(super) const INDEX: &str = "index";
pub(super) const INDEX_SUMS: &str = "index-sums";
/// Where the journal ended at the last clean close. It stays through later sessions.
pub(super) const CLOSED: &str = "closed";
/// Where the journal ended a moment ago. A clean close removes it.
pub(super) const OPEN: &str = "open";
pub(super) const LOCK: &str = "lock";

/// Either copy makes a folder a store, so that losing the other is noticed.
pub(in crate::store) fn is_store(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    has(JOURNAL) || has("sled/db") || (has(CLOSED) && has(LOCK))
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

/// Replaces a file so that a crash leaves the old one or the new one. Only its owner can read it,
/// since a store holds every seed.
pub(super) fn replace_file(folder: &Path, name: &str, bytes: &[u8]) -> Result<(), StoreError> {
    let write = || {
        let mut draft = tempfile::Builder::new().prefix(DRAFT).tempfile_in(folder)?;
        keep_private(draft.path())?;
        draft.write_all(bytes)?;
        put_in_place(draft, &folder.join(name))
    };
    write().map_err(StoreError::at(&folder.join(name)))
}

const DRAFT: &str = ".draft";

/// Removes a file or a whole folder, if it is there.
pub(super) fn remove(path: &Path) -> Result<(), StoreError> {
    match patiently(|| if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) })
    {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(StoreError::at(path)),
    }
}

/// Makes a file that only its owner can read.
pub(super) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.read(true).write(true).create_new(true).open(path)?;
    keep_private(path).map(|()| file)
}

/// A folder for a new store that is to take this one's place.
pub(super) fn draft_folder(folder: &Path) -> Result<tempfile::TempDir, StoreError> {
    tempfile::Builder::new().prefix(DRAFT).tempdir_in(folder).map_err(StoreError::at(folder))
}

/// Moves those of the named files that are there.
pub(super) fn move_files(names: &[&str], from: &Path, to: &Path) -> Result<(), StoreError> {
    for name in names.iter().filter(|name| from.join(name).exists()) {
        patiently(|| fs::rename(from.join(name), to.join(name)))
            .map_err(StoreError::at(&to.join(name)))?;
    }
    [to, from].iter().try_for_each(|folder| sync_folder(folder).map_err(StoreError::at(folder)))
}

// What is set aside has one of these names, and a number.
pub(super) const TORN: &str = "torn";
pub(super) const REPLACED: &str = "replaced";
pub(super) const SLED_REPLACED: &str = "sled-replaced";

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    fs::read_dir(folder)?.map(|entry| entry.map(name)).collect()
}

/// The names of all that was set aside, in order.
pub(super) fn set_aside(folder: &Path) -> Result<Vec<String>, StoreError> {
    let mut names = names_in(folder).map_err(StoreError::at(folder))?;
    names.retain(|name| {
        name.rsplit_once('-').is_some_and(|(stem, number)| {
            [TORN, REPLACED, SLED_REPLACED].contains(&stem) && number.parse::<u32>().is_ok()
        })
    });
    names.sort_unstable();
    Ok(names)
}

/// Removes the drafts that crashes have left.
pub(super) fn remove_drafts(folder: &Path) -> Result<(), StoreError> {
    for name in names_in(folder).map_err(StoreError::at(folder))? {
        // The first release had another name for a repair's draft.
        if name.starts_with(DRAFT) || name.starts_with(".repair") {
            remove(&folder.join(name))?;
        }
    }
    sync_folder(folder).map_err(StoreError::at(folder))
}

/// Fails unless the disk takes this many more bytes.
pub(super) fn require_room(folder: &Path, bytes: usize) -> Result<(), StoreError> {
    let probe = || {
        let mut draft = tempfile::Builder::new().prefix(DRAFT).tempfile_in(folder)?;
        draft.write_all(&vec![0xFF; bytes])?;
        crate::store::files::sync_data(draft.as_file())
    };
    probe().map_err(StoreError::at(folder))
}

/// The text of a kept file, if it is there.
#[cfg(feature = "club")]
pub(super) fn read_kept(folder: &Path, name: &str) -> io::Result<Option<String>> {
    /// More than anything that is kept, so that a device is not read without end.
    const MOST_BYTES: u64 = 1 << 24;
    match File::open(folder.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        file => Ok(Some(io::read_to_string(io::Read::take(file?, MOST_BYTES))?.trim().to_owned())),
    }
}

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
    Ok(names_in(folder)?.iter().all(|it| it == LOCK || it.starts_with(DRAFT) || is_litter(it)))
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
    // Windows cannot lock a file that is open for appending alone.
    let file = File::options().create(true).write(true).truncate(false).open(&path);
    let file = file.map_err(StoreError::at(&path))?;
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

pub(super) fn write_mark(folder: &Path, name: &str, end: &Position) -> Result<(), StoreError> {
    replace_file(folder, name, &end.encode())
}

/// Moves [`OPEN`] on. It needs no sync, since its earlier values are true too.
pub(super) fn advance_mark(folder: &Path, end: &Position) -> Result<(), StoreError> {
    let path = folder.join(OPEN);
    let file = File::options().write(true).open(&path);
    file.and_then(|mut file| file.write_all(&end.encode())).map_err(StoreError::at(&path))
}

/// A mark that cannot be read says nothing.
pub(super) fn read_mark(folder: &Path, name: &str) -> Option<Position> {
    Position::decode(&fs::read(folder.join(name)).ok()?)
}

/// The furthest that the journal is known to have been synced.
pub(super) fn read_floor(folder: &Path) -> Option<Position> {
    let marks = [OPEN, CLOSED].into_iter().filter_map(|name| read_mark(folder, name));
    marks.max_by_key(|mark| mark.offset)
}
