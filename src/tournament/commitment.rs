//! What an organizer promises before play. The derivations are frozen, and specified in `docs/format.md`.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_bytes::ByteArray;

use super::seating::{self, Schedule};
use super::{TournamentError, invalid};
use crate::deal::{Deals, Seed};
use crate::json::composed;
use crate::log::{GameLog, Hash, Header, Player, Record, RecordKind, Setup, wire};
use crate::rules::Rules;

pub(super) const VERSION: u8 = 1;
pub(super) const MAX_PLAYERS: usize = 1000;
pub(super) const MAX_ROUNDS: usize = 100;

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

    fn check(&self) -> Result<(), TournamentError> {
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

/// A promise of which games will be played, and from which secret their cards will come.
#[derive(Clone, Debug)]
pub struct Commitment {
    pub(super) plan: Plan,
    pub(super) schedule: Schedule,
    pub(super) secret_hash: Hash,
}

impl Commitment {
    /// Seats the players, and commits to that and to the secret, which must be random and kept until the end.
    pub fn new(plan: &Plan, secret: &Seed) -> Result<Commitment, TournamentError> {
        let mut plan = plan.clone();
        // Composed, so that the published file gives the same hash however it is saved.
        let names = plan.players.iter_mut().filter_map(|player| player.name.as_mut());
        names
            .chain([&mut plan.name, &mut plan.outside_source, &mut plan.outside_spelling])
            .for_each(|text| *text = composed(text).into_owned());
        plan.check()?;
        let schedule = seating::schedule(plan.players.len(), plan.rounds, plan.rules.seat_count());
        Commitment::checked(plan, schedule, secret_hash(secret))
    }

    pub(super) fn checked(
        plan: Plan,
        schedule: Schedule,
        secret_hash: Hash,
    ) -> Result<Commitment, TournamentError> {
        plan.check()?;
        for (round, tables) in schedule.iter().enumerate() {
            let mut seated = tables.concat();
            seated.sort_unstable();
            if !seated.into_iter().eq(0..plan.players.len() as u16) {
                return Err(invalid(format!(
                    "round {} does not seat every player once",
                    round + 1
                )));
            }
        }
        let commitment = Commitment { plan, schedule, secret_hash };
        commitment.games_from(&Seed::from_bytes([0; 32]))?;
        Ok(commitment)
    }

    /// What was planned.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The hash that stands for the whole commitment. Every game's header holds it.
    pub fn hash(&self) -> Hash {
        self.record().hash()
    }

    /// The commitment as a store keeps it.
    pub fn record(&self) -> Record {
        let Plan { name, players, outside_source, outside_spelling, rules, duplicate, .. } =
            &self.plan;
        let (rules, players) = (
            wire::rules_to_wire(rules.switches()),
            players.iter().map(wire::player_to_wire).collect::<Vec<_>>(),
        );
        let mut bytes = Vec::new();
        let secret_hash = ByteArray::new(self.secret_hash.0);
        wire::put(
            &mut bytes,
            &(
                VERSION,
                name,
                secret_hash,
                outside_source,
                outside_spelling,
                rules,
                duplicate,
                players,
                &self.schedule,
            ),
        );
        Record::new(RecordKind::Commitment, bytes)
    }

    /// The ids of the games that a commitment's record promises, unless it cannot be read.
    pub(crate) fn promised_by(record: &Record) -> Option<Vec<String>> {
        type Any = IgnoredAny;
        type Wire = (u8, String, Any, Any, Any, Any, Any, Any, Vec<Vec<Any>>);
        let (version, name, .., schedule): Wire = wire::read(record.data()).ok()?;
        let is_sane = |tables: &Vec<Any>| tables.len() <= MAX_PLAYERS;
        let is_sane = version == VERSION
            && name.len() <= crate::log::MAX_ID_BYTES
            && schedule.len() <= MAX_ROUNDS
            && schedule.iter().all(is_sane);
        let places = (schedule.iter().zip(1..))
            .flat_map(|(tables, round)| (1..=tables.len() as u32).map(move |table| (round, table)));
        is_sane.then(|| places.map(|(round, table)| game_id(&name, round, table)).collect())
    }

    /// Each game's id and its players in seat order, round by round.
    pub fn tables(&self) -> impl Iterator<Item = (String, Vec<&Player>)> {
        self.places().map(|(round, table, seated)| (self.game_id(round, table), seated))
    }

    /// Each game's round and table, from 1, and its players.
    fn places(&self) -> impl Iterator<Item = (u32, u32, Vec<&Player>)> {
        let seated = |table: &[u16]| {
            table.iter().map(|&player| &self.plan.players[usize::from(player)]).collect()
        };
        self.schedule.iter().zip(1..).flat_map(move |(tables, round)| {
            tables.iter().zip(1..).map(move |(table, number)| (round, number, seated(table)))
        })
    }

    fn game_id(&self, round: u32, table: u32) -> String {
        game_id(&self.plan.name, round, table)
    }

    /// Checks that this is the secret that was committed to.
    pub fn check_secret(&self, secret: &Seed) -> Result<(), TournamentError> {
        if secret_hash(secret) == self.secret_hash {
            Ok(())
        } else {
            Err(TournamentError::WrongSecret)
        }
    }

    /// The promised games, before their first move. Add them to a store in one call, with [`Commitment::record`].
    pub fn games(
        &self,
        secret: &Seed,
        outside_value: &str,
    ) -> Result<Vec<GameLog>, TournamentError> {
        self.check_secret(secret)?;
        check_outside_value(outside_value)?;
        self.games_from(&secret.derive_from(
            "tournament",
            &[&self.hash().0, composed(outside_value).as_bytes()].concat(),
        ))
    }

    pub(crate) fn games_from(&self, root: &Seed) -> Result<Vec<GameLog>, TournamentError> {
        let (hash, duplicate) = (self.hash(), self.plan.duplicate);
        let game = |(round, table, seated): (u32, u32, Vec<&Player>)| {
            let (id, place) =
                (self.game_id(round, table), |table| u64::from(round) << 32 | u64::from(table));
            let deals = root.derive("deals", place(if duplicate { 0 } else { table }));
            let promised = Promised {
                commitment: hash,
                rules: self.plan.rules,
                group: duplicate.then(|| group_name(&self.plan.name, round)),
            };
            promised.game(
                id,
                seated.into_iter().cloned().collect(),
                deals,
                root.derive("key", place(table)),
            )
        };
        self.places().map(game).collect()
    }
}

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

pub(super) fn check_outside_value(value: &str) -> Result<(), TournamentError> {
    if value.is_empty() || value.trim() != value {
        return Err(invalid("the outside value must not be empty, or start or end with a blank"));
    }
    Ok(())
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
