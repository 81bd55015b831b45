//! The statements that store entries. Each stores them only with the row of their game, in one round trip.

use tokio_postgres::Row;

use super::connection::{Connection, column};
use super::failure::Failure;
use super::rows::{EntryRows, GameRow};
use super::value::{Values, time_text};
use crate::log::{Erasure, Hash};
use crate::store::backend::{Growth, Written};

/// The parameters that [`send`] gives every statement, and their names.
const GAME_ARRAYS: &str = "$1::text[], $2::bigint[], $3::bytea[], $4::bigint[], $5::bytea[], \
    $6::text[], $7::text[], $8::smallint[], $9::text[], $10::text[], $11::text[], $12::bytea[]";
const GAME_NAMES: &str = "id, old_revision, old_head, revision, head, \
    status, summary, turn, first_time, moved, former_players, names";
const ENTRY_ARRAYS: &str =
    "$13::bigint[], $14::bytea[], $15::bytea[], $16::smallint[], $17::text[]";
const ENTRY_NAMES: &str = "entry_revision, entry, hash, command_seat, command_id";

/// A move leaves every indexed column as it is, so that the update stays within its page.
const MOVE_ON: &str = "
    UPDATE amerikaner.games SET revision = sent.revision, head = sent.head, status = sent.status,
        summary = sent.summary, turn = sent.turn, moved = sent.moved::numeric,
        began = coalesce(created, first_time::numeric),
        former_players = sent.former_players, names = sent.names";
const IS_AS_SEEN: &str =
    "games.id = sent.id AND games.revision = old_revision AND games.head = old_head";
const INSERT_ENTRIES: &str = "INSERT INTO amerikaner.entries (game, revision, entry, hash, command_seat, command_id, step, place)";

/// What a write brings of one game.
pub(super) struct NewRows {
    pub(super) game: GameRow,
    pub(super) entries: EntryRows,
    /// The revision and the head that its writer saw, unless the game is new.
    seen: Option<(u64, Hash)>,
    created: Option<u64>,
    /// When the game began, if the stored row has no `created`. The log's own may be another store's.
    first_time: Option<u64>,
}

/// The place that a transaction has drawn, and the step of a statement's first entry.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) place: i64,
    pub(super) step: i64,
}

impl NewRows {
    pub(super) fn of(&Growth { log, stored }: &Growth<'_>) -> NewRows {
        let head = |revision| log.head_at(revision).expect("the log extends what is stored");
        NewRows {
            game: GameRow::of(log),
            entries: EntryRows::of(log, stored),
            seen: stored.map(|revision| (revision, head(revision))),
            created: log.created,
            first_time: log.first_time(),
        }
    }

    /// What takes the place of a stored game, or else of one that this store never had.
    pub(super) fn erased(
        erasure: &Erasure,
        seen: Option<(u64, Hash)>,
        began: Option<u64>,
    ) -> NewRows {
        NewRows {
            game: GameRow::erased(&erasure.game, began),
            entries: EntryRows::erased(erasure.record().encode()),
            seen,
            created: None,
            first_time: began,
        }
    }

    /// Extends a game. Without a slot, the statement draws its own place.
    pub(super) fn extend(
        &self,
        connection: &mut Connection,
        slot: Option<Slot>,
    ) -> Result<Written, Failure> {
        let game = format!(
            "game AS ({MOVE_ON} FROM unnest({GAME_ARRAYS}) AS sent ({GAME_NAMES})
                WHERE {IS_AS_SEEN} RETURNING number)"
        );
        self.store(connection, &game, slot, &[])
    }

    /// Stores a new game, in a transaction that holds the count and has given it a number.
    pub(super) fn insert(
        &self,
        connection: &mut Connection,
        number: i64,
        slot: Slot,
    ) -> Result<Written, Failure> {
        let game = new_game("(SELECT $22::bigint)", "ON CONFLICT (id) DO NOTHING");
        let created = time_text(self.created);
        self.store(connection, &game, Some(slot), &[&self.game.group, &created, &number])
    }

    /// Creations take turns at the count, so one that comes alone holds it for no round trip.
    pub(super) fn create(&self, connection: &mut Connection) -> Result<Written, Failure> {
        let counted = "counted AS (UPDATE amerikaner.store SET games = games + 1 RETURNING games)";
        let game = format!("{counted}, {}", new_game("counted", ""));
        match self.store(connection, &game, None, &[&self.game.group, &time_text(self.created)]) {
            // The whole statement has to fail for a taken id, or the count would stay raised.
            Err(Failure::Damaged(cause)) if cause.contains("games_id_key") => {
                Ok(Written::Overtaken)
            }
            Ok(Written::Overtaken) => Err(Failure::Damaged("the table store is empty".into())),
            written => written,
        }
    }

    /// `game` is a query of that name which gives the game's number, or no row. `more` starts at `$20`.
    fn store(
        &self,
        connection: &mut Connection,
        game: &str,
        slot: Option<Slot>,
        more: Values<'_>,
    ) -> Result<Written, Failure> {
        let sql = format!(
            "WITH {game}, stored AS (
                {INSERT_ENTRIES} SELECT number, {ENTRY_NAMES}, $19::bigint + nth - 1,
                    (SELECT coalesce($18::bigint, amerikaner.next_place()))
                FROM game, unnest({ENTRY_ARRAYS}) WITH ORDINALITY AS sent ({ENTRY_NAMES}, nth)
            )
            SELECT number FROM game"
        );
        let (place, step) = (slot.map(|slot| slot.place), slot.map_or(0, |slot| slot.step));
        let slot: Values<'_> = &[&place, &step];
        let found = send(connection, &sql, &[self], &[slot, more].concat())?;
        Ok(if found.is_empty() { Written::Overtaken } else { Written::Stored })
    }
}

