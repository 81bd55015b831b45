//! An ordered map that is derived from the journal, and stands for it up to one position.
//!
//! Recent changes are in memory, and are committed to redb in batches, with their position. The
//! file can be thrown away at any time, and is when anything is wrong with it.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::Bound;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use redb::{Database, ReadOnlyTable, ReadableDatabase, ReadableTable, TableDefinition};

use super::blocks::{Blocks, Files};
use super::folder::{self, INDEX, INDEX_SUMS};
use super::frame::Position;
use crate::store::{StoreError, lock};

/// A journal below this size is checked in full at each opening, and its index has no file.
const SMALL_JOURNAL_BYTES: u64 = 1 << 20;
/// How many changes a rebuild gathers for one commit.
const BATCH: usize = 100_000;
const CACHE_BYTES: usize = 16 << 20;
/// Another layout of keys or values needs another name, which makes older files count as missing.
const TABLE: TableDefinition<'_, &[u8], &[u8]> = TableDefinition::new("index 2");
/// The empty key holds the position.
const END: &[u8] = &[];

/// A key, and its new value or none to remove it.
pub(super) type Change = (Vec<u8>, Option<Vec<u8>>);
/// Keys in order, with their values. Nothing should be taken from it after an error.
pub(super) type Entries<'a> = Box<dyn Iterator<Item = Result<Change, StoreError>> + 'a>;
type Layer = BTreeMap<Vec<u8>, Option<Vec<u8>>>;
type Table = ReadOnlyTable<&'static [u8], &'static [u8]>;

pub(super) struct Index {
    path: PathBuf,
    state: Mutex<State>,
    /// Locked throughout a commit.
    file: Mutex<IndexFile>,
    /// Why the file could not be read.
    damage: OnceLock<String>,
}

enum IndexFile {
    NotMade,
    Open(Database),
    /// A commit has failed. Reads may still need the database, and changes stay in memory.
    Failed {
        _database: Option<Database>,
    },
}

#[derive(Clone)]
struct State {
    /// The newest changes, and those that are being committed. A change copies the first while a
    /// view holds it.
    layers: [Arc<Layer>; 2],
    table: Option<Arc<Table>>,
    end: Position,
    /// Where the journal ended when the last commit began.
    committed: u64,
}

/// The index as it was at one moment. The file cannot reuse its pages meanwhile, so keep it briefly.
pub(super) struct View<'a> {
    index: &'a Index,
    state: State,
}

/// redb may panic on a file that it did not write.
fn guarded<T>(work: impl FnOnce() -> Result<T, redb::Error>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| "its file is not as it was written".to_owned())?
        .map_err(|error| error.to_string())
}

fn database(
    path: &Path,
    open: impl Fn(&Path) -> std::io::Result<File>,
) -> Result<Database, redb::Error> {
    let file = Files { pages: open(path)?, sums: open(&path.with_file_name(INDEX_SUMS))? };
    Ok(Database::builder().set_cache_size(CACHE_BYTES).create_with_backend(Blocks::new(file)?)?)
}

impl Index {
    fn new(folder: &Path, file: IndexFile, table: Option<Table>, end: Position) -> Index {
        let (layers, table) = (Default::default(), table.map(Arc::new));
        Index {
            path: folder.join(INDEX),
            state: Mutex::new(State { layers, table, end, committed: end.offset }),
            file: Mutex::new(file),
            damage: OnceLock::new(),
        }
    }

    /// The index of an empty journal, in the place of any other.
    pub(super) fn empty(folder: &Path) -> Result<Index, StoreError> {
        [INDEX, INDEX_SUMS].iter().try_for_each(|name| folder::remove(&folder.join(name)))?;
        Ok(Index::new(folder, IndexFile::NotMade, None, Position::START))
    }

