//! Tells a game from a copy of it under another id.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::TournamentError;
use crate::log::{GameLog, Status};

/// The games so far, by a hash of their moves. A finished round names every card and who held it, so the
/// same moves mean the same deals, whether those were given by a seed or card by card.
#[derive(Debug, Default)]
pub(super) struct Originals(HashMap<u64, Vec<Original>>);

#[derive(Debug)]
struct Original {
    id: String,
    group: Option<String>,
    names: Vec<String>,
}

impl Original {
    /// The tables of a duplicate group have the same cards, and may well play them alike.
    fn is_other_table_than(&self, other: &Original) -> bool {
        self.group.is_some()
            && self.group == other.group
            && self.names.iter().all(|name| !other.names.contains(name))
    }
}

impl Originals {
    /// Adds a game with a new id and these players, unless it repeats an earlier one.
    pub(super) fn add(&mut self, log: &GameLog, names: &[String]) -> Result<(), TournamentError> {
        if log.status() == Status::Voided || log.game().table().rounds_played() == 0 {
            return Ok(());
        }
        let mut moves = DefaultHasher::new();
        log.entries()
            .filter_map(|(entry, _)| entry.action())
            .for_each(|step| step.hash(&mut moves));
        if let Some(sheet) = log.sheet() {
            // A sheet says so little that two tables can write the same one.
            (names, Vec::from_iter(sheet.lines().iter().map(|line| line.points))).hash(&mut moves);
        }
        let game = Original {
            id: log.id().to_owned(),
            group: log.header().group().map(str::to_owned),
            names: names.to_vec(),
        };
        let alike = self.0.entry(moves.finish()).or_default();
        if let Some(first) = alike.iter().find(|other| !game.is_other_table_than(other)) {
            return Err(TournamentError::Contradiction(format!(
                "the games {:?} and {:?} have the same deals and the same moves, so one is a copy; leave it out, or void it",
                first.id, game.id
            )));
        }
        alike.push(game);
        Ok(())
    }
}
