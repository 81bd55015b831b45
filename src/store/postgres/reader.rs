//! Reads a database as it grows, for a writer or for a process that may only read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::connection::Connection;
use super::failure::Failure;
use super::order::Horizon;
use super::pool::{Connect, Pool};
use super::schema::{self, Version};
use super::stored::StoredGame;
use super::target::Target;
use super::{listing, records};
use crate::log::{GameLog, Record, RecordKind};
use crate::store::backend::{Growing, NewRecords, Place, Run};
use crate::store::progress::lists_playing;
use crate::store::{Filter, StoreError};

pub(super) struct Reader {
    name: String,
    pub(super) pool: Pool,
    /// As last seen, since another database can be restored under the same name.
    order_id: AtomicU64,
}

pub(in crate::store) fn follow(target: &Arc<Target>) -> Result<Box<dyn Growing>, StoreError> {
    Ok(Box::new(Reader::open(target.clone(), connect)?))
}

fn connect(target: &Target) -> Result<Connection, Failure> {
    let mut connection = Connection::open(target)?;
    if schema::require(&mut connection)? == Version::One {
        let cause = "the store has version 1 of the schema, which has no feed: its owner must \
            open it for writing first, for example with `serve --store URL`";
        return Err(Failure::Refused(cause.into()));
    }
    Ok(connection)
}

impl Reader {
    pub(super) fn open(target: Arc<Target>, connect: Connect) -> Result<Reader, StoreError> {
        let (name, pool) = (target.name.clone(), Pool::new(target, connect));
        let order_id = pool.with(Horizon::now).map_err(|failure| failure.at(&name))?.order_id;
        Ok(Reader { name, pool, order_id: order_id.into() })
    }

    pub(super) fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, StoreError> {
        self.pool.with(work).map_err(|failure| self.error(failure))
    }

    pub(super) fn error(&self, failure: Failure) -> StoreError {
        failure.at(&self.name)
    }
}

impl Growing for Reader {
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError> {
        let stored =
            self.with(|connection| StoredGame::fetch(connection, Version::Two, id, None))?;
        stored.map(StoredGame::into_log).transpose().map_err(|failure| self.error(failure))
    }

    fn records(&self, kind: Option<RecordKind>) -> Result<Vec<Record>, StoreError> {
        let (records, damage) = self.with(|connection| records::read(connection, kind))?;
        damage.into_iter().next().map_or(Ok(records), |cause| Err(StoreError::Damaged(cause)))
    }

    fn records_after(&self, kind: RecordKind, known: usize) -> Result<NewRecords, StoreError> {
        self.with(|connection| records::after(connection, kind, known))
    }

    fn is_playing(&self, group: &str, may_resume: bool) -> Result<bool, StoreError> {
        let list = |filter: &Filter, limit| {
            self.with(|connection| listing::list(connection, filter, None, limit))
        };
        lists_playing(self, list, group, may_resume)
    }

    fn runs(&self, from: Option<Place>, limit: usize) -> Result<Vec<Run>, StoreError> {
        let horizon = Horizon::awaited(&self.pool).map_err(|failure| self.error(failure))?;
        self.order_id.store(horizon.order_id, Ordering::Relaxed);
        self.with(|connection| horizon.runs(connection, from, limit))
    }

    fn order_id(&self) -> u64 {
        self.order_id.load(Ordering::Relaxed)
    }
}
