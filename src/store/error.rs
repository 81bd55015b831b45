use std::io;
use std::path::Path;

use crate::log::Fault;

pub(crate) const ADVICE: &str =
    "in a folder `repair` may mend it, and `backup --keep-going` saves all that is whole";

/// Why a store could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// Nothing at this location is a store.
    #[error("there is no store at {0}")]
    NoStore(String),
    /// A store cannot be created where there is one, or other files or tables.
    #[error("cannot create a store at {0}: it is not empty")]
    Occupied(String),
    /// Another process is writing to the store.
    #[error(
        "the store at {0} is open for writing in another process; verify, list, replay, export and backup work beside it"
    )]
    Locked(String),
    /// The store's data is not what was written.
    #[error("the store is damaged: {0}; nothing was changed; {ADVICE}")]
    Damaged(String),
    /// A newer program wrote to the store, or it is of a kind that this one lacks.
    #[error("this program cannot read {0}")]
    Unsupported(String),
    /// No game has this id.
    #[error("there is no game {0:?}")]
    NoSuchGame(String),
    /// The game was erased. Its id cannot be used again.
    #[error("the game {0:?} was erased")]
    Erased(String),
    /// What the caller has seen is not this store's history, as after a restore from an older backup.
    #[error("{0}")]
    Diverged(String),
    /// Another game has this id.
    #[error("there is already a game {0:?}")]
    IdTaken(String),
    /// The game has not come that far.
    #[error("the game is at revision {current}, so there is no revision {asked}")]
    #[non_exhaustive]
    NoSuchRevision {
        /// The revision that was asked for.
        asked: u64,
        /// The game's revision.
        current: u64,
    },
    /// The action is not the submitting seat's own.
    #[error("an action must be submitted by its own seat")]
    WrongSeat,
    /// The game was imported or simulated. Its seed and key are no secrets, so it cannot be played on.
    #[error("the game {0:?} is a record of play elsewhere, and cannot be played on")]
    NotLive(String),
    /// The game is of a tournament that is closed, so nothing more can be decided about it.
    #[error("the game {0:?} is of a tournament that is closed, and its standings are final")]
    TournamentClosed(String),
    /// The setup or the entry cannot be part of a log. A command id that was used for another action
    /// gives [`Fault::CommandReused`].
    #[error("{0}")]
    Refused(Fault),
    /// A repair would have had to guess, or to lose something.
    #[error("nothing was repaired: {0}")]
    CannotRepair(String),
    /// An erasure would have had to leave the game in a file, or to delete what may be needed.
    #[error("nothing was erased: {0}")]
    CannotErase(String),
    /// The storage failed. What was being written may or may not be stored.
    #[error("{place}: {source}")]
    #[non_exhaustive]
    Io {
        /// The file or server.
        place: String,
        /// The cause.
        source: io::Error,
    },
}

impl StoreError {
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
        move |source| StoreError::Io { place: path.display().to_string(), source }
    }

    pub(crate) fn no_entropy(source: io::Error) -> StoreError {
        StoreError::Io { place: "the system's entropy".into(), source }
    }

    /// For a fault in what was read back.
    pub(super) fn stored(what: impl std::fmt::Display, fault: Fault) -> StoreError {
        match fault {
            Fault::Unsupported(newer) => StoreError::Unsupported(format!("{what}: {newer}")),
            fault => StoreError::Damaged(format!("{what}: {fault}")),
        }
    }
}
