use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::copies::Originals;
use super::starters::{Starter, starters};
use super::{TournamentError, invalid};
use crate::log::{BotPin, Erasure, GameLog, Hash, Status, add_bots};
use crate::rules::Points;

/// One player's line in the table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// From 1. Players that nothing separates share a rank.
    pub rank: usize,
    /// The player's name.
    pub name: String,
    /// The scores of finished games, with the adjustments.
    pub points: Points,
    /// What rulings added or took.
    pub adjustments: Points,
    /// Games won at the table. A ruling changes points, never a winner.
    pub wins: u32,
    /// Finished games that are not void.
    pub games: u32,
    /// The highest score in one of them.
    pub best: Option<Points>,
    /// Each bot that has played under her name or in her seat.
    pub bots: Vec<BotPin>,
}

/// Adds up valid games and their rulings. The order is by points, then wins, then the best game, and
/// players with no games come last.
///
/// Only a game that is finished, or was ended by a ruling, gives scores. An adjustment counts in any game that is not void. A seat's result
/// belongs to the player who started there.
#[derive(Debug, Default)]
pub struct Standings {
    players: BTreeMap<String, Standing>,
    /// The commitment and the head of each game that has this id.
    heads: HashMap<String, Vec<(Option<Hash>, Hash)>>,
    left_out: Vec<(String, Status)>,
    erased: BTreeMap<String, Erasure>,
    originals: Originals,
    notes: Vec<String>,
}

impl Standings {
    /// Adds a game. A second copy of it is passed over. Refused are a copy that differs, a copy under
    /// another id, and a game that would give points to two seats with one name.
    pub fn add(&mut self, log: &GameLog) -> Result<(), TournamentError> {
        let commitment = log.header().commitment();
        // Tournaments of one name give their games the same ids. A transcript names no commitment, and may be of any.
        let mut namesakes = self.heads.get(log.id()).into_iter().flatten();
        match namesakes
            .find(|(other, _)| other.zip(commitment).is_none_or(|(other, own)| other == own))
        {
            Some((_, head)) if *head == log.head() => return Ok(()),
            Some(_) => {
                return Err(TournamentError::Contradiction(format!(
                    "two copies of the game {:?} differ; if one is only older, leave it out",
                    log.id()
                )));
            }
            None => {}
        }
        let starters = starters(log);
        let names: Vec<String> = starters.iter().map(|starter| starter.name.clone()).collect();
        refuse_namesakes(log, &names)?;
        self.originals.add(log, &names)?;
        self.heads.entry(log.id().to_owned()).or_default().push((commitment, log.head()));
        self.notes.extend(starters.iter().filter_map(|starter| substitution(log, starter)));
        self.count(log, names);
        Ok(())
    }

    fn count(&mut self, log: &GameLog, names: Vec<String>) {
        let (table, status) = (log.game().table(), log.status());
        if !status.gives_scores() {
            self.left_out.push((log.id().to_owned(), status));
        }
        let outcome = log.outcome();
        for ((seat, name), bots) in table.rules().seats().zip(names).zip(log.bots()) {
            let player = self
                .players
                .entry(name.clone())
                .or_insert(Standing { name, ..Standing::default() });
            add_bots(&mut player.bots, &bots);
            let own = outcome.seats[seat.index()];
            if own.is_absent || status == Status::Voided {
                continue;
            }
            player.points += own.adjustment;
            player.adjustments += own.adjustment;
            if status.gives_scores() {
                player.points += own.score;
                player.best = player.best.max(Some(own.score));
                player.games += 1;
                player.wins += u32::from(outcome.is_won_by(seat.index()));
            }
        }
    }

    /// Passes over a game whose result must not be shown yet.
    #[cfg(feature = "club")]
    pub(crate) fn withhold(&mut self, log: &GameLog) {
        self.left_out.push((log.id().to_owned(), Status::Running));
    }

    /// The players, best first.
    pub fn table(&self) -> Vec<Standing> {
        let merit = |player: &Standing| {
            Reverse((player.games > 0, player.points, player.wins, player.best))
        };
        let mut table: Vec<Standing> = self.players.values().cloned().collect();
        table.sort_by_key(merit);
        for at in 0..table.len() {
            table[at].rank = if at > 0 && merit(&table[at - 1]) == merit(&table[at]) {
                table[at - 1].rank
            } else {
                at + 1
            };
        }
        table
    }

    /// The games that gave no scores, and why.
    pub fn left_out(&self) -> &[(String, Status)] {
        &self.left_out
    }

    /// What a reader of the table should know, in English: each substitution, and games that were passed over.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    #[cfg(feature = "club")]
    pub(crate) fn add_note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Takes note of a game that was erased.
    pub fn add_erasure(&mut self, erasure: Erasure) {
        self.erased.insert(erasure.game.clone(), erasure);
    }

    /// The games that gave no scores because they were erased, and of which no copy was added.
    pub fn erased(&self) -> Vec<&Erasure> {
        self.erased.values().filter(|erasure| !self.heads.contains_key(&erasure.game)).collect()
    }
}

fn refuse_namesakes(log: &GameLog, names: &[String]) -> Result<(), TournamentError> {
    let counts = match log.status() {
        Status::Finished | Status::Ended => true,
        Status::Voided => false,
        Status::Running | Status::Abandoned => !log.rulings().is_empty(),
    };
    match names.iter().enumerate().find(|(seat, name)| counts && names[..*seat].contains(name)) {
        Some((_, name)) => Err(invalid(format!(
            "the game {:?} has two players called {name:?}, and standings go by name; make the names differ, leave the game out, or void it",
            log.id()
        ))),
        None => Ok(()),
    }
}

fn substitution(log: &GameLog, Starter { name, substitutes }: &Starter) -> Option<String> {
    (!substitutes.is_empty() && log.status() != Status::Voided).then(|| {
        format!(
            "in the game {:?}, {} sat in for {name:?}, who keeps the seat's result",
            log.id(),
            substitutes.join(" and ")
        )
    })
}
