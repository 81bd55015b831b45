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
use crate::deal::Seed;
use crate::log::{GameLog, Record, RecordKind};
#[cfg(feature = "club")]
use crate::store::backend::NewRecords;
use crate::store::backend::{Backend, Growing, Growth, Place, Run, Written};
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

    /// The row of `tokens` with this name, which the first to ask gets to fill.
    fn token(&self, name: &str, offer: &str) -> Result<String, StoreError> {
        const OFFER: &str = "INSERT INTO amerikaner.tokens VALUES ($1, $2) ON CONFLICT DO NOTHING";
        const TOKEN: &str = "SELECT token FROM amerikaner.tokens WHERE name = $1";
        self.with(|connection| {
            connection.query(OFFER, &[&name, &offer])?;
            column(&connection.one(TOKEN, &[&name])?, "token")
        })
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
        known_records: Option<usize>,
    ) -> Result<Written, StoreError> {
        let written = match (games, records) {
            ([], []) => Ok(Written::Stored),
            ([growth], []) => {
                let rows = NewRows::of(growth);
                match (growth.stored, rows.entries.revisions.len()) {
                    (None, _) => self.with(|connection| rows.create(connection)),
                    (_, 1) => (self.appends.store(&self.reader.pool, rows))
                        .map_err(|failure| self.reader.error(failure)),
                    _ => self.with(|connection| rows.extend(connection, None)),
                }
            }
            _ => self.with(|connection| batch::write(connection, games, records, known_records)),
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

    fn operator_token(&self) -> Result<Option<String>, StoreError> {
        let offer = Seed::random().map_err(StoreError::no_entropy)?.reveal();
        self.token("operator", &offer).map(Some)
    }

    #[cfg(feature = "club")]
    fn record_count(&self) -> Result<usize, StoreError> {
        const COUNT: &str = "SELECT records FROM amerikaner.store";
        self.with(|connection| column(&connection.one(COUNT, &[])?, "records"))
            .map(|count: i64| count as usize)
    }

    #[cfg(feature = "club")]
    fn records_after(&self, kind: RecordKind, known: usize) -> Result<NewRecords, StoreError> {
        self.with(|connection| super::records::after(connection, kind, known))
    }

    #[cfg(feature = "club")]
    fn keep(&self, name: &str, offer: &str) -> Result<String, StoreError> {
        self.token(name, offer)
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

    fn is_playing(&self, group: &str) -> Result<bool, StoreError> {
        self.reader.is_playing(group)
    }

    fn runs(&self, from: Option<Place>, limit: usize) -> Result<Vec<Run>, StoreError> {
        self.reader.runs(from, limit)
    }

    fn order_id(&self) -> u64 {
        self.reader.order_id()
    }
}
