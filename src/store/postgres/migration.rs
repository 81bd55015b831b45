//! From version 1 of the schema to version 2, in one transaction, so that a kill leaves one or the other.

use std::time::Duration;

use super::connection::{Connection, READ_COMMITTED, column};
use super::failure::Failure;
use super::rows::{GameRow, Listed};
use super::schema::{self, Version};
use super::stored::StoredGame;
use super::value::time_text;
use crate::deal::Seed;
use crate::log::Hash;

/// It rewrites every entry, so its time grows with the store.
const PATIENCE: Duration = Duration::from_secs(24 * 60 * 60);

/// Each try gives up before the database would end a running server's statement as a deadlock.
const LOCK: &str = "
    SET LOCAL lock_timeout = '500ms';
    LOCK amerikaner.store, amerikaner.games, amerikaner.entries, amerikaner.records";
const LOCK_TRIES: usize = 20;

pub(super) fn migrate(connection: &mut Connection) -> Result<(), Failure> {
    let owner = owner(connection)?;
    lock(connection)?;
    // Another writer may have come first.
    if schema::require(connection)? == Version::One {
        // What is new must belong to the owner of the rest, also if a superuser makes it.
        connection.query("SELECT set_config('role', $1, true)", &[&owner])?;
        upgrade(connection)?;
    }
    connection.commit()
}

/// The role that owns the tables, if ours can act as that.
fn owner(connection: &mut Connection) -> Result<String, Failure> {
    const OWNER: &str = "
        SELECT pg_get_userbyid(relowner)::text AS owner, pg_has_role(relowner, 'USAGE') AS is_ours
        FROM pg_class WHERE oid = 'amerikaner.entries'::regclass";
    let row = connection.one(OWNER, &[])?;
    let owner = column(&row, "owner")?;
    if column(&row, "is_ours")? {
        return Ok(owner);
    }
    Err(Failure::Refused(format!(
        "the store has version 1 of the schema, and only its owner can migrate it: open it for \
        writing once as the role {owner:?}, for example with `serve --store URL`. After that, this \
        role works with the rights that it has"
    )))
}

/// Begins a transaction that has the tables to itself.
fn lock(connection: &mut Connection) -> Result<(), Failure> {
    for _ in 0..LOCK_TRIES {
        connection.begin(READ_COMMITTED)?;
        match connection.script(LOCK) {
            Err(Failure::Busy(_)) => connection.roll_back()?,
            locked => return locked,
        }
    }
    let cause = "the store must be migrated to version 2 of the schema, but another session keeps \
        its tables in use, such as a long verify, backup or migration; try again when that has ended";
    Err(Failure::Busy(cause.into()))
}

/// The caller has begun a transaction, and has the tables to itself.
pub(super) fn upgrade(connection: &mut Connection) -> Result<(), Failure> {
    connection.script("SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '10s'")?;
    connection.script_within(PATIENCE, include_str!("version_2.sql"))?;
    for (_, id, _) in schema::games(connection)? {
        let stored = StoredGame::fetch(connection, Version::One, &id, None)?;
        // A damaged game must not keep the others shut. It stays as it is, and so stays a finding.
        if let Some(Ok(log)) = stored.map(StoredGame::into_log) {
            fill(connection, GameRow::of(&log))?;
        }
    }
    let entropy =
        Seed::random().map_err(|error| Failure::Refused(format!("no entropy: {error}")))?;
    let order_id = Hash::of(entropy.reveal().as_bytes()).short() as i64;
    connection.query("UPDATE amerikaner.store SET version = 2, order_id = $1", &[&order_id])?;
    Ok(())
}

fn fill(connection: &mut Connection, game: GameRow) -> Result<(), Failure> {
    const FILL: &str = "
        UPDATE amerikaner.games SET turn = $2, began = $3::text::numeric, moved = $4::text::numeric,
            former_players = $5, names = $6
        WHERE id = $1";
    let Listed { turn, began, moved, former_players, names } = game.listed;
    let (began, moved) = (time_text(began), time_text(moved));
    connection.query(FILL, &[&game.id, &turn, &began, &moved, &former_players, &names]).map(drop)
}
