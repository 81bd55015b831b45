//! Measuring bots against each other, outside programs among them.
//!
//! No result depends on the number of threads, unless a clock has a say in it.
//!
//! ```
//! use amerikaner_replay::training::{Arena, Entrant};
//! use amerikaner_replay::{Rules, Seed};
//!
//! let greedy: Entrant = "greedy".parse()?;
//! let arena = Arena::new(Rules::STANDARD, Seed::for_simulation(1));
//! let outcome = arena.deals(&greedy, &greedy, 20, || {})?;
//! assert_eq!(outcome.edge.mean, 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod entrant;
mod estimate;
#[cfg(feature = "cli")]
pub(crate) mod master;
#[cfg(feature = "cli")]
pub(crate) mod neat;
mod program;
mod round;
#[cfg(feature = "cli")]
pub(crate) mod simulate;
mod strength;
mod trials;

pub use arena::{Arena, Conduct, DealsOutcome, GamesOutcome};
pub use entrant::{Entrant, Forfeit};
pub use estimate::Estimate;
pub use strength::{Strength, strength};
