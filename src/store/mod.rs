//! Durable storage of games, shared between threads.
//!
//! A [`Store`] is the one writer, and a [`Snapshot`] reads beside it without changing a byte.
//! `docs/store.md` describes the files and what is promised of them.
//!
//! ```
//! use amerikaner_replay::log::{GameLog, Header, Setup};
//! use amerikaner_replay::store::{Added, Store};
//! use amerikaner_replay::{Deals, Rules, Seed};
//!
//! # let folder = tempfile::tempdir()?;
//! let store = Store::create(folder.path().join("games"))?;
//! let setup = Setup::new("demo", Rules::STANDARD, Deals::Seeded(Seed::for_simulation(7)));
//! let log = GameLog::new(Header::simulated(setup))?;
//! assert_eq!(store.add(&[log.clone()], &[])?, [Added::New]);
//! assert_eq!(store.log("demo")?.head(), log.head());
//! store.close()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod cache;
mod error;
mod handle;
mod local;
mod snapshot;
mod summary;

pub use error::StoreError;
pub use handle::{Added, Store};
pub use snapshot::Snapshot;
pub use summary::{Filter, Summary};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one thread must not take the other games down: no lock here guards a half-made change.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
