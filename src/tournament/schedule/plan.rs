//! What an organizer asks of a fixed schedule.

use std::collections::HashSet;

use crate::log::Player;
use crate::rules::Rules;
use crate::tournament::promise::{MAX_PLAYERS, MAX_ROUNDS};
use crate::tournament::{TournamentError, invalid};

/// What a tournament is to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Its name, which starts each game's id.
    pub name: String,
    /// 3 to 1,000 players, each with a name of its own. A bot must do fixed work.
    pub players: Vec<Player>,
    /// Where the outside value will come from. Nobody may know it yet, or be able to sway it.
    pub outside_source: String,
    /// Exactly how that value will be written, so that the organizer cannot choose among spellings.
    pub outside_spelling: String,
    /// The rules. Their number of seats is the size that tables have where the players come out even.
    pub rules: Rules,
    /// How many games each player gets: 1 to 100.
    pub rounds: usize,
    /// Whether the tables of a round share their deals.
    pub duplicate: bool,
}

impl Plan {
    /// One round under the standard rules, with separate deals.
    pub fn new(
        name: impl Into<String>,
        players: Vec<Player>,
        outside_source: impl Into<String>,
        outside_spelling: impl Into<String>,
    ) -> Plan {
        let (name, outside_source, outside_spelling) =
            (name.into(), outside_source.into(), outside_spelling.into());
        Plan {
            name,
            players,
            outside_source,
            outside_spelling,
            rules: Rules::STANDARD,
            rounds: 1,
            duplicate: false,
        }
    }

    pub(super) fn check(&self) -> Result<(), TournamentError> {
        let names: HashSet<_> =
            self.players.iter().filter_map(|player| player.name.as_deref()).collect();
        let steerable =
            |player: &Player| player.bot.as_ref().is_some_and(|bot| !bot.does_fixed_work());
        let refusals = [
            (
                !(3..=MAX_PLAYERS).contains(&self.players.len()),
                "a tournament has 3 to 1,000 players",
            ),
            (!(1..=MAX_ROUNDS).contains(&self.rounds), "a tournament has 1 to 100 rounds"),
            (names.len() != self.players.len(), "each player needs a name of its own"),
            (self.name.trim().is_empty(), "a tournament needs a name"),
            (
                [&self.outside_source, &self.outside_spelling]
                    .iter()
                    .any(|text| text.trim().is_empty()),
                "the outside value needs a source and a spelling",
            ),
            (
                self.players.iter().any(steerable),
                "a tournament's bots must do fixed work, with no time budget and no node cap",
            ),
        ];
        refusals
            .iter()
            .find(|(applies, _)| *applies)
            .map_or(Ok(()), |(_, cause)| Err(invalid(cause)))
    }
}
