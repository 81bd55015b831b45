//! What a store in PostgreSQL adds to the suite in `tests/store`. `.ci/postgres` runs both.
#![cfg(all(feature = "cli", unix))]

#[allow(dead_code, reason = "the command's tests use the rest")]
#[path = "../cli/support.rs"]
mod cli;
#[allow(dead_code, reason = "the server's tests use the rest")]
#[path = "../server/client.rs"]
mod client;
#[path = "../store/moves.rs"]
mod moves;
#[allow(dead_code, reason = "the server's tests use the rest")]
#[path = "../server/support.rs"]
mod support;

mod cluster;
mod relay;

mod audits;
mod commands;
mod erasures;
mod feeds;
mod hosts;
mod listings;
mod migrations;
mod outages;
mod poolers;
mod schema;
mod servers;
mod tls;
mod writers;
