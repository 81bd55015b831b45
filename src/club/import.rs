//! Games from elsewhere, checked and then stored.

use super::{Club, ClubError, Inputs, Refusal};
use crate::log::{GameLog, Record, RecordKind};
use crate::store::{Added, Store};
use crate::tournament::TournamentError;
use crate::tournament::evening::Chains;
use crate::verify::{Item, why_none};

/// Inputs in which every game was found valid, so that an import stores all of them or none.
#[derive(Debug)]
pub struct Import(Inputs);

impl Import {
    /// Reads the inputs through. The error names every bad game.
    pub fn check(mut inputs: Inputs) -> Result<Import, ClubError> {
        inputs.make_rereadable()?;
        let (mut problems, mut erasures, mut has_games) = (Vec::new(), Vec::new(), false);
        inputs.each_item(None, |item| {
            has_games |= matches!(item, Item::Game(_));
            problems.extend(item.problem().cloned());
            erasures.extend(item.erasure());
            item.refuse_withheld()
        })?;
        match (problems.is_empty(), has_games) {
            (false, _) => Err(ClubError::Found(problems)),
            (true, false) => Err(Refusal::unusable(format!(
                "there are no games to import{}",
                why_none(erasures.iter())
            ))),
            (true, true) => {
                for erasure in erasures {
                    (inputs.on_note)(&format!(
                        "an import takes no erasure; in its source, {}",
                        erasure.told()
                    ));
                }
                Ok(Import(inputs))
            }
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
    /// The ids of those that were not stored, since the store has another game of that id, or has erased one.
    pub refused: Vec<String>,
    /// Those of the refused ids that the store has erased.
    pub erased: Vec<String>,
}

impl Club {
    /// Stores checked games. Importing again changes nothing, and a longer copy of a stored game
    /// extends it. It never erases, and takes no erasure.
    pub fn import(&self, Import(inputs): Import) -> Result<Imported, ClubError> {
        let mut importer = Importer::new(self.store.clone());
        inputs.each_item(None, |item| importer.take(item))?;
        importer.finish()
    }
}

/// Adds games to a store, many to a sync.
pub(crate) struct Importer {
    pub(crate) store: Store,
    games: Vec<GameLog>,
    records: Vec<Record>,
    /// Read when the first entry of a tournament comes.
    chains: Option<Chains>,
    waiting_entries: u64,
    outcome: Imported,
}

impl Importer {
    const ENTRIES_PER_SYNC: u64 = 100_000;

    pub(crate) fn new(store: Store) -> Importer {
        let (games, records, outcome) = Default::default();
        Importer { store, games, records, chains: None, waiting_entries: 0, outcome }
    }

    pub(super) fn take(&mut self, item: Item) -> Result<(), ClubError> {
        item.valid_game()?;
        match item {
            Item::Game(game) => return game.log.map_or(Ok(()), |log| self.game(log)),
            Item::Record(record) => match record.kind() {
                RecordKind::Commitment | RecordKind::Genome => self.records.push(record),
                RecordKind::Tournament => self.tournament_entry(record)?,
                RecordKind::Secret => self.records.push(record),
                // These speak of the store that they were made in. Only a backup carries them over.
                RecordKind::Seal
                | RecordKind::SealChanges
                | RecordKind::Erasure
                | RecordKind::Access
                | RecordKind::UsedSeed
                | RecordKind::People
                | RecordKind::Witness => {}
            },
            Item::Problem(_) | Item::Note(_) => {}
        }
        Ok(())
    }

    /// A store must not get two histories of one tournament.
    fn tournament_entry(&mut self, record: Record) -> Result<(), ClubError> {
        let chains = match &mut self.chains {
            Some(chains) => chains,
            None => self.chains.insert(Chains::of(&self.store.records_of(RecordKind::Tournament)?)),
        };
        if !chains.admit(&record) {
            let cause = "the store has another tournament of the same name, or another history of it; use a new store";
            return Err(TournamentError::Contradiction(cause.into()).into());
        }
        self.records.push(record);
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
                Added::IdTaken => self.outcome.refused.push(log.id().to_owned()),
                Added::Erased => {
                    self.outcome.refused.push(log.id().to_owned());
                    self.outcome.erased.push(log.id().to_owned());
                }
            }
        }
        self.waiting_entries = 0;
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Imported, ClubError> {
        self.flush()?;
        Ok(self.outcome)
    }
}
