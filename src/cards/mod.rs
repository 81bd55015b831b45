//! Cards, suits and sets of cards.

mod card;
mod set;

pub use card::{Card, ParseCardError, Suit};
pub use set::{CardSet, Cards};
