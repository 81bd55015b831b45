//! A store in PostgreSQL, which any number of processes write to at once.
//!
//! A game's row holds its head, and an entry is stored only by the statement that moves that head
//! on. So the database picks the winner of a race, and no process holds a lock while it thinks.

mod appends;
mod archive;
mod batch;
mod connection;
mod erase;
mod failure;
mod growth;
#[cfg(feature = "club")]
mod kept;
mod listing;
mod login;
mod migration;
mod news;
mod order;
mod pool;
mod reader;
mod records;
mod rows;
mod schema;
mod settings;
mod stored;
mod target;
mod tls;
mod value;
mod writer;

pub(super) use archive::{PostgresArchive, repair};
pub(super) use erase::erase;
pub(super) use reader::follow;
pub(super) use target::Target;
pub(super) use writer::Postgres;
