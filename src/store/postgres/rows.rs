//! A game as rows, and back. All but the entries' bytes follows from those, and is checked on reading.

use serde::{Deserialize, Serialize};
use tokio_postgres::Row;

use super::connection::{Connection, column};
use super::failure::Failure;
use crate::log::items::{items, put_prefixed};
use crate::log::{Checked, Fault, GameLog, Hash, Record, Status, wire};
use crate::rules::{Points, Seat};
use crate::store::Summary;

/// The `command_seat` of the operator's commands. A null would escape the unique index.
const OPERATOR: i16 = -1;

/// A row of `games`.
#[derive(PartialEq, Hash)]
pub(super) struct GameRow {
    pub(super) id: String,
    pub(super) group: Option<String>,
    pub(super) revision: i64,
    pub(super) head: Vec<u8>,
    pub(super) status: String,
    details: Details,
}

/// The column `summary`. It is JSON in a `text`, since a name may hold a NUL and `jsonb` may not.
#[derive(PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Details {
    actions: u64,
    players: Vec<Option<String>>,
    quarter_points: Vec<i32>,
    winner: Option<usize>,
}

impl GameRow {
    pub(super) fn of(log: &GameLog) -> GameRow {
        let Summary { id, status, revision, actions, head, players, scores, winner, group, .. } =
            Summary::of(log);
        let quarter_points = scores.iter().map(|score| score.quarters()).collect();
        GameRow {
            id,
            group,
            revision: revision as i64,
            head: head.0.into(),
            status: status.name().into(),
            details: Details { actions, players, quarter_points, winner: winner.map(Seat::index) },
        }
    }

    pub(super) fn read(row: &Row) -> Result<GameRow, Failure> {
        let id: String = column(row, "id")?;
        Ok(GameRow {
            details: serde_json::from_str(column(row, "summary")?).map_err(|_| unreadable(&id))?,
            id,
            group: column(row, "duplicate_group")?,
            revision: column(row, "revision")?,
            head: column(row, "head")?,
            status: column(row, "status")?,
        })
    }

    pub(super) fn summary_json(&self) -> String {
        serde_json::to_string(&self.details).expect("numbers and strings are JSON")
    }

    pub(super) fn into_summary(self) -> Result<Summary, Failure> {
        let GameRow { id, group, revision, head, status, details } = self;
        let status = Status::ALL.iter().find(|known| known.name() == status);
        let (Some(&status), Ok(revision), Ok(head)) =
            (status, revision.try_into(), head.try_into().map(Hash))
        else {
            return Err(unreadable(&id));
        };
        let Details { actions, players, quarter_points, winner } = details;
        let scores = quarter_points.into_iter().map(Points::from_quarters).collect();
        let winner = winner.and_then(Seat::new);
        Ok(Summary {
            id,
            status,
            revision,
            actions,
            head,
            players,
            scores,
            winner,
            group,
            turn: None,
            began: None,
            moved: None,
            former_players: Vec::new(),
        })
    }
}

fn unreadable(id: &str) -> Failure {
    Failure::Damaged(format!("the table games has a row for {id:?} that cannot be read"))
}

/// Rows of `entries`, a column at a time. Revision 0 is the header.
#[derive(Default, PartialEq, Hash)]
pub(super) struct EntryRows {
    pub(super) revisions: Vec<i64>,
    pub(super) entries: Vec<Vec<u8>>,
    pub(super) hashes: Vec<Vec<u8>>,
    pub(super) command_seats: Vec<Option<i16>>,
    pub(super) command_ids: Vec<Option<String>>,
}

impl EntryRows {
    /// The rows from revision `first` on.
    pub(super) fn of(log: &GameLog, first: u64) -> EntryRows {
        let (mut rows, mut scratch) = (EntryRows::default(), Vec::new());
        for ((bytes, hash), revision) in items(log.body()).zip(0..).skip(first as usize) {
            let command = (revision > 0).then(|| {
                wire::decode_entry(bytes, &log.header().setup().rules, &mut scratch)
                    .expect("a log holds only entries that decode")
                    .command
            });
            let (seat, id) = command.flatten().map(|command| (command.seat, command.id)).unzip();
            rows.revisions.push(revision);
            rows.entries.push(bytes.to_vec());
            rows.hashes.push(hash.0.into());
            rows.command_seats
                .push(seat.map(|seat| seat.map_or(OPERATOR, |seat| seat.index() as i16)));
            rows.command_ids.push(id);
        }
        rows
    }

    fn read(row: &Row) -> Result<EntryRows, Failure> {
        if column::<i64>(row, "count")? == 0 {
            return Ok(EntryRows::default());
        }
        Ok(EntryRows {
            revisions: column(row, "revisions")?,
            entries: column(row, "entries")?,
            hashes: column(row, "hashes")?,
            command_seats: column(row, "command_seats")?,
            command_ids: column(row, "command_ids")?,
        })
    }
}

/// What the database holds of a game at one moment, unchecked.
#[derive(Hash)]
pub(super) struct StoredGame {
    game: GameRow,
    entries: EntryRows,
}

