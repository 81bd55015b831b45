//! The original's JSON with the keys left out and every value a number, for the npm package alone.
//! `js/src/pack.js` and `js/src/unpack.js` are the other side, so the layout may change with them.
//!
//! Fields come in the order of the JSON. A list begins with its length, and a name is its place in its list.

mod read;
mod write;

pub use read::{action, game};
pub use write::Numbers;

const NULL: i32 = -1;
const PASS: i32 = -2;
const AMERIKANER: i32 = -3;
const SOLO: i32 = -4;
/// A discard is a set of cards in two numbers, with this many bits in each.
const HALF_DECK: u32 = 26;
