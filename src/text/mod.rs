//! A game in words, and cards as people type them, in Norwegian and English.
//!
//! All text here is plain. Users' text in it is already [`crate::printable::printable`].

#[cfg(feature = "bots")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only a terminal tells by the trick"))]
mod narrator;
#[cfg_attr(not(feature = "bots"), allow(dead_code, reason = "only the narrator tells of moves"))]
pub(crate) mod signs;
#[cfg(feature = "tournament")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only a terminal asks for one card"))]
pub(crate) mod typed;
#[cfg(feature = "tournament")]
pub(crate) mod typed_line;

#[cfg(feature = "cli")]
pub(crate) use narrator::seated;
#[cfg(feature = "bots")]
pub(crate) use narrator::{Narrator, Pace, Sight, Topic};
#[cfg(feature = "server")]
mod rules_in_brief;
#[cfg(feature = "server")]
pub(crate) use rules_in_brief::rules_in_brief;
