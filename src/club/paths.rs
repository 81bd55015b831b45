//! From a path to the files and stores that it stands for.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::lang::words;
use crate::store::{Snapshot, StoreError, display_name};
use crate::verify::{Code, EvidenceKind, Finding, Reading, Source};

/// What a game of a store weighs in a [`Meter`], in bytes.
const STORED_GAME_BYTES: u64 = 30_000;

pub(crate) struct Input {
    pub(crate) name: String,
    kind: Kind,
    pub(super) reading: Reading,
    /// Whether a path names it. One that is only found in a folder is no evidence of the auditor's.
    is_named: bool,
}

enum Kind {
    File(PathBuf),
    Store(PathBuf),
    Stdin,
    /// Standard input or a pipe, kept so that it can be read again.
    Spooled(tempfile::NamedTempFile),
    Failed(Box<Finding>),
}

/// One of the ways to open a store for reading.
pub(crate) type OpenSnapshot = fn(&Path) -> Result<Snapshot, StoreError>;

/// Is told how much there is to read, and how much has been.
pub(crate) trait Meter: Sync {
    fn lengthen(&self, _amount: u64) {}
    fn advance(&self, _amount: u64) {}
}

impl Meter for () {}

struct Metered<'a>(File, &'a dyn Meter);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.advance(length as u64))
    }
}

/// The files and stores that a path names or holds. There is at least one, which may be a failure.
/// `skipped` gets the other files of a folder, but for hidden ones and the system's own.
pub(crate) fn find(path: &Path, skipped: &mut Vec<PathBuf>) -> Vec<Input> {
    if path == Path::new("-") {
        return vec![Input {
            name: "stdin".into(),
            kind: Kind::Stdin,
            is_named: false,
            reading: Reading::default(),
        }];
    }
    if Snapshot::is_store(path) {
        return vec![Input::at(path, Kind::Store)];
    }
    if !path.is_dir() {
        return vec![Input { is_named: true, ..Input::at(path, Kind::File) }];
    }
    let mut found = Vec::new();
    let mut walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() && Snapshot::is_store(entry.path()) => {
                found.push(Input::at(entry.path(), Kind::Store));
                walk.skip_current_dir();
            }
            Ok(entry) if entry.file_type().is_file() && holds_games(entry.path()) => {
                found.push(Input::at(entry.path(), Kind::File))
            }
            Ok(entry) if entry.file_type().is_file() && is_in_sight(entry.path(), path) => {
                skipped.push(entry.into_path())
            }
            Err(error) if error.loop_ancestor().is_none() => {
                found.push(Input::failed(path, Finding::quoting(Code::Unreadable, error)))
            }
            _ => {}
        }
    }
    if found.is_empty() {
        let cause = words!(
            "the folder holds no .jsonl or .amlog file, and no store",
            "mappen har ingen .jsonl- eller .amlog-fil, og ikke noe lager"
        );
        found.push(Input::failed(path, Finding::new(Code::NoGames, cause)));
    }
    found
}

fn is_in_sight(file: &Path, folder: &Path) -> bool {
    let is_hidden = |name: &std::ffi::OsStr| {
        name.as_encoded_bytes().starts_with(b".")
            || ["Thumbs.db", "desktop.ini"].iter().any(|it| name.eq_ignore_ascii_case(it))
    };
    !file.strip_prefix(folder).unwrap_or(file).iter().any(is_hidden)
}

fn holds_games(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    // macOS leaves `._` files beside those that it copies to other disks.
    (name.ends_with(".jsonl") || name.ends_with(".amlog")) && !name.starts_with("._")
}

impl Input {
    fn at(path: &Path, kind: fn(PathBuf) -> Kind) -> Input {
        Input {
            name: display_name(path),
            kind: kind(path.to_owned()),
            is_named: false,
            reading: Reading::default(),
        }
    }

    fn failed(path: &Path, problem: Finding) -> Input {
        let problem = Box::new(problem);
        Input {
            name: display_name(path),
            kind: Kind::Failed(problem),
            is_named: false,
            reading: Reading::default(),
        }
    }

    /// Whether it stands for a folder without games.
    pub(super) fn is_empty_folder(&self) -> bool {
        matches!(&self.kind, Kind::Failed(problem) if problem.code == Code::NoGames.name())
    }

    /// Its path, if it is a file that holds evidence, and which kind.
    pub(super) fn as_evidence(&self) -> Option<(&Path, EvidenceKind)> {
        let Kind::File(path) = &self.kind else { return None };
        let (file, mut start) =
            (Some(path).filter(|path| path.is_file() && self.is_named)?, Vec::new());
        File::open(file).and_then(|file| file.take(1 << 20).read_to_end(&mut start)).ok()?;
        let kind = EvidenceKind::of(&start)
            .filter(|&kind| kind == EvidenceKind::Witness || !holds_games(path));
        Some((path, kind?))
    }

    /// The bytes to read, as far as that is known beforehand.
    pub(crate) fn size(&self) -> u64 {
        match &self.kind {
            Kind::File(path) => path.metadata().map_or(0, |found| found.len()),
            _ => 0,
        }
    }

    pub(crate) fn make_rereadable(&mut self) -> io::Result<()> {
        let mut pipe: Box<dyn Read> = match &self.kind {
            Kind::Stdin => Box::new(io::stdin()),
            Kind::File(path) if path.metadata().is_ok_and(|found| !found.is_file()) => {
                Box::new(File::open(path)?)
            }
            _ => return Ok(()),
        };
        let mut spool = tempfile::NamedTempFile::new()?;
        io::copy(&mut pipe, &mut spool)?;
        self.kind = Kind::Spooled(spool);
        Ok(())
    }

    /// Opens the input for `read`. `meter` advances by the bytes of a file; a store lengthens it by
    /// its games.
    pub(crate) fn open<T>(
        &self,
        open_store: OpenSnapshot,
        meter: &dyn Meter,
        read: impl FnOnce(Source<'_>) -> T,
    ) -> T {
        let file = |path: &Path| match File::open(path) {
            Ok(file) => Source::reader_with(&self.name, Metered(file, meter), &self.reading),
            Err(error) => Source::failed(&self.name, Finding::quoting(Code::Unreadable, error)),
        };
        match &self.kind {
            Kind::File(path) => read(file(path)),
            Kind::Spooled(spool) => read(file(spool.path())),
            Kind::Stdin => read(Source::reader(&self.name, io::stdin())),
            Kind::Failed(problem) => read(Source::failed(&self.name, (**problem).clone())),
            Kind::Store(path) => match open_store(path) {
                Ok(snapshot) => {
                    meter.lengthen(snapshot.game_count() as u64 * STORED_GAME_BYTES);
                    read(Source::store(&self.name, &snapshot))
                }
                Err(error) => read(Source::failed(&self.name, error.into())),
            },
        }
    }

    /// Advances the meter for one game of a store.
    pub(crate) fn count_game(&self, meter: &dyn Meter) {
        if matches!(self.kind, Kind::Store(_)) {
            meter.advance(STORED_GAME_BYTES);
        }
    }
}
