//! The connections of a writer, opened as they are needed.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::connection::{Connection, PATIENCE};
use super::failure::Failure;
use super::schema;
use super::target::Target;
use crate::store::lock;

/// Moves share statements, so more would only use up the database's `max_connections`.
const SIZE: usize = 8;

pub(super) struct Pool {
    target: Arc<Target>,
    state: Mutex<State>,
    returned: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Connection>,
    lent: usize,
    is_closed: bool,
}

/// A place in the pool, which is given back also in a panic.
struct Loan<'a>(&'a Pool, Option<Connection>);

impl Pool {
    pub(super) fn new(target: Arc<Target>) -> Pool {
        Pool { target, state: Mutex::default(), returned: Condvar::new() }
    }

    /// A connection on which `work` fails is closed, which also ends any transaction on it.
    pub(super) fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut loan = self.borrow()?;
        // A restart of the database since the last call is no reason to fail this one.
        let idle = loan.1.take().and_then(|mut idle| idle.is_open().then_some(idle));
        let mut connection = match idle {
            Some(connection) => connection,
            None => self.connect()?,
        };
        let outcome = work(&mut connection);
        loan.1 = outcome.is_ok().then_some(connection);
        if let Err(Failure::Connection(_)) = outcome {
            // The others went the same way, and each might take a timeout to show it.
            let idle = std::mem::take(&mut lock(&self.state).idle);
            drop(idle);
        }
        outcome
    }

    fn borrow(&self) -> Result<Loan<'_>, Failure> {
        let is_full = |state: &mut State| state.lent == SIZE && !state.is_closed;
        let waited = self.returned.wait_timeout_while(lock(&self.state), PATIENCE, is_full);
        let (mut state, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if state.is_closed {
            return Err(Failure::Refused("the store is closed".into()));
        }
        if wait.timed_out() {
            return Err(Failure::Refused("every connection to the database stays busy".into()));
        }
        state.lent += 1;
        Ok(Loan(self, state.idle.pop()))
    }

    fn connect(&self) -> Result<Connection, Failure> {
        let mut connection = Connection::open(&self.target)?;
        // Each time, since the address may have passed to a standby or to an upgraded database.
        schema::require(&mut connection)?;
        schema::require_writable(&mut connection)?;
        Ok(connection)
    }

    /// Calls that are under way run to their end.
    pub(super) fn close(&self) {
        let mut state = lock(&self.state);
        state.is_closed = true;
        state.idle.clear();
        self.returned.notify_all();
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.lent -= 1;
        if !state.is_closed {
            state.idle.extend(self.1.take());
        }
        self.0.returned.notify_one();
    }
}
