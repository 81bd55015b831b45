//! The order of all games' entries.
//!
//! A transaction draws one `place` from a sequence, and numbers its entries by `step`. Transactions
//! commit in any order, so a reader must know how far all is settled. For that, `next_place()` takes
//! a shared advisory lock before it draws, whose key holds the last place drawn so far. Nobody waits
//! for those locks: a reader looks at them in `pg_locks`, and stops at the lowest.

use std::time::{Duration, Instant};

use tokio_postgres::Row;

use super::connection::{Connection, column, time_column};
use super::failure::Failure;
use super::pool::Pool;
use super::records;
use super::rows::ERASURE_REVISION;
use crate::log::items::put_prefixed;
use crate::store::backend::{Place, Run};

/// How long a reader waits for the commits that stand between it and what is acknowledged.
const SETTLING: Duration = Duration::from_millis(250);

/// The snapshot that gives `newest` is taken before the locks are read. So whoever drew a place up to
/// that one has either ended, or is seen here. A key is 0x4146 and then 48 bits of place.
const HORIZON: &str = "
    SELECT order_id, pg_is_in_recovery() AS is_standby,
        coalesce((SELECT max(place) FROM amerikaner.entries), 0) AS newest,
        (
            SELECT min((classid::bigint & 65535) << 32 | objid::bigint) FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 1
                AND classid::bigint >> 16 = x'4146'::bigint
                AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        ) AS held
    FROM amerikaner.store";

const ENTRIES: &str = "
    SELECT place, step, found.revision, entry, hash, id, created::text
    FROM (
        SELECT * FROM amerikaner.entries WHERE (place, step) >= ($1, $2) AND place <= $3
        ORDER BY place, step LIMIT $4
    ) AS found LEFT JOIN amerikaner.games ON number = game
    ORDER BY place, step";

/// How far the order has come.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Horizon {
    pub(super) order_id: u64,
    /// The last place that is committed.
    newest: i64,
    /// Up to this place, a later statement sees all that will ever be there.
    settled: i64,
}

impl Horizon {
    pub(super) fn now(connection: &mut Connection) -> Result<Horizon, Failure> {
        let row = connection.one(HORIZON, &[])?;
        if column(&row, "is_standby")? {
            let cause = "a standby cannot tell which writes are under way; follow the primary";
            return Err(Failure::Refused(cause.into()));
        }
        let newest: i64 = column(&row, "newest")?;
        let settled = column::<Option<i64>>(&row, "held")?.map_or(newest, |held| held.min(newest));
        Ok(Horizon { order_id: column::<i64>(&row, "order_id")? as u64, newest, settled })
    }

    /// One that takes in all that was acknowledged before the call, unless a writer has stalled. It holds
    /// no connection while it waits, since moves need them.
    pub(super) fn awaited(pool: &Pool) -> Result<Horizon, Failure> {
        let (start, mut horizon) = (Instant::now(), pool.with(Horizon::now)?);
        let acknowledged = horizon.newest;
        while horizon.settled < acknowledged && start.elapsed() < SETTLING {
            std::thread::sleep(start.elapsed() / 2);
            horizon = pool.with(Horizon::now)?;
        }
        Ok(horizon)
    }

    pub(super) fn runs(
        self,
        connection: &mut Connection,
        from: Option<Place>,
        limit: usize,
    ) -> Result<Vec<Run>, Failure> {
        let (place, step) = from.map_or((i64::MIN, 0), |Place(place, step)| {
            (place.try_into().unwrap_or(i64::MAX), i64::from(step))
        });
        // A lock can name a place that was settled already, and a follower may have come beyond it.
        let (last, limit) = (self.settled.max(place), limit.try_into().unwrap_or(i64::MAX));
        let (mut runs, mut previous) = (Vec::new(), None);
        for row in connection.query(ENTRIES, &[&place, &step, &last, &limit])? {
            let (run, step) = (run_of(&row)?, column::<i64>(&row, "step")?);
            let this = (column::<i64>(&row, "place")?, step, column::<i64>(&row, "revision")?);
            let follows = previous.replace(this) == Some((this.0, this.1 - 1, this.2 - 1));
            match (runs.last_mut(), run) {
                (
                    Some(Run::Items { game, items, .. }),
                    Run::Items { game: next, items: more, .. },
                ) if follows && *game == next => {
                    items.extend(more);
                }
                (_, run) => runs.push(run),
            }
        }
        Ok(runs)
    }
}

/// None for numbers that no writer gives.
pub(super) fn place(place: i64, step: i64) -> Option<Place> {
    Some(Place(place.try_into().ok()?, step.try_into().ok()?))
}

/// A run of one item.
fn run_of(row: &Row) -> Result<Run, Failure> {
    let (number, revision) = (column(row, "place")?, column::<i64>(row, "revision")?);
    let damaged = || {
        Failure::Damaged(format!("the table entries has a row at place {number} that is no entry"))
    };
    let place = place(number, column(row, "step")?).ok_or_else(damaged)?;
    let (entry, hash) = (column(row, "entry")?, column::<&[u8]>(row, "hash")?);
    if revision == ERASURE_REVISION {
        return Ok(Run::Erasure(place, records::erasure(entry, hash).ok_or_else(damaged)?));
    }
    let (Some(game), Ok(first), 32) = (column(row, "id")?, revision.try_into(), hash.len()) else {
        return Err(damaged());
    };
    let mut items = Vec::new();
    put_prefixed(&mut items, entry);
    items.extend(hash);
    let created = if first == 0 { time_column(row, "created")? } else { None };
    Ok(Run::Items { place, game, first, items, created })
}

/// What would make the feed miss entries, and belongs to no one game.
pub(super) fn damage(connection: &mut Connection) -> Result<Option<String>, Failure> {
    const CHECK: &str = "
        SELECT (SELECT max(place) FROM amerikaner.entries) > amerikaner.last_place() AS is_behind,
            to_regclass('amerikaner.one_entry_per_place') IS NULL AS may_share";
    let row = connection.one(CHECK, &[])?;
    let cause = match (column(&row, "is_behind")?, column(&row, "may_share")?) {
        (Some(true), _) => "the sequence places is behind the places in the table entries",
        (_, true) => "the index one_entry_per_place is gone, so entries may share a place",
        _ => return Ok(None),
    };
    Ok(Some(cause.into()))
}
