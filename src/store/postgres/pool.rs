//! The connections of a process, opened as they are needed.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::connection::{Connection, PATIENCE};
use super::failure::Failure;
use super::schema::{self, Version};
use super::target::Target;
use super::{migration, order};

/// Moves share statements, so more would only use up the database's `max_connections`.
const SIZE: u32 = 8;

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
    places: r2d2::Pool<Places>,
    is_closed: AtomicBool,
}

/// r2d2 lends places, which the borrower fills. If it connected, it would hide each failure until its time ran out.
struct Places;

impl r2d2::ManageConnection for Places {
    type Connection = Option<Connection>;
    type Error = Infallible;

    fn connect(&self) -> Result<Option<Connection>, Infallible> {
        Ok(None)
    }

    /// A restart of the database since the last call is no reason to fail the next.
    fn is_valid(&self, place: &mut Option<Connection>) -> Result<(), Infallible> {
        place.take_if(|idle| !idle.is_open());
        Ok(())
    }

    fn has_broken(&self, _: &mut Option<Connection>) -> bool {
        false
    }
}

impl Pool {
    pub(super) fn new(target: Arc<Target>, connect: Connect) -> Pool {
        let places = r2d2::Pool::builder().max_size(SIZE).connection_timeout(PATIENCE);
        let places = places.idle_timeout(None).max_lifetime(None).build(Places);
        let places = places.expect("an empty place can always be made");
        Pool { target, connect, places, is_closed: AtomicBool::new(false) }
    }

    /// A connection on which `work` fails or panics is closed, which also ends any transaction on it.
    pub(super) fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let busy = |_| Failure::Refused("every connection to the database stays busy".into());
        let mut place = self.places.get().map_err(busy)?;
        let idle = place.take();
        if self.is_closed.load(Ordering::SeqCst) {
            return Err(Failure::Refused("the store is closed".into()));
        }
        let mut connection = idle.map_or_else(|| (self.connect)(&self.target), Ok)?;
        let outcome = work(&mut connection);
        *place = outcome.is_ok().then_some(connection);
        drop(place);
        // After a lost connection the others went the same way, and each might take a timeout to show it.
        if matches!(outcome, Err(Failure::Connection(_))) || self.is_closed.load(Ordering::SeqCst) {
            self.close_idle();
        }
        outcome
    }

    fn close_idle(&self) {
        let idle = Vec::from_iter(std::iter::from_fn(|| self.places.try_get()));
        idle.into_iter().for_each(|mut place| *place = None);
    }

    /// Calls that are under way run to their end.
    pub(super) fn close(&self) {
        self.is_closed.store(true, Ordering::SeqCst);
        self.close_idle();
    }
}
