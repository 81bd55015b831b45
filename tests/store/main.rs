//! The store as a game server uses it: no move lost, doubled or leaked.
#![cfg(feature = "cli")]

#[allow(dead_code, reason = "the tests of PostgreSQL use the rest")]
#[path = "../postgres/cluster.rs"]
mod cluster;
mod moves;

mod api;
mod damage;
mod kills;

use moves::{audit, make_move, next_move, setup};
