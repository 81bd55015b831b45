//! The table `records`. A record's first byte is its kind, and an index goes by that.

use tokio_postgres::Row;

use super::connection::{Connection, column};
use super::failure::Failure;
use super::rows::{miscount, wrong_count};
use crate::log::{Erasure, Hash, Record, RecordKind};
use crate::store::backend::NewRecords;

const ALL: &str = "
    SELECT store.records AS count, number, hash, record
    FROM amerikaner.store LEFT JOIN amerikaner.records ON true ORDER BY number";

/// The others are counted without being read, so that a deleted one is still missed.
const OF_KIND: &str = "
    SELECT store.records AS count, (SELECT count(*) FROM amerikaner.records) AS found,
        number, hash, record
    FROM amerikaner.store LEFT JOIN amerikaner.records ON substr(record, 1, 1) = $1
    ORDER BY number";

/// The sound records, oldest first, and what is wrong with the others.
pub(super) fn read(
    connection: &mut Connection,
    kind: Option<RecordKind>,
) -> Result<(Vec<Record>, Vec<String>), Failure> {
    let rows = match kind {
        None => connection.query(ALL, &[])?,
        Some(kind) => connection.query(OF_KIND, &[&vec![kind as u8]])?,
    };
    let Decoded { records, numbers, mut damage } = decode(&rows)?;
    if let Some(row) = rows.first() {
        let count = column(row, "count")?;
        damage.extend(match kind {
            None => miscount("records", count, &numbers),
            Some(_) => wrong_count("records", count, column(row, "found")?),
        });
    }
    Ok((records, damage))
}

/// See [`crate::store::backend::Growing::records_after`].
pub(super) fn after(
    connection: &mut Connection,
    kind: RecordKind,
    known: usize,
) -> Result<NewRecords, Failure> {
    const AFTER: &str = "
        SELECT store.records AS count,
            (SELECT count(*) FROM amerikaner.records WHERE number > $2) AS found,
            (SELECT hash FROM amerikaner.records WHERE number = $2) AS last_known,
            (SELECT hash FROM amerikaner.records WHERE number = store.records) AS last,
            number, hash, record
        FROM amerikaner.store
            LEFT JOIN amerikaner.records ON substr(record, 1, 1) = $1 AND number > $2
        ORDER BY number";
    let known = known as i64;
    let rows = connection.query(AFTER, &[&vec![kind as u8], &known])?;
    let first = rows.first().ok_or_else(|| Failure::Damaged("the table store is empty".into()))?;
    let (count, found): (i64, i64) = (column(first, "count")?, column(first, "found")?);
    let Decoded { records, mut damage, .. } = decode(&rows)?;
    damage.extend(wrong_count("records", count, count.min(known) + found));
    let ends = [column(first, "last_known")?, column(first, "last")?];
    match damage.into_iter().next() {
        None => Ok(NewRecords { records, count: count as usize, ends }),
        Some(cause) => Err(Failure::Damaged(cause)),
    }
}

#[derive(Default)]
struct Decoded {
    records: Vec<Record>,
    /// Also of the damaged ones.
    numbers: Vec<i64>,
    damage: Vec<String>,
}

fn decode(rows: &[Row]) -> Result<Decoded, Failure> {
    let mut decoded = Decoded::default();
    for row in rows {
        let Some(number) = column(row, "number")? else { continue };
        decoded.numbers.push(number);
        let bytes = column(row, "record")?;
        if column::<&[u8]>(row, "hash")? == Hash::of(bytes).0 {
            let record = Record::decode(bytes);
            decoded.records.push(record.map_err(|fault| Failure::stored("a record", fault))?);
        } else {
            decoded.damage.push(format!("record {number} does not have its hash"));
        }
    }
    Ok(decoded)
}

/// Whether it was new. It is filed under the hash of its encoding, since its own leaves out its kind.
pub(super) fn insert(
    connection: &mut Connection,
    number: i64,
    record: &Record,
) -> Result<bool, Failure> {
    const RECORD: &str = "
        INSERT INTO amerikaner.records (number, hash, record)
        VALUES ($1, $2, $3) ON CONFLICT (hash) DO NOTHING RETURNING number";
    let bytes = record.encode();
    Ok(!connection.query(RECORD, &[&number, &&Hash::of(&bytes).0[..], &bytes])?.is_empty())
}

/// The erasure that an encoded record is, if it is one and has this hash.
pub(super) fn erasure(bytes: &[u8], hash: &[u8]) -> Option<Erasure> {
    Erasure::of(&Record::decode(bytes).ok()?).filter(|_| Hash::of(bytes).0 == hash)
}
