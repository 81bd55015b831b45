//! A game in words, and cards as people type them, in Norwegian and English.
//!
//! All text here is plain. Users' text in it is already [`crate::printable::printable`].

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only a terminal tells by the trick"))]
mod narrator;
pub(crate) mod signs;
#[cfg(feature = "cli")]
pub(crate) mod typed;

pub(crate) use narrator::{Narrator, Pace, Sight, Topic};
