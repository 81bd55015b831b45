//! Every use case that writes to a store, with its checks: a move, a clock, a bot's turn, an import, a ruling,
//! and each step of a tournament, at its [`Desk`]. The command and the server are thin doors to this module.
//!
//! ```
//! use amerikaner_replay::club::Club;
//! use amerikaner_replay::log::{Setup, Waiting};
//! use amerikaner_replay::store::Store;
//! use amerikaner_replay::{Deals, Rules, Seed};
//!
//! # let folder = tempfile::tempdir()?;
//! let club = Club::new(Store::create(folder.path())?);
//! let mut setup = Setup::new("friday", Rules::STANDARD, Deals::Seeded(Seed::random()?));
//! setup.players[1] = club.enlist(&"pimc:fast".parse()?)?;
//! club.create_game(setup, None)?;
//!
//! while club.play_bot("friday")?.is_some() {}
//! assert!(matches!(club.store().log("friday")?.waiting_for(), Waiting::Person(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "server")]
pub(crate) mod access;
pub(crate) mod answer;
pub(crate) mod audit;
#[cfg(feature = "cli")]
pub(crate) mod backup;
#[cfg(feature = "server")]
mod board;
mod check_in;
mod desk;
mod directing;
mod error;
mod evening_index;
mod evenings;
#[cfg(feature = "server")]
pub(crate) mod host;
pub(crate) mod import;
pub(crate) mod inputs;
mod keys;
#[cfg(feature = "server")]
mod league;
mod league_file;
mod live;
mod mending;
pub(crate) mod paths;
mod people;
#[cfg(feature = "server")]
mod phones;
mod refusal;
#[cfg(feature = "server")]
pub(crate) mod request;
mod results;
#[cfg(feature = "server")]
pub(crate) mod room;
mod seal;
mod seats;
mod set_back;
mod start;
#[cfg(feature = "server")]
pub(crate) mod subject;
#[cfg(feature = "server")]
mod tables;
pub(crate) mod turns;

pub use answer::{Attendance, Closed, Drawn, Opened, RollCall};
pub use desk::Desk;
pub use error::ClubError;
pub use import::{Import, Imported};
pub use inputs::Inputs;
#[cfg(feature = "server")]
pub use league::league;
pub use people::{Attended, Person};
pub use refusal::Refusal;
pub use results::{rankings, reveal, standings};
pub use seal::{Sealed, seal};
pub use start::Start;

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, OnceLock};

use crate::bots::Bot;
use crate::log::BotPin;
use crate::store::{Folded, Store, wall_time};
use crate::tournament::SigningKey;

/// A store, and what may be done to it. Clones share both.
#[derive(Clone)]
pub struct Club {
    store: Store,
    /// Kept, since finding a bot can mean reading a genome.
    bots: Arc<Mutex<HashMap<BotPin, Bot>>>,
    now: Arc<dyn Fn() -> u64 + Send + Sync>,
    /// The end of the last outage that this process knows of.
    awake_since: Arc<AtomicU64>,
    key: Option<Arc<SigningKey>>,
    kept_key: Arc<OnceLock<Arc<SigningKey>>>,
    #[cfg(feature = "server")]
    host: Arc<host::Host>,
    evenings: Arc<Folded<evening_index::EveningIndex>>,
    register: Arc<Folded<people::Register>>,
    future_times: Arc<set_back::FutureTimes>,
}

impl Club {
    /// The club of this store, on the system's time.
    pub fn new(store: Store) -> Club {
        Club::with_time(store, wall_time)
    }

    /// A club that gets its time, in milliseconds since 1970, from `now`.
    pub fn with_time(store: Store, now: impl Fn() -> u64 + Send + Sync + 'static) -> Club {
        // A folder has one writer, so nobody was serving it until now.
        let awake_since = Arc::new(AtomicU64::new(if store.is_shared() { 0 } else { now() }));
        Club {
            store,
            bots: Arc::default(),
            now: Arc::new(now),
            awake_since,
            key: None,
            kept_key: Arc::default(),
            #[cfg(feature = "server")]
            host: Arc::default(),
            evenings: Arc::default(),
            register: Arc::default(),
            future_times: Arc::default(),
        }
    }

    /// The store, for views, feeds and listings.
    pub fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn now(&self) -> u64 {
        (self.now)()
    }
}

impl fmt::Debug for Club {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Club").finish_non_exhaustive()
    }
}
