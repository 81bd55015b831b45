//! The connections of a process, opened as they are needed.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::connection::{Connection, PATIENCE};
use super::failure::Failure;
use super::schema::{self, Version};
use super::target::Target;
use super::{migration, order};
use crate::store::lock;

/// Moves share statements, so more would only use up the database's `max_connections`.
const SIZE: usize = 8;

/// Opens a connection and checks the store. That is done each time, since the address may have passed
/// to a standby, or to an upgraded or restored database.
pub(super) type Connect = fn(&Target) -> Result<Connection, Failure>;

/// A connection that may write.
pub(super) fn connect(target: &Target) -> Result<Connection, Failure> {
    let mut connection = Connection::open(target)?;
    let version = schema::require(&mut connection)?;
    schema::require_writable(&mut connection)?;
    if version == Version::One {
        migration::migrate(&mut connection)?;
    }
    order::damage(&mut connection)?.map_or(Ok(connection), |cause| Err(Failure::Damaged(cause)))
}

pub(super) struct Pool {
    target: Arc<Target>,
    connect: Connect,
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
    pub(super) fn new(target: Arc<Target>, connect: Connect) -> Pool {
        Pool { target, connect, state: Mutex::default(), returned: Condvar::new() }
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
            None => (self.connect)(&self.target)?,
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
