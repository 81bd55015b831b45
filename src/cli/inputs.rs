//! From a PATH argument to the sources of games that it stands for.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use indicatif::ProgressBar;
use walkdir::WalkDir;

use crate::Lang;
use crate::cli::output::{self, Failure};
use crate::log::{GameLog, Record};
use crate::store::{Snapshot, Store, StoreError, display_name};
use crate::verify::{Finding, Item, ReadGame, Source};

pub struct Input {
    pub name: String,
    kind: Kind,
}

/// One of the ways to open a store for reading.
pub type OpenSnapshot = fn(&Path) -> Result<Snapshot, StoreError>;

enum Kind {
    File(PathBuf),
    Store(PathBuf),
    Stdin,
    /// Standard input or a pipe, kept so that it can be read again.
    Spooled(tempfile::NamedTempFile),
    Failed(Box<Finding>),
}

/// The files and stores that these paths name or hold.
pub fn find(paths: &[PathBuf]) -> Vec<Input> {
    paths.iter().flat_map(|path| find_one(path)).collect()
}

fn find_one(path: &Path) -> Vec<Input> {
    if path == Path::new("-") {
        return vec![Input { name: "stdin".into(), kind: Kind::Stdin }];
    }
    if Snapshot::is_store(path) {
        return vec![Input::at(path, Kind::Store)];
    }
    if !path.is_dir() {
        return vec![Input::at(path, Kind::File)];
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
            Err(error) if error.loop_ancestor().is_none() => {
                found.push(Input::failed(path, "unreadable", error))
            }
            _ => {}
        }
    }
    if found.is_empty() {
        found.push(Input::failed(
            path,
            "no-games",
            "the folder holds no .jsonl or .amlog file, and no store",
        ));
    }
    found
}

fn holds_games(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    // macOS leaves `._` files beside those that it copies to other disks.
    (name.ends_with(".jsonl") || name.ends_with(".amlog")) && !name.starts_with("._")
}

impl Input {
    fn at(path: &Path, kind: fn(PathBuf) -> Kind) -> Input {
        Input { name: display_name(path), kind: kind(path.to_owned()) }
    }

    fn failed(path: &Path, code: &'static str, cause: impl ToString) -> Input {
        Input {
            name: display_name(path),
            kind: Kind::Failed(Box::new(Finding::unchecked(code, cause))),
        }
    }

    /// The bytes to read, as far as that is known beforehand.
    pub fn size(&self) -> u64 {
        match &self.kind {
            Kind::File(path) => path.metadata().map_or(0, |found| found.len()),
            _ => 0,
        }
    }

