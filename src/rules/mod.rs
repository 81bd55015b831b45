//! The house-rule switches, and the small values that the rules speak of.

mod bid;
mod points;
mod seat;
mod switches;

pub use bid::Bid;
pub use points::Points;
pub(crate) use seat::MAX_SEATS;
pub use seat::{PerSeat, Seat};
pub use switches::{Amerikaner, FirstBid, Rules, RulesError, Switches, WinnerRule};

/// A game that has used this many deals ends without a winner.
pub(crate) const MAX_DEALS: u16 = 10_000;
