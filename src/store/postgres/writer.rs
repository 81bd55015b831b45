//! One of a database's writers.

use std::sync::Arc;

use super::appends::Appends;
use super::connection::{Connection, column};
use super::failure::Failure;
use super::news::News;
use super::pool::Pool;
use super::rows::{self, StoredGame};
use super::target::Target;
use super::{batch, listing, schema};
use crate::deal::Seed;
use crate::log::{GameLog, Record};
use crate::store::backend::{Backend, Growing, Growth, Place, Run, Written};
use crate::store::watchers::Watchers;
use crate::store::{Filter, StoreError, Summary};

pub(in crate::store) struct Postgres {
    name: String,
    notices: Vec<String>,
    pool: Pool,
    appends: Appends,
    news: News,
}

impl Postgres {
    /// Makes the tables.
    pub(in crate::store) fn create(target: &Target) -> Result<(), StoreError> {
        Connection::open(target)
            .and_then(|mut connection| schema::create(&mut connection))
            .map_err(|failure| failure.at(&target.name))
    }

    pub(in crate::store) fn open(
        target: Arc<Target>,
        watchers: Arc<Watchers>,
    ) -> Result<Postgres, StoreError> {
        let (name, pool) = (target.name.clone(), Pool::new(target.clone()));
        let mut notices = pool.with(notices).map_err(|failure| failure.at(&name))?;
        notices.extend(target.tls.notice());
        let news = News::start(target, watchers)
            .map_err(|source| StoreError::Io { place: name.clone(), source })?;
        Ok(Postgres { name, notices, pool, appends: Appends::default(), news })
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, StoreError> {
        self.pool.with(work).map_err(|failure| failure.at(&self.name))
    }
}

/// What no session can set for itself.
fn notices(connection: &mut Connection) -> Result<Vec<String>, Failure> {
    let row = connection.one("SELECT current_setting('fsync') = 'off' AS is_off", &[])?;
    let notice = "the database runs with fsync=off, so a power cut can lose acknowledged moves";
    Ok(Vec::from_iter(column::<bool>(&row, "is_off")?.then(|| notice.to_owned())))
}

impl Backend for Postgres {
    fn is_shared(&self) -> bool {
        true
    }

    fn refresh(&self, known: GameLog) -> Result<Option<GameLog>, StoreError> {
        let id = known.id().to_owned();
        let news =
            self.with(|connection| StoredGame::fetch(connection, &id, Some(known.revision())))?;
        // After a restore, what we know may be no part of the game any more.
        news.and_then(|news| news.extend(known)).map_or_else(|| self.load(&id), |log| Ok(Some(log)))
    }

    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        known_records: Option<usize>,
    ) -> Result<Written, StoreError> {
        let written = match (games, records) {
            ([], []) => Ok(Written::Stored),
            ([Growth { log, stored: Some(stored) }], []) if log.revision() == stored + 1 => {
                self.appends.store(&self.pool, log).map_err(|failure| failure.at(&self.name))
            }
            ([Growth { log, stored: None }], []) => {
                self.with(|connection| batch::create(connection, log))
            }
            _ => self.with(|connection| batch::write(connection, games, records, known_records)),
        }?;
        // Nobody can be following a new game.
        for growth in games.iter().filter(|growth| growth.stored.is_some()) {
            if written == Written::Stored {
                self.news.announce(growth.log.id(), growth.log.revision());
            }
        }
        Ok(written)
    }

    fn list(
        &self,
        filter: &Filter,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Summary>, StoreError> {
        let after = after.unwrap_or_default();
        self.with(|connection| listing::list(connection, filter, after, limit))
    }

    fn operator_token(&self) -> Result<Option<String>, StoreError> {
        const OFFER: &str =
            "INSERT INTO amerikaner.tokens VALUES ('operator', $1) ON CONFLICT DO NOTHING";
        const TOKEN: &str = "SELECT token FROM amerikaner.tokens WHERE name = 'operator'";
        let offer = Seed::random().map_err(StoreError::no_entropy)?.reveal();
        self.with(|connection| {
            connection.query(OFFER, &[&offer])?;
            column(&connection.one(TOKEN, &[])?, "token")
        })
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }

    fn health(&self) -> Result<(), StoreError> {
        self.with(schema::require_writable)
    }

    fn close(&self) -> Result<(), StoreError> {
        self.pool.close();
        self.news.close();
        Ok(())
    }
}

impl Growing for Postgres {
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError> {
        let stored = self.with(|connection| StoredGame::fetch(connection, id, None))?;
        stored.map(StoredGame::into_log).transpose().map_err(|failure| failure.at(&self.name))
    }

    fn records(&self, _kind: Option<crate::log::RecordKind>) -> Result<Vec<Record>, StoreError> {
        let (records, damage) = self.with(rows::records)?;
        damage.into_iter().next().map_or(Ok(records), |cause| Err(StoreError::Damaged(cause)))
    }

    fn is_playing(&self, group: &str) -> Result<bool, StoreError> {
        let filter = Filter {
            group: Some(group.into()),
            status: Some(crate::log::Status::Running),
            ..Filter::default()
        };
        Ok(!self.list(&filter, None, 1)?.is_empty())
    }
    fn runs(&self, _: Option<Place>, _: usize) -> Result<Vec<Run>, StoreError> {
        todo!()
    }
    fn order_id(&self) -> u64 {
        0
    }
}
