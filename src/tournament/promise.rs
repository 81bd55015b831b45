//! What an evening and a fixed schedule promise alike. The derivations are frozen, and specified in `docs/format.md`.

use super::{TournamentError, invalid};
use crate::deal::{Deals, Seed};
use crate::log::{GameLog, Hash, Header, Player, Setup};
use crate::rules::Rules;

/// The `format` of a commitment's file.
pub(super) const FORMAT: &str = "amerikaner-commitment";
pub(super) const MAX_PLAYERS: usize = 1000;
pub(super) const MAX_ROUNDS: usize = 100;

/// What the games of a round have in common.
pub(super) struct Promised {
    pub(super) commitment: Hash,
    pub(super) rules: Rules,
    pub(super) group: Option<String>,
}

impl Promised {
    pub(super) fn game(
        &self,
        id: String,
        players: Vec<Player>,
        deals: Seed,
        key: Seed,
    ) -> Result<GameLog, TournamentError> {
        let (place, mut switches) =
            (format!("the game {id:?}, for {} players", players.len()), self.rules.switches());
        switches.seats = u8::try_from(players.len()).unwrap_or(u8::MAX);
        let rules = Rules::new(switches).map_err(|error| invalid(format!("{place}: {error}")))?;
        let header = Header::live(Setup { id, rules, players, deals: Deals::Seeded(deals) }, key);
        GameLog::new(Header {
            commitment: Some(self.commitment),
            group: self.group.clone(),
            ..header
        })
        .map_err(|fault| invalid(format!("{place}: {fault}")))
    }
}

pub(super) fn group_name(tournament: &str, round: u32) -> String {
    format!("{tournament}-r{round}")
}

pub(crate) fn game_id(tournament: &str, round: u32, table: u32) -> String {
    format!("{tournament}-r{round}-t{table}")
}

pub(super) fn secret_hash(secret: &Seed) -> Hash {
    Hash(secret.derive("commitment", 0).to_bytes())
}
