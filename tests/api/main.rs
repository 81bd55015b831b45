//! Programs that use what the user docs show of the Rust API, with the types spelt out. A change that
//! one of them needs would break users' programs too.
//!
//! `tools/api` compiles each with no feature but its own, so they share no code.

#[cfg(feature = "bots")]
mod bots;
#[cfg(feature = "club")]
mod club;
mod engine;
#[cfg(feature = "server")]
mod server;
#[cfg(feature = "store")]
mod store;
#[cfg(feature = "tournament")]
mod tournament;
#[cfg(feature = "training")]
mod training;

type Outcome = Result<(), Box<dyn std::error::Error>>;