impl StoredGame {
    /// The game's row, and its entries after a revision, or all of them.
    pub(super) fn fetch(
        connection: &mut Connection,
        id: &str,
        after: Option<u64>,
    ) -> Result<Option<StoredGame>, Failure> {
        // One statement, so that the row and the entries are of the same moment.
        const GAME: &str = "
            SELECT id, duplicate_group, revision, head, status, summary, found.*
            FROM amerikaner.games, LATERAL (
                SELECT count(*), array_agg(e.revision) AS revisions, array_agg(entry) AS entries,
                    array_agg(hash) AS hashes, array_agg(command_seat) AS command_seats,
                    array_agg(command_id) AS command_ids
                FROM (
                    SELECT * FROM amerikaner.entries
                    WHERE game = games.number AND entries.revision >= $2 ORDER BY entries.revision
                ) AS e
            ) AS found
            WHERE id = $1";
        // No id holds a NUL, and the database would refuse the question.
        if id.contains('\0') {
            return Ok(None);
        }
        let first = after.map_or(i64::MIN, |revision| revision as i64 + 1);
        let read =
            |row| Ok(StoredGame { game: GameRow::read(row)?, entries: EntryRows::read(row)? });
        connection.query(GAME, &[&id, &first])?.first().map(read).transpose()
    }

    pub(super) fn body(&self) -> Vec<u8> {
        let mut body = Vec::new();
        for (entry, hash) in self.entries.entries.iter().zip(&self.entries.hashes) {
            put_prefixed(&mut body, entry);
            body.extend(hash);
        }
        body
    }

    /// The whole game as far as it is valid, and what else is wrong with its rows.
    pub(super) fn check(&self) -> (Checked, Option<Failure>) {
        let checked = GameLog::check(self.body());
        let valid = checked.log.as_ref().filter(|_| checked.fault.is_none());
        let mismatch = valid.and_then(|log| self.mismatch(log, 0));
        (checked, mismatch.map(Failure::Damaged))
    }

    pub(super) fn into_log(self) -> Result<GameLog, Failure> {
        let place = format!("the game {:?}", self.game.id);
        let log = GameLog::check(self.body()).into_result().map_err(|fault| at(&place, fault))?;
        self.mismatch(&log, 0)
            .map_or(Ok(log), |cause| Err(Failure::Damaged(format!("{place}: {cause}"))))
    }

    /// The log with these entries added, if they are the ones that follow it.
    pub(super) fn extend(&self, mut log: GameLog) -> Option<GameLog> {
        if self.entries.entries.is_empty() {
            return (self.game == GameRow::of(&log)).then_some(log);
        }
        let (first, rules, mut scratch) =
            (log.revision() + 1, log.header().setup().rules, Vec::new());
        for bytes in &self.entries.entries {
            log.append(&wire::decode_entry(bytes, &rules, &mut scratch).ok()?).ok()?;
        }
        self.mismatch(&log, first).is_none().then_some(log)
    }

    fn mismatch(&self, log: &GameLog, first: u64) -> Option<String> {
        let (claimed, found) = (self.game.revision, log.revision() as i64);
        if claimed != found {
            Some(format!("its entries end at revision {found}, but it had reached {claimed}"))
        } else if self.game != GameRow::of(log) {
            Some("its row in the table games does not follow from its entries".into())
        } else if self.entries != EntryRows::of(log, first) {
            Some("a row in the table entries has columns that do not follow from its entry".into())
        } else {
            None
        }
    }
}

/// What `records` files a record under. Its own hash leaves out its kind.
pub(super) fn record_hash(encoded: &[u8]) -> [u8; 32] {
    Hash::of(encoded).0
}

/// The sound records, oldest first, and what is wrong with the others.
pub(super) fn records(connection: &mut Connection) -> Result<(Vec<Record>, Vec<String>), Failure> {
    const RECORDS: &str = "
        SELECT store.records AS count, number, hash, record
        FROM amerikaner.store LEFT JOIN amerikaner.records ON true ORDER BY number";
    let (mut records, mut damage, mut numbers, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for row in connection.query(RECORDS, &[])? {
        count = column(&row, "count")?;
        let Some(number) = column(&row, "number")? else { continue };
        numbers.push(number);
        let bytes = column(&row, "record")?;
        if column::<&[u8]>(&row, "hash")? == record_hash(bytes) {
            records.push(Record::decode(bytes).map_err(|fault| at("a record", fault))?);
        } else {
            damage.push(format!("record {number} does not have its hash"));
        }
    }
    damage.extend(miscount("records", count, &numbers));
    Ok((records, damage))
}

/// What is wrong, unless the numbers are exactly 1 to `count`.
pub(super) fn miscount(table: &str, count: i64, numbers: &[i64]) -> Option<String> {
    let found = numbers.len() as i64;
    if found != count {
        Some(format!("the table {table} was given {count} rows, and has {found}"))
    } else {
        let is_in_order = numbers.iter().copied().eq(1..=count);
        (!is_in_order).then(|| format!("the rows of the table {table} have other numbers"))
    }
}

fn at(place: &str, fault: Fault) -> Failure {
    match fault {
        Fault::Unsupported(newer) => Failure::Unsupported(format!("{place}: {newer}")),
        fault => Failure::Damaged(format!("{place}: {fault}")),
    }
}