    /// None unless the folder has a whole index that can be read.
    pub(super) fn open(folder: &Path) -> Option<Index> {
        let open = |path: &Path| File::options().read(true).write(true).open(path);
        let opened = guarded(|| {
            let database = database(&folder.join(INDEX), open)?;
            let table = database.begin_read()?.open_table(TABLE)?;
            let end = table.get(END)?.and_then(|bytes| Position::decode(bytes.value()));
            let end = end.filter(|end| *end != Position::START);
            Ok(end.map(|end| Index::new(folder, IndexFile::Open(database), Some(table), end)))
        });
        opened.ok()?
    }

    pub(super) fn end(&self) -> Position {
        lock(&self.state).end
    }

    pub(super) fn uncommitted_bytes(&self) -> u64 {
        let state = lock(&self.state);
        state.end.offset.saturating_sub(state.committed)
    }

    /// Takes the changes that the journal has made up to `end`.
    pub(super) fn apply(&self, changes: Vec<Change>, end: Position) {
        let mut state = lock(&self.state);
        Arc::make_mut(&mut state.layers[0]).extend(changes);
        state.end = end;
    }

    /// Takes changes that stand for no position yet. Until [`Index::apply`] gives one, a kill leaves
    /// the file as it was, or one that does not open.
    pub(super) fn apply_some(&self, changes: Vec<Change>) -> Result<(), StoreError> {
        self.apply(changes, Position::START);
        let is_full = lock(&self.state).layers[0].len() >= BATCH;
        if is_full { self.commit() } else { Ok(()) }
    }

    /// Writes the changes to the file, durably. Only the first failure is an error.
    pub(super) fn commit(&self) -> Result<(), StoreError> {
        let mut file = lock(&self.file);
        let mut state = lock(&self.state);
        let (end, count) = (state.end, state.layers[0].len());
        state.committed = end.offset;
        let is_due = match *file {
            IndexFile::NotMade => end.offset >= SMALL_JOURNAL_BYTES || count >= BATCH,
            IndexFile::Open(_) => count > 0,
            IndexFile::Failed { .. } => false,
        };
        if !is_due || self.damage.get().is_some() {
            return Ok(());
        }
        state.layers.swap(0, 1);
        let changes = state.layers[1].clone();
        drop(state);

        let mut open = match std::mem::replace(&mut *file, IndexFile::NotMade) {
            IndexFile::Open(database) => Some(database),
            _ => None,
        };
        let written = guarded(|| {
            let database = match open.take() {
                Some(database) => database,
                None => database(&self.path, folder::create_private)?,
            };
            write(open.insert(database), &changes, end)
        });
        match (written, open) {
            (Ok(table), Some(database)) => {
                *file = IndexFile::Open(database);
                let mut state = lock(&self.state);
                (state.layers[1], state.table) = (Arc::default(), Some(Arc::new(table)));
                Ok(())
            }
            (written, _database) => {
                *file = IndexFile::Failed { _database };
                folder::remove(&self.path)?;
                written.map(drop).map_err(|cause| self.failure(&cause))
            }
        }
    }

    fn failure(&self, cause: &str) -> StoreError {
        let advice = "the index is made anew when the store is opened again";
        StoreError::at(&self.path)(std::io::Error::other(format!("{cause}; {advice}")))
    }

    /// Throws the file away, so that the next opening checks all and makes another.
    pub(super) fn discard(&self, cause: String) -> StoreError {
        // If it stays, its damage is met again.
        let _ = folder::remove(&self.path);
        self.failure(self.damage.get_or_init(|| cause))
    }

    pub(super) fn health(&self) -> Result<(), StoreError> {
        self.damage.get().map_or(Ok(()), |cause| Err(self.failure(cause)))
    }

    fn read<T>(&self, work: impl FnOnce() -> Result<T, redb::Error>) -> Result<T, StoreError> {
        guarded(work).map_err(|cause| self.discard(cause))
    }

    fn stored(&self, table: Option<&Table>, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        let Some(table) = table else { return Ok(None) };
        self.read(|| Ok(table.get(key)?.map(|value| value.value().to_vec())))
    }

