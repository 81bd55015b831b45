//! A game in words, and cards as people type them, in Norwegian and English.
//!
//! All text here is plain. Users' text in it is already [`crate::printable::printable`].

mod narrator;
pub(crate) mod signs;
pub(crate) mod typed;

pub(crate) use narrator::{Narrator, Pace, Sight, Topic};
