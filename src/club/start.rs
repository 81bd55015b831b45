//! The games that a commitment promises.

use super::{Club, ClubError};
use crate::bots::Bot;
use crate::deal::Seed;
use crate::log::{GameLog, Record};
use crate::store::{Added, StoreError};
use crate::tournament::{Commitment, TournamentError};

/// A tournament's games before their first move, with all that must be stored beside them.
#[derive(Debug)]
pub struct Start {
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
                ClubError::Refused(format!(
                    "{name:?} plays as {pin}; give that genome's file with --genome"
                ))
            })?;
            records.extend(bot.genome().filter(|genome| !records.contains(*genome)).cloned());
        }
        records.push(commitment.record());
        Ok(Start { games, records })
    }

    /// The number of games.
    pub fn game_count(&self) -> usize {
        self.games.len()
    }
}

impl Club {
    /// Stores a tournament whole or not at all, and gives the number of games that were new.
    /// Repeating it changes nothing.
    pub fn start(&self, Start { games, records }: &Start) -> Result<usize, ClubError> {
        for game in games {
            match self.store.read(game.id(), |stored| stored.header() == game.header()) {
                Ok(false) => return Err(id_taken(game)),
                Ok(true) | Err(StoreError::NoSuchGame(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
        let added = self.store.add(games, records)?;
        // In a database, another process can come between.
        match added.iter().position(|&added| added == Added::IdTaken) {
            Some(place) => Err(id_taken(&games[place])),
            None => Ok(added.iter().filter(|&&added| added == Added::New).count()),
        }
    }
}

fn id_taken(game: &GameLog) -> ClubError {
    ClubError::Tournament(TournamentError::Contradiction(format!(
        "the store has another game with the id {:?}; was the tournament started with another outside value?",
        game.id()
    )))
}
