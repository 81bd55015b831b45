//! Durable storage of games, shared between threads.
//!
//! A [`Store`] writes, and a [`Snapshot`] reads beside it without changing a byte. A store's location
//! is a folder, which has one writing process, or with the feature `postgres` a `postgres://` URL,
//! which has any number. `docs/store.md` and `docs/postgres.md` say what is promised of each.
//!
//! ```
//! use amerikaner_replay::log::Setup;
//! use amerikaner_replay::store::{Outcome, Store, Submission};
//! use amerikaner_replay::{Action, Bid, Deals, Rules, Seat, Seed};
//!
//! # let folder = tempfile::tempdir()?;
//! let store = Store::create(folder.path().join("games"))?;
//! store.create_game(Setup::new("friday", Rules::STANDARD, Deals::Seeded(Seed::random()?)))?;
//!
//! let seat = Seat::new(1).unwrap();
//! let (view, version) = store.view("friday", Some(seat))?;
//! assert!(view.is_to_act());
//! let bid = Submission::new(seat, Action::Bid { seat, bid: Bid::Tricks(7) }, version.revision, "a1");
//! let Outcome::Applied(version) = store.submit("friday", &bid)? else { panic!() };
//! assert_eq!(store.submit("friday", &bid)?, Outcome::Duplicate(version));
//! assert_eq!(store.events("friday", 0)?.len(), 1);
//! store.close()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod cache;
pub(crate) mod erase;
mod error;
mod feed;
pub(crate) mod files;
mod fingerprint;
mod folded;
mod handle;
#[cfg(feature = "club")]
pub(crate) mod kept;
mod live;
mod local;
pub(crate) mod location;
mod news;
mod news_feed;
mod position;
#[cfg(feature = "postgres")]
mod postgres;
mod progress;
mod repair;
mod requests;
mod seeds;
mod snapshot;
mod step;
mod summary;
mod watchers;

pub use erase::erase;
pub(crate) use error::ADVICE;
pub use error::StoreError;
pub use feed::{Feed, Update};
#[cfg(feature = "club")]
pub(crate) use folded::{Folded, RecordFold};
pub use handle::{Added, Condition, Store};
#[cfg(feature = "club")]
pub(crate) use live::Mover;
#[cfg(feature = "server")]
pub(crate) use live::new_game;
pub use location::display_name;
pub use news::{News, NewsKind};
pub use news_feed::NewsFeed;
pub use position::Position;
pub use repair::{Repaired, repair};
pub use requests::{Instruction, Outcome, Submission, Version};
pub use snapshot::Snapshot;
#[cfg(feature = "club")]
pub(crate) use step::Step;
pub use summary::{Filter, Summary};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one thread must not take the other games down: no lock here guards a half-made change.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The system's time, in milliseconds since 1970.
pub(crate) fn wall_time() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}
