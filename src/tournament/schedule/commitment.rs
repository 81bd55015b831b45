//! The promise of a whole schedule. The derivations are frozen, and specified in `docs/format.md`.

use serde::de::IgnoredAny;
use serde_bytes::ByteArray;

use super::Plan;
use crate::deal::Seed;
use crate::json::composed;
use crate::log::{GameLog, Hash, Player, Record, RecordKind, wire};
use crate::tournament::promise::{
    MAX_PLAYERS, MAX_ROUNDS, Promised, game_id, group_name, secret_hash,
};
use crate::tournament::seating::{self, Schedule};
use crate::tournament::{TournamentError, invalid};

pub(super) const VERSION: u8 = 1;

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

fn check_outside_value(value: &str) -> Result<(), TournamentError> {
    if value.is_empty() || value.trim() != value {
        return Err(invalid("the outside value must not be empty, or start or end with a blank"));
    }
    Ok(())
}
