//! Players that see only their own cards, and whose every move can be recomputed.
//!
//! ```
//! use amerikaner_replay::bots::Bot;
//! use amerikaner_replay::{Deals, Game, Rules, Seed};
//!
//! let game = Game::new(Rules::STANDARD, Deals::Seeded(Seed::for_simulation(1)))?;
//! let view = game.view(game.table().turn().unwrap());
//! let decision = "greedy".parse::<Bot>()?.decide(&view, &Seed::for_simulation(2))?;
//! assert!(game.apply(decision.action).is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod decision;
mod greedy;
mod knowledge;
mod random;
mod simulate;

pub use bot::{Bot, BotError};
pub use decision::Decision;
pub use simulate::simulate;
