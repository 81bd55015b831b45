//! New games, runs of entries and records, in one transaction.

use super::connection::{Connection, READ_COMMITTED, column};
use super::failure::Failure;
use super::rows::{EntryRows, GameRow, record_hash};
use super::value::Values;
use crate::log::{GameLog, Record};
use crate::store::backend::{Growth, Written};

const NEW_GAME: &str = "
    INSERT INTO amerikaner.games (id, revision, head, status, summary, number, duplicate_group)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING RETURNING number";

const LONGER_GAME: &str = "
    UPDATE amerikaner.games SET revision = $2, head = $3, status = $4, summary = $5
    WHERE id = $1 AND revision = $6 AND head = $7 RETURNING number";

const ENTRIES: &str = "
    INSERT INTO amerikaner.entries (game, revision, entry, hash, command_seat, command_id)
    SELECT $1, * FROM unnest($2::bigint[], $3::bytea[], $4::bytea[], $5::smallint[], $6::text[])";

const RECORD: &str = "
    INSERT INTO amerikaner.records (number, hash, record)
    VALUES ($1, $2, $3) ON CONFLICT (hash) DO NOTHING RETURNING number";

/// Creations take turns at the count, so one that comes alone holds it for no round trip.
const LONE_GAME: &str = "
    WITH counted AS (UPDATE amerikaner.store SET games = games + 1 RETURNING games),
    game AS (
        INSERT INTO amerikaner.games (number, id, revision, head, status, summary, duplicate_group)
        SELECT games, $1::text, $2::bigint, $3::bytea, $4::text, $5::text, $6::text FROM counted
        RETURNING number
    )
    INSERT INTO amerikaner.entries (game, revision, entry, hash, command_seat, command_id)
    SELECT * FROM game, unnest($7::bigint[], $8::bytea[], $9::bytea[], $10::smallint[], $11::text[])
    RETURNING revision";

pub(super) fn create(connection: &mut Connection, log: &GameLog) -> Result<Written, Failure> {
    let row = GameRow::of(log);
    let (GameRow { id, group, revision, head, status, .. }, summary) = (&row, &row.summary_json());
    let EntryRows { revisions, entries, hashes, command_seats, command_ids } =
        &EntryRows::of(log, 0);
    let game: Values<'_> = &[id, revision, head, status, summary, group];
    let rows: Values<'_> = &[revisions, entries, hashes, command_seats, command_ids];
    match connection.query(LONE_GAME, &[game, rows].concat()) {
        // The whole statement has to fail for a taken id, or the count would stay raised.
        Err(Failure::Damaged(cause)) if cause.contains("games_id_key") => Ok(Written::Overtaken),
        Ok(stored) if stored.is_empty() => Err(Failure::Damaged("the table store is empty".into())),
        stored => stored.map(|_| Written::Stored),
    }
}

pub(super) fn write(
    connection: &mut Connection,
    games: &[Growth<'_>],
    records: &[Record],
    known_records: Option<usize>,
) -> Result<Written, Failure> {
    connection.begin(READ_COMMITTED)?;
    let written = insert(connection, games, records, known_records)?;
    if written == Written::Stored { connection.commit() } else { connection.roll_back() }?;
    Ok(written)
}

fn insert(
    connection: &mut Connection,
    games: &[Growth<'_>],
    records: &[Record],
    known_records: Option<usize>,
) -> Result<Written, Failure> {
    // A sequence would leave gaps, which an audit could not tell from deleted rows.
    let counts = connection.one("SELECT games, records FROM amerikaner.store FOR UPDATE", &[])?;
    let mut game_count: i64 = column(&counts, "games")?;
    let mut record_count: i64 = column(&counts, "records")?;
    if known_records.is_some_and(|known| known as i64 != record_count) {
        return Ok(Written::Overtaken);
    }

    // New games are numbered as they come, and rows are locked in the order of their ids.
    let mut numbered: Vec<_> = games
        .iter()
        .map(|growth| {
            game_count += i64::from(growth.stored.is_none());
            (growth, game_count)
        })
        .collect();
    numbered.sort_unstable_by_key(|(growth, _)| growth.log.id());
    for (growth, number) in numbered {
        if grow(connection, growth, number)? == Written::Overtaken {
            return Ok(Written::Overtaken);
        }
    }
    for bytes in records.iter().map(Record::encode) {
        let hash = &record_hash(&bytes)[..];
        record_count +=
            connection.query(RECORD, &[&(record_count + 1), &hash, &bytes])?.len() as i64;
    }
    let count = "UPDATE amerikaner.store SET games = $1, records = $2";
    connection.query(count, &[&game_count, &record_count])?;
    Ok(Written::Stored)
}

fn grow(
    connection: &mut Connection,
    growth: &Growth<'_>,
    number_if_new: i64,
) -> Result<Written, Failure> {
    let row = GameRow::of(growth.log);
    let (GameRow { id, group, revision, head, status, .. }, summary) = (&row, &row.summary_json());
    let claimed = match growth.stored {
        None => connection
            .query(NEW_GAME, &[id, revision, head, status, summary, &number_if_new, group])?,
        Some(stored) => {
            let old_head = growth.log.head_at(stored).expect("the log extends what is stored");
            let (stored, old_head) = (stored as i64, &old_head.0[..]);
            connection
                .query(LONGER_GAME, &[id, revision, head, status, summary, &stored, &old_head])?
        }
    };
    let Some(claimed) = claimed.first() else { return Ok(Written::Overtaken) };
    let number: i64 = column(claimed, "number")?;
    let EntryRows { revisions, entries, hashes, command_seats, command_ids } =
        &EntryRows::of(growth.log, growth.stored_items());
    connection
        .query(ENTRIES, &[&number, revisions, entries, hashes, command_seats, command_ids])?;
    Ok(Written::Stored)
}