    pub(super) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        let state = lock(&self.state);
        if let Some(value) = state.recent(key) {
            return Ok(value);
        }
        let table = state.table.clone();
        drop(state);
        self.stored(table.as_deref(), key)
    }

    pub(super) fn view(&self) -> View<'_> {
        View { index: self, state: lock(&self.state).clone() }
    }
}

fn write(database: &Database, changes: &Layer, end: Position) -> Result<Table, redb::Error> {
    let mut transaction = database.begin_write()?;
    // Or opening after a kill would read the whole file.
    transaction.set_quick_repair(true);
    let mut table = transaction.open_table(TABLE)?;
    for (key, value) in changes {
        match value {
            Some(value) => table.insert(&key[..], &value[..])?,
            None => table.remove(&key[..])?,
        };
    }
    table.insert(END, &end.encode()[..])?;
    drop(table);
    transaction.commit()?;
    Ok(database.begin_read()?.open_table(TABLE)?)
}

impl State {
    fn recent(&self, key: &[u8]) -> Option<Option<Vec<u8>>> {
        self.layers.iter().find_map(|layer| layer.get(key)).cloned()
    }
}

impl View<'_> {
    pub(super) fn index(&self) -> &Index {
        self.index
    }

    pub(super) fn end(&self) -> Position {
        self.state.end
    }

    pub(super) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        let stored = || self.index.stored(self.state.table.as_deref(), key);
        self.state.recent(key).map_or_else(stored, Ok)
    }

    /// The keys from `from` on and before `before`, rising or falling. Each has a value.
    pub(super) fn range(
        &self,
        from: &[u8],
        before: &[u8],
        falling: bool,
    ) -> Result<Entries<'_>, StoreError> {
        let bounds = (Bound::Included(from.min(before)), Bound::Excluded(before));
        let mut sources: Vec<Entries<'_>> = Vec::new();
        for layer in &self.state.layers {
            let mut range = layer.range::<[u8], _>(bounds);
            let next = move || if falling { range.next_back() } else { range.next() };
            let entries = std::iter::from_fn(next);
            sources.push(Box::new(entries.map(|(key, value)| Ok((key.clone(), value.clone())))));
        }
        if let Some(table) = self.state.table.as_ref().filter(|_| from < before) {
            let mut range = self.index.read(|| Ok(table.range(from..before)?))?;
            sources.push(Box::new(std::iter::from_fn(move || {
                let next = self.index.read(|| {
                    let entry =
                        if falling { range.next_back() } else { range.next() }.transpose()?;
                    Ok(entry.map(|(key, value)| (key.value().into(), Some(value.value().into()))))
                });
                next.transpose()
            })));
        }
        Ok(Box::new(merge(sources, falling).filter(|entry| !matches!(entry, Ok((_, None))))))
    }
}

/// One order of several. Of equal keys, that of the first source counts.
pub(super) fn merge(sources: Vec<Entries<'_>>, falling: bool) -> Entries<'_> {
    let mut sources: Vec<_> = sources.into_iter().map(Iterator::peekable).collect();
    Box::new(std::iter::from_fn(move || {
        let heads =
            sources.iter_mut().enumerate().filter_map(|(at, source)| Some((at, source.peek()?)));
        let (first, _) = heads.min_by(|(_, a), (_, b)| match (a, b) {
            (Ok((a, _)), Ok((b, _))) if falling => b.cmp(a),
            (Ok((a, _)), Ok((b, _))) => a.cmp(b),
            _ => a.is_ok().cmp(&b.is_ok()),
        })?;
        let entry = sources[first].next()?;
        if let Ok((key, _)) = &entry {
            for source in &mut sources[first + 1..] {
                source.next_if(|other| other.as_ref().is_ok_and(|(other, _)| other == key));
            }
        }
        Some(entry)
    }))
}

impl Drop for Index {
    fn drop(&mut self) {
        let table = lock(&self.state).table.take();
        let file = std::mem::replace(&mut *lock(&self.file), IndexFile::NotMade);
        // redb writes as it closes. If that fails, the next opening finds out.
        let _ = catch_unwind(AssertUnwindSafe(|| drop((table, file))));
    }
}
