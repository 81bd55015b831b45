use std::fmt;
use std::path::{Path, PathBuf};

use super::paths::{self, Input};
use super::{ClubError, Refusal};
use crate::lang::Lang;
use crate::log::{Erasure, GameLog};
use crate::store::Snapshot;
use crate::verify::{Finding, Item, Reading, Source};

/// Why a game of a duplicate group is not shown.
pub(crate) const WITHHELD: &str =
    "other tables of its duplicate group are still playing the same cards";

/// Places to read games from: stores, log files, transcripts, folders of them, or `-` for standard input.
pub struct Inputs {
    pub(crate) each: Vec<Input>,
    pub(crate) lang: Lang,
    pub(super) on_note: fn(&str),
    /// The files of searched folders that hold no games by their names.
    pub(super) skipped: Vec<PathBuf>,
    /// The `league.toml` at the top of each folder that has one.
    pub(super) policies: Vec<PathBuf>,
}

impl Inputs {
    /// What these paths name or hold. A path that cannot be read gives a finding when it is used.
    pub fn find(paths: impl IntoIterator<Item: AsRef<Path>>) -> Inputs {
        let (mut each, mut skipped, mut policies) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            each.extend(paths::find(path.as_ref(), &mut skipped));
            policies.extend(Some(path.as_ref().join("league.toml")).filter(|it| it.is_file()));
        }
        Inputs { each, lang: Lang::default(), on_note: |_| {}, skipped, policies }
    }

    /// Sets the language of findings about the rules.
    pub fn lang(self, lang: Lang) -> Inputs {
        Inputs { lang, ..self }
    }

    /// Sets the rules of score sheets and typed rounds. Only a path that names such a file is read as one.
    pub fn reading(mut self, reading: Reading) -> Inputs {
        self.each.iter_mut().for_each(|input| input.reading = reading);
        self
    }

    /// Sets who is told what is worth knowing and is no fault, such as a write that a crash tore.
    pub fn on_note(self, on_note: fn(&str)) -> Inputs {
        Inputs { on_note, ..self }
    }

    pub(crate) fn make_rereadable(&mut self) -> Result<(), ClubError> {
        self.each.iter_mut().try_for_each(|input| {
            let made = input.make_rereadable();
            made.map_err(|error| Refusal::unusable(format!("cannot read {}: {error}", input.name)))
        })
    }

    /// Hands over every item but the notes, until `take` fails. `only` leaves out all other games.
    pub(crate) fn each_item<E: Send>(
        &self,
        only: Option<&str>,
        mut take: impl FnMut(Item) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        self.each_source(|source| self.read(source.only(only), &mut take))
    }

    /// Opens each file or store in turn.
    pub(super) fn each_source<E>(
        &self,
        mut take: impl FnMut(Source<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each
            .iter()
            .try_for_each(|input| input.open(|path| Snapshot::open(path), &(), &mut take))
    }

    /// [`Inputs::each_item`], for one of them.
    pub(super) fn read<E: Send>(
        &self,
        source: Source<'_>,
        mut take: impl FnMut(Item) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        source.lang(self.lang).try_for_each(|item| match item {
            Item::Note(note) => {
                (self.on_note)(&note);
                Ok(())
            }
            item => take(item),
        })
    }
}

impl Item {
    /// The problem that this is or has.
    pub(crate) fn problem(&self) -> Option<&Finding> {
        match self {
            Item::Game(game) => game.problem.as_ref(),
            Item::Problem(problem) => Some(problem),
            Item::Record(_) | Item::Note(_) => None,
        }
    }

    /// The erasure, if this is one.
    pub(crate) fn erasure(&self) -> Option<Erasure> {
        if let Item::Record(record) = self { Erasure::of(record) } else { None }
    }

    /// The game, if this is one. It fails for any problem.
    pub(crate) fn valid_game(&self) -> Result<Option<&GameLog>, ClubError> {
        match (self.problem(), self) {
            (Some(problem), _) => Err(problem.into()),
            (None, Item::Game(game)) => Ok(game.log.as_ref()),
            _ => Ok(None),
        }
    }

    /// Fails for a game whose cards must not be given away yet.
    pub(crate) fn refuse_withheld(&self) -> Result<(), ClubError> {
        match self {
            Item::Game(game) if game.withheld => {
                let id = game.log.as_ref().map_or("", GameLog::id);
                Err(Refusal::unusable(format!("the game {id:?} is withheld: {WITHHELD}")))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.each.iter().map(|input| &input.name)).finish()
    }
}
