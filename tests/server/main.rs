//! `serve`, run as its users run it, on a free port of the loopback address.
#![cfg(all(feature = "cli", unix))]

#[allow(dead_code, reason = "the command's tests use the rest")]
#[path = "../cli/support.rs"]
mod cli;
mod client;
mod phone;
mod support;
mod tournament;
mod witness;

mod analysis;
mod clocks;
mod directing;
mod feed;
mod games;
mod laptop;
mod limits;
mod mounted;
mod openapi;
mod operations;
mod pages;
mod process;
mod restarts;
mod roles;
mod seats;
mod secrets;
mod sheets;
mod streams;
mod tables;
mod tokens;
