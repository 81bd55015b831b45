//! An exact double-dummy solver: the tricks that a side takes when all hands are known, and the
//! other seats defend together.
//!
//! It takes any seating of 3 to 6, with or without trump, in the middle of a trick, and with the
//! first trick's duties. `docs/solver.md` says how it works.
//!
//! ```
//! use amerikaner_replay::solver::{Position, Solver};
//!
//! let position: Position = serde_json::from_str(
//!     r#"{"hands":[["SA","SQ"],["SK","S2"],["H3","H2"]],"trump":null,"leader":1,"team":[0]}"#,
//! )?;
//! let mut solver = Solver::new();
//! assert_eq!(solver.tricks(&position)?, 2);
//! assert!(solver.can_take(&position, 2)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cpu;
#[cfg(all(test, feature = "parallel"))]
mod fit;
mod hints;
mod node;
mod order;
mod position;
#[cfg(feature = "cli")]
pub(crate) mod problems;
mod queries;
mod ranking;
mod read;
mod search;
mod sure_tricks;
mod table;
#[cfg(test)]
mod tests;

pub use position::{Layout, Position, PositionError};
pub use queries::{Solver, Stopped};
