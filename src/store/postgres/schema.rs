//! The tables, and their version. `docs/postgres.md` describes them.

use super::connection::{Connection, READ_COMMITTED, column};
use super::failure::Failure;
use super::migration;
use super::rows::ERASED;

/// A writer migrates version 1, and an archive reads both.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Version {
    One,
    Two,
}

/// Frozen: a later version is reached from this one by further statements.
///
/// Games and records are numbered without gaps, and `store` counts them, so that a deleted one is
/// missed. There is no foreign key or check, which each move would pay for: an audit checks more.
const VERSION_1: &str = r#"
    CREATE TABLE amerikaner.store (
        version integer PRIMARY KEY,
        games bigint NOT NULL,
        records bigint NOT NULL
    );
    INSERT INTO amerikaner.store VALUES (1, 0, 0);

    CREATE TABLE amerikaner.games (
        number bigint PRIMARY KEY,
        id text COLLATE "C" NOT NULL UNIQUE,
        duplicate_group text COLLATE "C",
        revision bigint NOT NULL,
        head bytea NOT NULL,
        status text COLLATE "C" NOT NULL,
        summary text NOT NULL
    ) WITH (fillfactor = 50);
    CREATE INDEX games_by_status ON amerikaner.games (status, id);
    CREATE INDEX games_by_group ON amerikaner.games (duplicate_group, status, id)
        WHERE duplicate_group IS NOT NULL;

    CREATE TABLE amerikaner.entries (
        game bigint NOT NULL,
        revision bigint NOT NULL,
        entry bytea NOT NULL,
        hash bytea NOT NULL,
        command_seat smallint,
        command_id text COLLATE "C",
        CONSTRAINT one_entry_per_revision PRIMARY KEY (game, revision)
    );
    CREATE UNIQUE INDEX one_entry_per_command ON amerikaner.entries (game, command_seat, command_id)
        WHERE command_id IS NOT NULL;

    CREATE TABLE amerikaner.records (
        number bigint PRIMARY KEY,
        hash bytea NOT NULL UNIQUE,
        record bytea NOT NULL
    );

    CREATE TABLE amerikaner.tokens (name text PRIMARY KEY, token text NOT NULL);
    ALTER TABLE amerikaner.tokens ENABLE ROW LEVEL SECURITY;
    CREATE POLICY writers_only ON amerikaner.tokens
        USING (has_table_privilege('amerikaner.entries', 'INSERT'))"#;

/// The catalog, unlike the tables, answers any role.
const SURVEY: &str = "
    SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'amerikaner') AS has_schema,
        current_setting('server_encoding') AS encoding,
        count(*) AS tables,
        count(*) FILTER (WHERE tablename IN ('store', 'games', 'entries')) AS our_tables
    FROM pg_tables WHERE schemaname = 'amerikaner'";

/// Makes the tables, all or none. An empty schema may be there, for a role that cannot make one.
pub(super) fn create(connection: &mut Connection) -> Result<(), Failure> {
    connection.begin(READ_COMMITTED)?;
    // Of servers that start together on an empty database, one creates and the others wait.
    connection.script("SELECT pg_advisory_xact_lock(x'616d6572696b616e'::bigint)")?;
    let found = connection.one(SURVEY, &[])?;
    if column::<i64>(&found, "tables")? > 0 {
        return Err(Failure::Occupied);
    }
    let encoding: &str = column(&found, "encoding")?;
    if encoding != "UTF8" {
        return Err(Failure::Refused(format!("the database's encoding is {encoding}, not UTF8")));
    }
    if !column::<bool>(&found, "has_schema")? {
        connection.script("CREATE SCHEMA amerikaner")?;
    }
    connection.script(VERSION_1)?;
    migration::upgrade(connection)?;
    connection.commit()
}

/// Any one table makes a database a store, so that losing the others is noticed.
pub(super) fn require(connection: &mut Connection) -> Result<Version, Failure> {
    if column::<i64>(&connection.one(SURVEY, &[])?, "our_tables")? == 0 {
        return Err(Failure::NoStore);
    }
    let row = connection.one("SELECT max(version) AS version FROM amerikaner.store", &[])?;
    match column(&row, "version")? {
        Some(1) => Ok(Version::One),
        Some(2) => Ok(Version::Two),
        Some(newer @ 3..) => Err(Failure::Unsupported(format!(
            "version {newer} of the database's schema; it knows version 2"
        ))),
        _ => Err(Failure::Damaged("the table store has no valid version".into())),
    }
}

/// Each game's number and id, and whether it is marked as erased, in the order of the numbers.
pub(super) fn games(connection: &mut Connection) -> Result<Vec<(i64, Box<str>, bool)>, Failure> {
    const GAMES: &str = "
        SELECT number, id, status FROM amerikaner.games WHERE number >= $1 ORDER BY number LIMIT 10000";
    let (mut games, mut next) = (Vec::new(), Some(i64::MIN));
    while let Some(first) = next.take() {
        for row in connection.query(GAMES, &[&first])? {
            let (number, id): (i64, &str) = (column(&row, "number")?, column(&row, "id")?);
            games.push((number, id.into(), column::<&str>(&row, "status")? == ERASED));
            next = number.checked_add(1);
        }
    }
    Ok(games)
}

pub(super) fn require_writable(connection: &mut Connection) -> Result<(), Failure> {
    const RIGHTS: &str = "
        SELECT current_setting('transaction_read_only') = 'on' AS is_read_only,
            has_table_privilege('amerikaner.entries', 'INSERT') AS may_insert";
    let rights = connection.one(RIGHTS, &[])?;
    match (column(&rights, "is_read_only")?, column(&rights, "may_insert")?) {
        (true, _) => Err(Failure::Refused("the database is read-only, or a standby".into())),
        (_, false) => Err(Failure::Refused("this role may not write to the store".into())),
        _ => Ok(()),
    }
}
