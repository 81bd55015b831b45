//! What can go wrong in a call to the database, in words that hold no secret.

use std::error::Error;
use std::io;
use std::time::Duration;

use tokio_postgres::error::{DbError, Severity, SqlState};

use crate::log::Fault;
use crate::store::StoreError;

/// It can be cloned, since one failed statement may have carried the moves of many callers.
#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// There is no telling whether the database did what was asked.
    Connection(String),
    /// The database did not do it.
    Refused(String),
    /// It did not, since another session held a lock for too long.
    Busy(String),
    NoSuchGame(String),
    Erased(String),
    NoStore,
    Occupied,
    Damaged(String),
    Unsupported(String),
}

impl Failure {
    pub(super) fn at(self, name: &str) -> StoreError {
        match self {
            Failure::Connection(cause) | Failure::Refused(cause) | Failure::Busy(cause) => {
                StoreError::Io { place: name.to_owned(), source: io::Error::other(cause) }
            }
            Failure::NoSuchGame(id) => StoreError::NoSuchGame(id),
            Failure::Erased(id) => StoreError::Erased(id),
            Failure::NoStore => StoreError::NoStore(name.to_owned()),
            Failure::Occupied => StoreError::Occupied(name.to_owned()),
            Failure::Damaged(cause) => StoreError::Damaged(cause),
            Failure::Unsupported(what) => StoreError::Unsupported(what),
        }
    }

    /// For a fault in what was read back.
    pub(super) fn stored(what: &str, fault: Fault) -> Failure {
        match fault {
            Fault::Unsupported(newer) => Failure::Unsupported(format!("{what}: {newer}")),
            fault => Failure::Damaged(format!("{what}: {fault}")),
        }
    }

    pub(super) fn lost(cause: impl std::fmt::Display) -> Failure {
        Failure::Connection(format!("the connection to the database was lost: {cause}"))
    }

    pub(super) fn of_statement(error: tokio_postgres::Error) -> Failure {
        // None of our own statements can cause these in the tables that we made.
        const DAMAGE: [SqlState; 6] = [
            SqlState::UNDEFINED_FUNCTION,
            SqlState::UNDEFINED_TABLE,
            SqlState::UNDEFINED_COLUMN,
            SqlState::UNIQUE_VIOLATION,
            SqlState::DATA_CORRUPTED,
            SqlState::INDEX_CORRUPTED,
        ];
        const BUSY: [SqlState; 2] = [SqlState::LOCK_NOT_AVAILABLE, SqlState::T_R_DEADLOCK_DETECTED];
        let is_refusal = |said: &&DbError| said.parsed_severity() == Some(Severity::Error);
        match error.as_db_error().filter(is_refusal) {
            Some(said) if DAMAGE.contains(said.code()) => Failure::Damaged(said.message().into()),
            Some(said) if BUSY.contains(said.code()) => Failure::Busy(said.message().into()),
            Some(said) => Failure::Refused(said.message().into()),
            None => Failure::lost(cause(&error)),
        }
    }
}

pub(super) fn silence(time: Duration) -> String {
    format!("no answer came in {} s", time.as_secs())
}

/// The database's details are left out, since they can quote a row, and a row can hold a seed.
pub(super) fn cause(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(said), _) => said.message().to_owned(),
        (None, Some(source)) => format!("{error}: {source}"),
        (None, None) => error.to_string(),
    }
}
