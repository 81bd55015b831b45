//! The store as a game server uses it: no move lost, doubled or leaked.
#![cfg(feature = "cli")]

#[allow(dead_code, reason = "the tests of PostgreSQL use the rest")]
#[path = "../postgres/cluster.rs"]
mod cluster;
mod moves;

/// Runs each of these functions as a test on each backend.
macro_rules! on_both_backends {
    ($($test:ident),* $(,)?) => {
        mod folder {
            $(#[test]
            fn $test() {
                let folder = tempfile::tempdir().unwrap();
                super::$test(&folder.path().join("store"));
            })*
        }
        mod postgres {
            $(#[test]
            #[ignore = "needs PostgreSQL: run .ci/postgres"]
            fn $test() {
                super::$test(crate::cluster::Database::new().url.as_ref());
            })*
        }
    };
}

mod api;
mod backups;
mod clocks;
mod club;
mod damage;
mod desk;
mod erased_bytes;
mod evenings;
mod kills;
mod large;
mod listings;
mod mending;
mod news;
mod people;
mod simulated_evenings;
mod simulation;
mod steps;

use moves::{audit, make_move, next_move, setup};
