//! A store in a folder: sled, behind a journal.
//!
//! sled's flush does not reach the disk, and it loses data silently when damaged. So an append
//! counts only once it is synced in a plain journal, and sled follows as the copy that is read.

mod archive;
mod copy;
mod folder;
mod frame;
mod index;
mod journal;
mod losses;
mod recovery;
mod repair;
#[cfg(test)]
mod tests;
mod writer;

pub(super) use archive::LocalArchive;
pub(super) use folder::is_store;
pub(super) use repair::repair;
pub(super) use writer::Local;

pub(super) fn follow(
    _: &std::path::Path,
) -> Result<Box<dyn super::backend::Growing>, super::StoreError> {
    todo!()
}
pub(super) fn erase(
    _: &std::path::Path,
    _: &str,
    _: &dyn Fn(&crate::log::GameLog) -> Result<crate::log::Erasure, super::StoreError>,
) -> Result<crate::log::Erasure, super::StoreError> {
    todo!()
}
