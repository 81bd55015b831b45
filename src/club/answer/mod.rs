//! What a club answers. `schemas/openapi.json`, and so the pages' types, are made from these structs.

#[cfg(feature = "server")]
mod board;
mod desk;
#[cfg(feature = "server")]
mod games;
#[cfg(feature = "server")]
mod people;
#[cfg(feature = "server")]
mod tables;
#[cfg(feature = "server")]
mod tournaments;

pub use desk::{Attendance, Closed, Drawn, Opened, RollCall};
#[cfg(feature = "server")]
pub(crate) use {board::*, desk::NewRound, games::*, people::*, tables::*, tournaments::*};
