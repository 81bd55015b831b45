//! Games from elsewhere, checked and then stored.

use super::{Club, ClubError, Inputs};
use crate::log::{GameLog, Record, RecordKind};
use crate::store::{Added, Store};
use crate::verify::Item;

/// Inputs in which every game was found valid, so that an import stores all of them or none.
#[derive(Debug)]
pub struct Import(Inputs);

impl Import {
    /// Reads the inputs through. The error names every bad game.
    pub fn check(mut inputs: Inputs) -> Result<Import, ClubError> {
        inputs.make_rereadable()?;
        let (mut problems, mut has_games) = (Vec::new(), false);
        inputs.each_item(None, |item| {
            has_games |= matches!(item, Item::Game(_));
            problems.extend(item.problem().cloned());
            item.refuse_withheld()
        })?;
        match (problems.is_empty(), has_games) {
            (false, _) => Err(ClubError::Found(problems)),
            (true, false) => Err(ClubError::Refused("there are no games to import".into())),
            (true, true) => Ok(Import(inputs)),
        }
    }
}

/// What became of the games of an import.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// Those that were stored.
    pub new: u64,
    /// Those of which the store had a shorter copy.
    pub extended: u64,
    /// Those that were there already.
    pub unchanged: u64,
    /// The ids of those that were not stored, since the store has another game of that id.
    pub refused: Vec<String>,
}

impl Club {
    /// Stores checked games. Importing again changes nothing, and a longer copy of a stored game
    /// extends it.
    pub fn import(&self, Import(inputs): Import) -> Result<Imported, ClubError> {
        let mut importer = Importer::new(self.store.clone());
        inputs.each_item(None, |item| match item {
            // A seal speaks of the whole store that it was made of. Only a backup carries that over.
            Item::Record(record) if record.kind() == RecordKind::Seal => Ok(()),
            item => importer.take(item),
        })?;
        importer.finish(true)
    }
}

/// Adds games to a store, many to a sync.
pub(crate) struct Importer {
    pub(crate) store: Store,
    games: Vec<GameLog>,
    records: Vec<Record>,
    /// Stored last, and only if every game was: a store must not hold a seal that it contradicts.
    seals: Vec<Record>,
    waiting_entries: u64,
    outcome: Imported,
}

impl Importer {
    const ENTRIES_PER_SYNC: u64 = 100_000;

    pub(crate) fn new(store: Store) -> Importer {
        let (games, records, seals, outcome) = Default::default();
        Importer { store, games, records, seals, waiting_entries: 0, outcome }
    }

    pub(super) fn take(&mut self, item: Item) -> Result<(), ClubError> {
        item.valid_game()?;
        match item {
            Item::Game(game) => return game.log.map_or(Ok(()), |log| self.game(log)),
            Item::Record(record) if record.kind() == RecordKind::Seal => self.seals.push(record),
            Item::Record(record) => self.records.push(record),
            Item::Problem(_) | Item::Note(_) => {}
        }
        Ok(())
    }

    pub(crate) fn game(&mut self, log: GameLog) -> Result<(), ClubError> {
        self.waiting_entries += log.revision() + 50;
        self.games.push(log);
        if self.waiting_entries >= Importer::ENTRIES_PER_SYNC { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), ClubError> {
        let outcomes = self.store.add(&self.games, &std::mem::take(&mut self.records))?;
        for (log, outcome) in self.games.drain(..).zip(outcomes) {
            match outcome {
                Added::New => self.outcome.new += 1,
                Added::Extended => self.outcome.extended += 1,
                Added::Unchanged => self.outcome.unchanged += 1,
                Added::IdTaken | Added::Erased => self.outcome.refused.push(log.id().to_owned()),
            }
        }
        self.waiting_entries = 0;
        Ok(())
    }

    /// `is_whole` says that no game of the source was passed over.
    pub(crate) fn finish(mut self, is_whole: bool) -> Result<Imported, ClubError> {
        self.flush()?;
        if is_whole && self.outcome.refused.is_empty() {
            self.store.add(&[], &self.seals)?;
        }
        Ok(self.outcome)
    }
}
