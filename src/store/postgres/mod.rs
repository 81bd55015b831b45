//! A store in PostgreSQL, which any number of processes write to at once.
//!
//! A game's row holds its head, and an entry is stored only by the statement that moves that head
//! on. So the database picks the winner of a race, and no process holds a lock while it thinks.

mod appends;
mod archive;
mod batch;
mod connection;
mod failure;
mod listing;
mod login;
mod news;
mod pool;
mod rows;
mod schema;
mod settings;
mod target;
mod tls;
mod value;
mod writer;

pub(super) use archive::{PostgresArchive, repair};
pub(super) use target::Target;
pub(super) use writer::Postgres;

pub(super) fn follow(
    _: &std::sync::Arc<Target>,
) -> Result<Box<dyn super::backend::Growing>, super::StoreError> {
    todo!()
}
pub(super) fn erase(
    _: &std::sync::Arc<Target>,
    _: &str,
    _: &dyn Fn(&crate::log::GameLog) -> Result<crate::log::Erasure, super::StoreError>,
) -> Result<crate::log::Erasure, super::StoreError> {
    todo!()
}
