//! Players that see only their own cards, and whose every move can be recomputed.
//!
//! A decision is a pure function of a [`crate::View`], the bot's [`crate::log::BotPin`], the seat's
//! key and the work done, which its [`crate::log::Receipt`] records. `docs/bots.md` describes each bot.
//!
//! ```
//! use amerikaner_replay::bots::Bot;
//! use amerikaner_replay::{Deals, Game, Rules, Seed};
//!
//! let game = Game::new(Rules::STANDARD, Deals::Seeded(Seed::for_simulation(1)))?;
//! let (view, key) = (game.view(game.table().turn().unwrap()), Seed::for_simulation(2));
//! let bot: Bot = "pimc:fast".parse()?;
//! let decision = bot.decide(&view, &key)?;
//! assert!(game.apply(decision.action).is_ok());
//! assert_eq!(bot.recompute(&view, &key, decision.receipt.as_ref())?, decision);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod bot;
pub(crate) mod clock;
mod cost;
mod decision;
pub(crate) mod greedy;
pub(crate) mod knowledge;
pub(crate) mod master;
pub(crate) mod neat;
mod pimc;
mod playout;
mod race;
mod random;
pub(crate) mod reasons;
mod recorded;
pub(crate) mod registry;
pub(crate) mod sampler;
mod settings;
mod simulate;
mod study;
#[cfg(feature = "server")]
pub(crate) mod thought;
mod turn;

pub use agent::Agent;
pub use bot::{Bot, BotError};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use clock::set_clock;
pub use decision::{Candidate, Decision};
pub use recorded::explain;
#[cfg(feature = "cli")]
pub(crate) use recorded::pinned_genomes;
pub(crate) use recorded::{bot_moves, genomes_of};
pub use simulate::{play_out, simulate};
pub use turn::Turn;
