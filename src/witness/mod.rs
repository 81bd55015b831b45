//! A player's own witness: it adds chance to each draw, signs her moves, and keeps what the club signed for her.
//!
//! A [`Witness`] does no I/O. It takes the server's answers, and gives the bodies of requests, as `examples/witness.rs` shows.
//! `docs/witness.md` has the protocol, and the pages' `witness/phone.js` is the same in JavaScript.

#[cfg(all(test, feature = "server"))]
mod cheats;
pub(crate) mod notes;
mod phone;
mod testimony;
mod view;

pub use phone::Witness;
pub(crate) use testimony::{HeardDraw, Testimony};
