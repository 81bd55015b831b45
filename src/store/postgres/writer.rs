//! One of a database's writers.

use std::sync::Arc;

use super::appends::Appends;
use super::connection::{Connection, column};
use super::failure::Failure;
use super::growth::NewRows;
use super::news::News;
use super::reader::Reader;
use super::schema::{self, Version};
use super::stored::StoredGame;
use super::target::Target;
use super::{batch, listing, pool};
use crate::log::{GameLog, Record, RecordKind};
use crate::store::backend::{Backend, Basis, Growing, Growth, NewRecords, Place, Run, Written};
use crate::store::watchers::{ALL_GAMES, Watchers};
use crate::store::{Filter, StoreError, Summary};

pub(in crate::store) struct Postgres {
    reader: Reader,
    notices: Vec<String>,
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
        let (place, reader) = (target.name.clone(), Reader::open(target.clone(), pool::connect)?);
        let mut notices = reader.with(notices)?;
        notices.extend(target.tls.notice());
        let news =
            News::start(target, watchers).map_err(|source| StoreError::Io { place, source })?;
        Ok(Postgres { reader, notices, appends: Appends::default(), news })
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, StoreError> {
        self.reader.with(work)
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
        let news = self.with(|connection| {
            StoredGame::fetch(connection, Version::Two, &id, Some(known.revision()))
        })?;
        // After a restore or an erasure, what we know may be no part of the game any more.
        news.and_then(|news| news.extend(known)).map_or_else(|| self.load(&id), |log| Ok(Some(log)))
    }

    fn write(
        &self,
        games: &[Growth<'_>],
        records: &[Record],
        basis: Basis<'_>,
    ) -> Result<Written, StoreError> {
        let written = match (games, records) {
            ([], []) => Ok(Written::Stored),
            ([growth], []) if basis.records.is_none() && basis.games.is_empty() => {
                let rows = NewRows::of(growth);
                match (growth.stored, rows.entries.revisions.len()) {
                    (None, _) => self.with(|connection| rows.create(connection)),
                    (_, 1) => (self.appends.store(&self.reader.pool, rows))
                        .map_err(|failure| self.reader.error(failure)),
                    _ => self.with(|connection| rows.extend(connection, None)),
                }
            }
            _ => self.with(|connection| batch::write(connection, games, records, basis)),
        }?;
        if written == Written::Stored {
            // Only the feeds of all games can be following a new game, or a new id's erasure.
            for Growth { log, stored } in games {
                self.news.announce(stored.map_or(ALL_GAMES, |_| log.id()), log.revision());
            }
            if records.iter().any(|record| record.kind() == RecordKind::Erasure) {
                self.news.announce(ALL_GAMES, 0);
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
        self.with(|connection| listing::list(connection, filter, after, limit))
    }

    #[cfg(feature = "club")]
    fn clocks_restarted(&self) -> Result<u64, StoreError> {
        use super::connection::time_column;

        const RESTARTED: &str = "SELECT clocks_restarted::text FROM amerikaner.store";
        self.with(|connection| time_column(&connection.one(RESTARTED, &[])?, "clocks_restarted"))
            .map(Option::unwrap_or_default)
    }

    #[cfg(feature = "club")]
    fn restart_clocks(&self, time: u64) -> Result<(), StoreError> {
        const RESTART: &str = "
            UPDATE amerikaner.store SET clocks_restarted = $1::text::numeric
            WHERE clocks_restarted < $1::text::numeric";
        self.with(|connection| connection.query(RESTART, &[&time.to_string()]).map(drop))
    }

    fn record_count(&self) -> Result<usize, StoreError> {
        const COUNT: &str = "SELECT records FROM amerikaner.store";
        self.with(|connection| column(&connection.one(COUNT, &[])?, "records"))
            .map(|count: i64| count as usize)
    }

    /// It looks through every header, so that no other game pays for an index.
    #[cfg(feature = "server")]
    fn has_seed(&self, deals: crate::deal::Deals) -> Result<bool, StoreError> {
        const HEADERS: &str = "
            SELECT entry FROM amerikaner.games, LATERAL (
                SELECT entry FROM amerikaner.entries WHERE game = number AND revision = 0 LIMIT 1
            ) AS header WHERE position($1 IN entry) > 0";
        let Some(seed) = crate::store::seeds::bytes(deals) else { return Ok(false) };
        self.with(|connection| {
            connection.query(HEADERS, &[&seed])?.iter().try_fold(false, |is_found, row| {
                let header = crate::log::wire::decode_header(column(row, "entry")?);
                Ok(is_found || header.is_ok_and(|header| header.setup.deals == deals))
            })
        })
    }

    #[cfg(feature = "club")]
    fn keep(&self, name: &str, offer: Option<&str>) -> Result<Option<String>, StoreError> {
        self.with(|connection| super::kept::keep(connection, name, offer))
    }

    #[cfg(feature = "club")]
    fn replace_kept(&self, name: &str, old: Option<&str>, new: &str) -> Result<bool, StoreError> {
        self.with(|connection| super::kept::replace(connection, name, old, new))
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }

    fn health(&self) -> Result<(), StoreError> {
        self.with(schema::require_writable)
    }

    fn close(&self) -> Result<(), StoreError> {
        self.reader.pool.close();
        self.news.close();
        Ok(())
    }
}

impl Growing for Postgres {
    fn load(&self, id: &str) -> Result<Option<GameLog>, StoreError> {
        self.reader.load(id)
    }

    fn records(&self, kind: Option<RecordKind>) -> Result<Vec<Record>, StoreError> {
        self.reader.records(kind)
    }

    fn records_after(&self, kind: RecordKind, known: usize) -> Result<NewRecords, StoreError> {
        self.reader.records_after(kind, known)
    }

    fn is_playing(&self, group: &str, may_resume: bool) -> Result<bool, StoreError> {
        self.reader.is_playing(group, may_resume)
    }

    fn runs(&self, from: Option<Place>, limit: usize) -> Result<Vec<Run>, StoreError> {
        self.reader.runs(from, limit)
    }

    fn order_id(&self) -> u64 {
        self.reader.order_id()
    }
}