    pub fn make_rereadable(&mut self) -> io::Result<()> {
        let mut pipe: Box<dyn io::Read> = match &self.kind {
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

    /// Opens the input for `read`.
    /// `bar` advances by the bytes of a file; a store lengthens it by its games.
    pub fn open<T>(
        &self,
        open_store: OpenSnapshot,
        bar: &ProgressBar,
        read: impl FnOnce(Source<'_>) -> T,
    ) -> T {
        let file = |path: &Path| match File::open(path) {
            Ok(file) => Source::reader(&self.name, bar.wrap_read(file)),
            Err(error) => Source::failed(&self.name, Finding::unchecked("unreadable", error)),
        };
        match &self.kind {
            Kind::File(path) => read(file(path)),
            Kind::Spooled(spool) => read(file(spool.path())),
            Kind::Stdin => read(Source::reader(&self.name, io::stdin())),
            Kind::Failed(problem) => read(Source::failed(&self.name, (**problem).clone())),
            Kind::Store(path) => match open_store(path) {
                Ok(snapshot) => {
                    bar.inc_length(snapshot.game_count() as u64 * STORED_GAME_BYTES);
                    read(Source::store(&self.name, &snapshot))
                }
                Err(error) => read(Source::failed(&self.name, error.into())),
            },
        }
    }

    /// Advances the bar for one game of a store.
    pub fn count_game(&self, bar: &ProgressBar) {
        if matches!(self.kind, Kind::Store(_)) {
            bar.inc(STORED_GAME_BYTES);
        }
    }
}

/// What a game of a store weighs in a progress bar.
const STORED_GAME_BYTES: u64 = 30_000;

/// Hands over every item of these inputs, until `take` fails. Notes go to standard error.
pub fn each_item(
    inputs: &[Input],
    only: Option<&str>,
    lang: Lang,
    mut take: impl FnMut(Item) -> anyhow::Result<()> + Send,
) -> anyhow::Result<()> {
    inputs.iter().try_for_each(|input| {
        input.open(
            |path| Snapshot::open(path),
            &ProgressBar::hidden(),
            |source| {
                source.only(only).lang(lang).try_for_each(|item| match item {
                    Item::Note(note) => {
                        output::note(note);
                        Ok(())
                    }
                    item => take(item),
                })
            },
        )
    })
}

/// The problem that an item is or has.
pub fn problem_of(item: &Item) -> Option<&Finding> {
    match item {
        Item::Game(game) => game.problem.as_ref(),
        Item::Problem(problem) => Some(problem),
        _ => None,
    }
}

/// Hands over every game of these paths, and fails at the first problem.
pub fn each_valid_game(
    paths: &[PathBuf],
    lang: Lang,
    mut take: impl FnMut(&GameLog) -> anyhow::Result<()> + Send,
) -> anyhow::Result<()> {
    each_item(&find(paths), None, lang, |item| match (problem_of(&item), &item) {
        (Some(problem), _) => Err(Failure::of(problem, lang).into()),
        (None, Item::Game(game)) => game.log.iter().try_for_each(&mut take),
        _ => Ok(()),
    })
}

/// Why a game of a duplicate group is not shown.
pub const WITHHELD: &str = "other tables of its duplicate group are still playing the same cards";

/// Fails for a game whose cards must not be given away yet.
pub fn refuse_withheld(item: &Item) -> anyhow::Result<()> {
    match item {
        Item::Game(game) if game.withheld => bail!(
            "the game {:?} is withheld: {WITHHELD}",
            game.log.as_ref().map_or("", GameLog::id)
        ),
        _ => Ok(()),
    }
}

/// The one game that a command is about.
pub struct Selected {
    /// The game as far as it is valid.
    pub log: GameLog,
    /// What is wrong with it, or with its file.
    pub problem: Option<Finding>,
    pub records: Vec<Record>,
}

pub fn select(path: &Path, id: Option<&str>, lang: Lang) -> anyhow::Result<Selected> {
    select_among(&find_one(path), path, id, lang)
}

/// [`select`], for a command that has found the inputs of `path` and will read them again.
pub fn select_among(
    inputs: &[Input],
    path: &Path,
    id: Option<&str>,
    lang: Lang,
) -> anyhow::Result<Selected> {
    let (mut chosen, mut problem, mut records): (Option<Box<ReadGame>>, _, _) =
        (None, None, Vec::new());
    each_item(inputs, id, lang, |item| {
        refuse_withheld(&item)?;
        problem = problem.take().or(problem_of(&item).cloned());
        match item {
            Item::Game(game) if game.log.is_some() => {
                let head = |game: &ReadGame| game.log.as_ref().map(GameLog::head);
                if chosen.as_ref().is_some_and(|first| head(first) != head(&game)) {
                    let hint = if id.is_some() {
                        " with that id; name one file"
                    } else {
                        "; choose one with --game (`list` shows the ids)"
                    };
                    bail!("{} holds several games{hint}", display_name(path));
                }
                chosen = Some(game);
            }
            Item::Record(record) => records.push(record),
            _ => {}
        }
        Ok(())
    })?;
    match (chosen.and_then(|game| game.log), problem) {
        (Some(log), problem) => Ok(Selected { log, problem, records }),
        (None, Some(problem)) => Err(Failure::of(&problem, lang).into()),
        (None, None) => Err(no_game(path, id)),
    }
}

/// The error for a path that lacks the game `id`, or has no games at all.
pub fn no_game(path: &Path, id: Option<&str>) -> anyhow::Error {
    match id {
        Some(id) => anyhow!("{} holds no game {id:?}", display_name(path)),
        None => anyhow!("{} holds no games", display_name(path)),
    }
}

/// Opens a store for writing, and passes on what it has to tell.
pub fn open_store(location: &Path, may_create: bool) -> anyhow::Result<Store> {
    let store = if may_create { Store::open_or_create(location) } else { Store::open(location) }?;
    store.notices().iter().for_each(output::note);
    Ok(store)
}
