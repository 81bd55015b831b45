//! What is asked of a live game, and what it answers.

use crate::engine::{Action, Illegal};
use crate::log::{Change, GameLog, Hash, Receipt, Signature};
use crate::rules::Seat;

/// A point in a game's log. Whatever it stands for is durable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Version {
    /// The number of entries.
    pub revision: u64,
    /// The hash after the last of them.
    pub head: Hash,
}

impl Version {
    pub(crate) fn of(log: &GameLog) -> Version {
        Version { revision: log.revision(), head: log.head() }
    }
}

/// A seat's request to act.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submission {
    /// The seat that the caller has shown it may act for.
    pub seat: Seat,
    /// That seat's own action, or [`Action::Next`].
    pub action: Action,
    /// The revision that the action was chosen at.
    pub expected_revision: u64,
    /// The head at that revision. With it, a game that has another history gives
    /// [`super::StoreError::Diverged`].
    pub expected_head: Option<Hash>,
    /// Names the request, so that it is safe to repeat: 1 to 128 bytes, unique for this seat in this game.
    pub command_id: Option<String>,
    /// Who acts for the seat, if not its player.
    pub actor: Option<String>,
    /// The caller's time, in milliseconds since 1970.
    pub time: Option<u64>,
    /// The receipt of a bot's decision.
    pub receipt: Option<Receipt>,
    /// A seat that has a key must sign, as `witness::Witness` does.
    pub signature: Option<Signature>,
}

impl Submission {
    /// A request with a command id, and nothing optional.
    pub fn new(
        seat: Seat,
        action: Action,
        expected_revision: u64,
        command_id: impl Into<String>,
    ) -> Submission {
        Submission {
            seat,
            action,
            expected_revision,
            expected_head: None,
            command_id: Some(command_id.into()),
            actor: None,
            time: None,
            receipt: None,
            signature: None,
        }
    }

    /// A request that is never repeated.
    #[cfg(feature = "club")]
    pub(crate) fn unnamed(
        seat: Seat,
        action: Action,
        revision: u64,
        receipt: Option<Receipt>,
    ) -> Submission {
        Submission { command_id: None, receipt, ..Submission::new(seat, action, revision, "") }
    }
}

/// The operator's request to change a game: a player, a ruling, a token, a clock or its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// Anything but a move.
    pub change: Change,
    /// The revision that the game must be at, if that matters.
    pub expected_revision: Option<u64>,
    /// The head at that revision, as in a [`Submission`].
    pub expected_head: Option<Hash>,
    /// Names the request, so that it is safe to repeat: 1 to 128 bytes, unique for the operator in this game.
    pub command_id: Option<String>,
    /// The caller's time, in milliseconds since 1970.
    pub time: Option<u64>,
    /// Who gives it, if the change does not say.
    pub actor: Option<String>,
    /// Of a mark by a seat that has a key. It needs the expected revision.
    pub signature: Option<Signature>,
}

impl From<Change> for Instruction {
    fn from(change: Change) -> Instruction {
        Instruction {
            change,
            expected_revision: None,
            expected_head: None,
            command_id: None,
            time: None,
            actor: None,
            signature: None,
        }
    }
}

/// The answer to a [`Submission`] or an [`Instruction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum Outcome {
    /// The action is in the log, durably.
    Applied(Version),
    /// This command was applied before, and this was the answer then.
    Duplicate(Version),
    /// The game has moved on. Nothing was stored.
    #[non_exhaustive]
    Conflict {
        /// The game's revision now.
        revision: u64,
    },
    /// The rules refuse the action. Nothing was stored.
    Illegal(Illegal),
}
