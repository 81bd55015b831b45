//! The solver, against plain minimax over the engine's own moves, and against known answers.
#![cfg(feature = "bots")]

mod minimax;
mod positions;
