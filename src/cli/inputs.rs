//! The games that a command's PATH and STORE arguments stand for.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, anyhow, bail, ensure};

use crate::Lang;
use crate::cli::output;
use crate::club::{ClubError, Inputs};
use crate::log::{Change, Erasure, GameLog, Origin, Record, Status};
use crate::store::{Store, display_name};
use crate::tournament::evening::Chains;
use crate::verify::{Finding, Item, ReadGame, why_none};

/// Notes go to standard error, each once, though a command may read its paths several times.
pub fn find(paths: &[impl AsRef<Path>], lang: Lang) -> Inputs {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    Inputs::find(paths).lang(lang).on_note(|note| {
        if TOLD.lock().unwrap_or_else(PoisonError::into_inner).insert(note.into()) {
            output::note(note);
        }
    })
}

/// The one game that a command is about.
pub struct Selected {
    /// The game as far as it is valid.
    pub log: GameLog,
    /// What is wrong with it, or with its file.
    pub problem: Option<Finding>,
    pub records: Vec<Record>,
}

/// Whether people are still playing the cards in this log. A game that began on paper has none.
pub fn has_secret_cards(log: &GameLog) -> bool {
    log.status() == Status::Running && log.header().origin() == Origin::Live && !began_on_paper(log)
}

fn began_on_paper(log: &GameLog) -> bool {
    log.entries().next().is_some_and(|(first, _)| matches!(first.change, Change::Paper(_)))
}

/// Whether a ruling has stopped this table of a present round, so that an undo would set its cards in play again.
pub fn may_play_on(log: &GameLog, chains: &Chains) -> bool {
    let mut own =
        chains.openings().iter().filter(|it| Some(it.hash()) == log.header().commitment());
    let is_present = |opening| {
        let (evening, _) = chains.fold(opening);
        evening
            .present_round()
            .is_some_and(|round| round.tables.iter().any(|table| table.game == log.id()))
    };
    log.is_suspended() && !began_on_paper(log) && own.any(is_present)
}

impl Selected {
    /// Every command that shows a game's cards goes through here. A log that stops at a bad step
    /// only looks as if it were running.
    pub fn for_showing(self, include_running: bool) -> anyhow::Result<Selected> {
        let is_cut = self.problem.as_ref().is_some_and(|problem| problem.step.is_some());
        ensure!(
            include_running || is_cut || !has_secret_cards(&self.log),
            "the game is still running, and this shows hidden cards: pass --include-running to see them"
        );
        ensure!(
            include_running || !may_play_on(&self.log, &Chains::of(&self.records)),
            "the table may play on until the next round is called, and this shows hidden cards: pass --include-running to see them"
        );
        Ok(self)
    }
}

pub fn select(path: &Path, id: Option<&str>, lang: Lang) -> anyhow::Result<Selected> {
    select_among(&find(&[path], lang), path, id)
}

/// [`select`], for a command that has found the inputs of `path` and will read them again.
pub fn select_among(inputs: &Inputs, path: &Path, id: Option<&str>) -> anyhow::Result<Selected> {
    let (mut chosen, mut problem, mut records): (Option<Box<ReadGame>>, _, _) =
        (None, None, Vec::new());
    inputs.each_item(id, |item| {
        item.refuse_withheld()?;
        problem = problem.take().or(item.problem().cloned());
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
        (None, Some(problem)) => Err(ClubError::from(&problem).into()),
        (None, None) => {
            Err(no_game(path, id, &Vec::from_iter(records.iter().filter_map(Erasure::of))))
        }
    }
}

/// The error for a path that lacks the game `id`, or has no games at all.
pub fn no_game(path: &Path, id: Option<&str>, erasures: &[Erasure]) -> anyhow::Error {
    let why = why_none(erasures.iter());
    match id {
        Some(id) => anyhow!("{} holds no game {id:?}{why}", display_name(path)),
        None => anyhow!("{} holds no games{why}", display_name(path)),
    }
}

/// Opens a store for writing, and passes on what it has to tell.
pub fn open_store(location: &Path, may_create: bool) -> anyhow::Result<Store> {
    let store = if may_create { Store::open_or_create(location) } else { Store::open(location) }?;
    store.notices().iter().for_each(output::note);
    Ok(store)
}

/// Where `play` and `serve` keep their games, unless they are told: in the system's usual place.
pub fn default_store() -> anyhow::Result<PathBuf> {
    let named =
        |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let store = |data: PathBuf| data.join("amerikaner-replay").join("games");
    let in_home = |path| env::home_dir().map(|home| store(home.join(path)));
    let usual = match env::consts::OS {
        "windows" => named("LOCALAPPDATA").map(store),
        "macos" => in_home("Library/Application Support"),
        _ => None,
    };
    // The first release had Linux's place on every system.
    let first = in_home(".local/share");
    let kept = first.clone().filter(|first| first.exists());
    let chosen = named("XDG_DATA_HOME").map(store).or(kept).or(usual).or(first);
    chosen.context("there is no home folder, so name a --store")
}