fn new_game(number: &str, on_conflict: &str) -> String {
    format!(
        "game AS (
            INSERT INTO amerikaner.games (number, id, revision, head, status, summary, turn, moved,
                former_players, names, duplicate_group, created, began)
            SELECT number, id, revision, head, status, summary, turn, moved::numeric,
                former_players, names, $20::text, $21::text::numeric,
                coalesce($21::text, first_time)::numeric
            FROM {number} AS given (number), unnest({GAME_ARRAYS}) AS sent ({GAME_NAMES})
            {on_conflict} RETURNING number
        )"
    )
}

/// Gives each of these games its one new entry, and says what came of each. It gives up soon on a row
/// that another writer holds, since all the others wait with it.
pub(super) fn append(
    connection: &mut Connection,
    games: &[&NewRows],
) -> Result<Vec<Written>, Failure> {
    let sql = format!(
        "WITH moved AS (
            {MOVE_ON} FROM unnest({GAME_ARRAYS}, {ENTRY_ARRAYS})
                WITH ORDINALITY AS sent ({GAME_NAMES}, {ENTRY_NAMES}, nth)
            WHERE {IS_AS_SEEN} AND (SELECT set_config('lock_timeout', '250ms', true)) IS NOT NULL
            RETURNING number, {ENTRY_NAMES}, nth - 1
        )
        {INSERT_ENTRIES} SELECT *, (SELECT amerikaner.next_place()) FROM moved RETURNING step"
    );
    let mut outcomes = vec![Written::Overtaken; games.len()];
    for row in send(connection, &sql, games, &[])? {
        if let Some(outcome) = outcomes.get_mut(column::<i64>(&row, "step")? as usize) {
            *outcome = Written::Stored;
        }
    }
    Ok(outcomes)
}

fn send(
    connection: &mut Connection,
    sql: &str,
    games: &[&NewRows],
    more: Values<'_>,
) -> Result<Vec<Row>, Failure> {
    fn each<'a, T>(games: &[&'a NewRows], field: impl Fn(&'a NewRows) -> T) -> Vec<T> {
        games.iter().copied().map(field).collect()
    }
    fn all<'a, T>(games: &[&'a NewRows], rows: impl Fn(&'a EntryRows) -> &'a [T]) -> Vec<&'a T> {
        games.iter().flat_map(|new| rows(&new.entries)).collect()
    }
    let arrays: Values<'_> = &[
        &each(games, |new| &new.game.id),
        &each(games, |new| new.seen.map(|(revision, _)| revision as i64)),
        &each(games, |new| new.seen.as_ref().map(|(_, head)| &head.0[..])),
        &each(games, |new| new.game.revision),
        &each(games, |new| &new.game.head),
        &each(games, |new| &new.game.status),
        &each(games, |new| &new.game.summary),
        &each(games, |new| &new.game.listed.turn),
        &each(games, |new| time_text(new.first_time)),
        &each(games, |new| time_text(new.game.listed.moved)),
        &each(games, |new| &new.game.listed.former_players),
        &each(games, |new| &new.game.listed.names),
        &all(games, |rows| &rows.revisions),
        &all(games, |rows| &rows.entries),
        &all(games, |rows| &rows.hashes),
        &all(games, |rows| &rows.command_seats),
        &all(games, |rows| &rows.command_ids),
    ];
    connection.query(sql, &[arrays, more].concat())
}
