//! Every use case that writes to a store, with its checks: a bot's turn, an import, a tournament's
//! start and its seal. The command and the server are thin doors to this module.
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
//! club.store().create_game(setup)?;
//!
//! while club.play_bot("friday")?.is_some() {}
//! assert!(matches!(club.store().log("friday")?.waiting_for(), Waiting::Person(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub(crate) mod backup;
mod error;
pub(crate) mod import;
pub(crate) mod input;
pub(crate) mod inputs;
mod results;
mod seal;
mod start;
mod turns;

pub use error::ClubError;
pub use import::{Import, Imported};
pub use inputs::Inputs;
pub use results::{reveal, standings};
pub use seal::{Sealed, seal};
pub use start::Start;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use crate::bots::Bot;
use crate::log::BotPin;
use crate::store::Store;

/// A store, and what may be done to it. Clones share both.
#[derive(Clone)]
pub struct Club {
    store: Store,
    /// Kept, since finding a bot can mean reading a genome.
    bots: Arc<Mutex<HashMap<BotPin, Bot>>>,
}

impl Club {
    /// The club of this store.
    pub fn new(store: Store) -> Club {
        Club { store, bots: Arc::default() }
    }

    /// The store, for people's moves, views and feeds.
    pub fn store(&self) -> &Store {
        &self.store
    }
}

impl fmt::Debug for Club {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Club").finish_non_exhaustive()
    }
}
