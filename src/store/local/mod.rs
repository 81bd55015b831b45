//! A store in a folder: a journal, an index of it, and a second copy in sled.
//!
//! An append counts once it is synced in the journal, and games are read from there. The index is
//! derived, and lets a large store open without reading it all. sled follows in the background, for
//! audits and repair.

mod archive;
mod background;
mod blocks;
mod check;
mod copier;
mod copy;
mod erase;
mod folder;
mod follower;
mod frame;
mod index;
mod journal;
mod listing;
mod losses;
mod reader;
mod recovery;
mod repair;
mod rows;
mod runs;
mod scan;
#[cfg(test)]
mod tests;
mod writer;

pub(super) use archive::LocalArchive;
pub(super) use erase::erase;
pub(super) use folder::is_store;
pub(super) use follower::follow;
pub(super) use repair::repair;
pub(super) use writer::Local;
