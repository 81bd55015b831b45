//! The games that a commitment promises.

use super::{Club, ClubError, Refusal};
use crate::bots::Bot;
use crate::deal::Seed;
use crate::log::{GameLog, Record};
use crate::store::{Added, StoreError};
use crate::tournament::{Commitment, TournamentError};

/// A tournament's games before their first move, with all that must be stored beside them.
#[derive(Debug)]
pub struct Start {
    name: String,
    games: Vec<GameLog>,
    records: Vec<Record>,
}

impl Start {
    /// Checks the secret, and that `bots` has each genome that the commitment pins and this program
    /// does not ship.
    pub fn check(
        commitment: &Commitment,
        secret: &Seed,
        outside_value: &str,
        bots: &[Bot],
    ) -> Result<Start, ClubError> {
        let games = commitment.games(secret, outside_value)?;
        let given: Vec<Record> = bots.iter().filter_map(Bot::genome).cloned().collect();
        let mut records = Vec::new();
        for player in &commitment.plan().players {
            let Some(pin) = player.bot.as_ref().filter(|pin| pin.has("genome")) else { continue };
            let bot = Bot::from_pin(pin, &given).map_err(|_| {
                let name = player.name.as_deref().unwrap_or_default();
                Refusal::GenomeMissing { name: name.into(), bot: pin.to_string() }
            })?;
            records.extend(bot.genome().filter(|genome| !records.contains(*genome)).cloned());
        }
        records.push(commitment.record());
        Ok(Start { name: commitment.plan().name.clone(), games, records })
    }

    /// The number of games.
    pub fn game_count(&self) -> usize {
        self.games.len()
    }
}

impl Club {
    /// Stores a tournament whole or not at all, and gives the number of games that were new.
    /// Repeating it changes nothing.
    pub fn start(&self, Start { name, games, records }: &Start) -> Result<usize, ClubError> {
        games.iter().try_for_each(|game| self.refuse_other_game(name, game))?;
        let added = self.store.add(games, records)?;
        // In a database, another process can come between.
        if let Some(place) = added.iter().position(|&added| added == Added::IdTaken) {
            self.refuse_other_game(name, &games[place])?;
            return Err(name_taken(name, &games[place]));
        }
        Ok(added.iter().filter(|&&added| added == Added::New).count())
    }

    /// Refuses if the store has this game's id under another header, and tells why that is.
    fn refuse_other_game(&self, name: &str, game: &GameLog) -> Result<(), ClubError> {
        match self.store.read(game.id(), |stored| stored.header().clone()) {
            Ok(stored) if stored == *game.header() => Ok(()),
            Ok(stored) if stored.commitment() == game.header().commitment() => {
                Err(contradiction(format!(
                    "the store has another game with the id {:?}; was the tournament started with another outside value?",
                    game.id()
                )))
            }
            Ok(_) => Err(name_taken(name, game)),
            Err(StoreError::NoSuchGame(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

fn name_taken(name: &str, game: &GameLog) -> ClubError {
    contradiction(format!(
        "the name {name:?} is taken: the store has used the id {:?} for a game outside this commitment; commit again under another name, or use another store",
        game.id()
    ))
}

fn contradiction(cause: String) -> ClubError {
    ClubError::Tournament(TournamentError::Contradiction(cause))
}
