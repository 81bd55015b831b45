//! New games, runs of entries, records and erasures, in one transaction.

use super::connection::{Connection, READ_COMMITTED, column};
use super::failure::Failure;
use super::growth::{NewRows, Slot};
use super::records;
use super::rows::ERASED;
use crate::log::{Erasure, Record};
use crate::store::Version;
use crate::store::backend::{Basis, Growth, Written};

/// A transaction that holds the counts. A sequence would leave gaps, which an audit could not tell
/// from deleted rows.
pub(super) struct Batch<'a> {
    pub(super) connection: &'a mut Connection,
    games: i64,
    records: i64,
    /// The next that is free, once a place is drawn.
    slot: Option<Slot>,
}

pub(super) fn write(
    connection: &mut Connection,
    games: &[Growth<'_>],
    records: &[Record],
    basis: Basis<'_>,
) -> Result<Written, Failure> {
    let mut batch = Batch::begin(connection)?;
    let is_stored = basis.records.is_none_or(|known| known as i64 == batch.records)
        && batch.hold(basis.games)?
        && batch.add_games(games)? == Written::Stored
        && batch.add_records(records)? == Written::Stored;
    if is_stored {
        batch.commit().map(|()| Written::Stored)
    } else {
        connection.roll_back().map(|()| Written::Overtaken)
    }
}

impl<'a> Batch<'a> {
    pub(super) fn begin(connection: &'a mut Connection) -> Result<Batch<'a>, Failure> {
        connection.begin(READ_COMMITTED)?;
        let counts =
            connection.one("SELECT games, records FROM amerikaner.store FOR UPDATE", &[])?;
        let (games, records) = (column(&counts, "games")?, column(&counts, "records")?);
        Ok(Batch { connection, games, records, slot: None })
    }

    pub(super) fn commit(self) -> Result<(), Failure> {
        let count = "UPDATE amerikaner.store SET games = $1, records = $2";
        self.connection.query(count, &[&self.games, &self.records])?;
        self.connection.commit()
    }

    /// Room in the feed's order for this many entries.
    pub(super) fn slot(&mut self, entries: u64) -> Result<Slot, Failure> {
        let slot = match self.slot {
            Some(slot) => slot,
            None => {
                let drawn = self.connection.one("SELECT amerikaner.next_place()", &[])?;
                Slot { place: column(&drawn, "next_place")?, step: 0 }
            }
        };
        self.slot = Some(Slot { step: slot.step + entries as i64, ..slot });
        Ok(slot)
    }

    /// Whether these games are as they were seen. Nobody can move them on until the transaction ends.
    fn hold(&mut self, games: &[(&str, Version)]) -> Result<bool, Failure> {
        const HOLD: &str = "
            SELECT FROM amerikaner.games JOIN unnest($1::text[], $2::bytea[]) AS seen (id, head)
                ON games.id = seen.id AND games.head = seen.head
            ORDER BY games.id FOR SHARE OF games";
        let ids = Vec::from_iter(games.iter().map(|(id, _)| id.to_string()));
        let heads = Vec::from_iter(games.iter().map(|(_, seen)| Some(&seen.head.0[..])));
        Ok(games.is_empty() || self.connection.query(HOLD, &[&ids, &heads])?.len() == games.len())
    }

    fn add_games(&mut self, games: &[Growth<'_>]) -> Result<Written, Failure> {
        // Games are numbered and placed as they come, and rows are locked in the order of their ids.
        let mut placed = Vec::new();
        for growth in games {
            self.games += i64::from(growth.stored.is_none());
            let slot = self.slot(growth.log.revision() + 1 - growth.stored_items())?;
            placed.push((growth, self.games, slot));
        }
        placed.sort_unstable_by_key(|(growth, ..)| growth.log.id());
        for (growth, number, slot) in placed {
            let written = match growth.stored {
                None => NewRows::of(growth).insert(self.connection, number, slot)?,
                Some(_) => NewRows::of(growth).extend(self.connection, Some(slot))?,
            };
            if written == Written::Overtaken {
                return Ok(written);
            }
        }
        Ok(Written::Stored)
    }

    pub(super) fn add_records(&mut self, records: &[Record]) -> Result<Written, Failure> {
        for record in records {
            if let Some(erasure) = Erasure::of(record)
                && self.take_id(&erasure)? == Written::Overtaken
            {
                return Ok(Written::Overtaken);
            }
            self.records += i64::from(records::insert(self.connection, self.records + 1, record)?);
        }
        Ok(Written::Stored)
    }

    /// No game can be created meanwhile, since that needs the counts.
    fn take_id(&mut self, erasure: &Erasure) -> Result<Written, Failure> {
        const STATUS: &str = "SELECT status FROM amerikaner.games WHERE id = $1";
        if let Some(row) = self.connection.query(STATUS, &[&erasure.game])?.first() {
            let is_erased = column::<&str>(row, "status")? == ERASED;
            return Ok(if is_erased { Written::Stored } else { Written::Overtaken });
        }
        self.games += 1;
        let slot = self.slot(1)?;
        NewRows::erased(erasure, None, None).insert(self.connection, self.games, slot)
    }
}
