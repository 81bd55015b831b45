//! The engine that the Norwegian card game Amerikaner is played and audited on.
//!
//! A game is an append-only [`log`] of a seed plus actions. The pure engine, [`Game`], folds it
//! into state and events, and [`verify`] checks the hash of every state.
//!
//! ```
//! use amerikaner_replay::{Deals, Game, Phase, Rules, Seed};
//!
//! let mut game = Game::new(Rules::STANDARD, Deals::Seeded(Seed::for_simulation(1)))?;
//! while game.table().result().is_none() {
//!     let action = *game.legal().actions().last().unwrap();
//!     let (next, events) = game.apply(action)?;
//!     println!("{}", serde_json::to_string(&events)?);
//!     game = next;
//! }
//! assert_eq!(game.table().phase(), Phase::RoundOver);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cards;
mod deal;
mod engine;
mod lang;
mod parallel;
#[cfg(feature = "bots")]
mod printable;
#[cfg(feature = "bots")]
mod review;
mod rules;
#[cfg(feature = "tournament")]
mod spreadsheet;
#[cfg(any(feature = "bots", feature = "tournament"))]
mod text;

#[cfg(feature = "server")]
pub mod analysis;
#[cfg(feature = "bots")]
pub mod bots;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "club")]
pub mod club;
pub mod json;
pub mod log;
pub mod paper;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "bots")]
pub mod solver;
#[cfg(feature = "store")]
pub mod store;
#[cfg(feature = "tournament")]
pub mod tournament;
#[cfg(feature = "training")]
pub mod training;
pub mod verify;
#[cfg(feature = "bots")]
pub mod web;
#[cfg(feature = "tournament")]
pub mod witness;
#[cfg(feature = "tournament")]
mod written;

pub use cards::{Card, CardSet, Cards, ParseCardError, Suit};
pub use deal::{Deal, DealError, Deals, ParseSeedError, Seed};
pub use engine::{
    Action, Call, Contract, Event, Events, Game, Illegal, Legal, Phase, RoundResult, Table, Trick,
    View,
};
pub use lang::{Lang, Words};
pub use rules::{
    Amerikaner, Bid, FirstBid, PerSeat, Points, Rules, RulesError, Seat, Switches, WinnerRule,
};
