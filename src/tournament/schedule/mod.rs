//! A tournament whose whole schedule is fixed beforehand, but for one outside value.

#[cfg(all(test, feature = "bots"))]
mod cheats;
mod commitment;
mod file;
mod plan;

pub use commitment::Commitment;
pub use plan::Plan;
