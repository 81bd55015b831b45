use crate::engine::Illegal;
use crate::lang::Words;
use crate::paper::Impossible;
use crate::rules::Seat;

/// A [`Fault::Disallowed`], from its English and its Norwegian.
macro_rules! disallowed {
    ($($words:tt)*) => { $crate::log::Fault::Disallowed($crate::lang::words!($($words)*)) };
}
pub(crate) use disallowed;

/// Why a header or an entry cannot be part of a log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The action breaks a rule.
    #[error("{illegal}")]
    #[non_exhaustive]
    Illegal {
        /// The seat that acted.
        seat: Option<Seat>,
        /// The rule that it broke.
        illegal: Illegal,
    },
    /// The game has ended, and only rulings can follow.
    #[error("the game has ended, and only a ruling can follow")]
    Ended,
    /// The clock moved where it had no right to.
    #[error("the clock made a move before the time had run out, or while it was not running")]
    EarlyTimeOut,
    /// A seat that has a key did not sign its move.
    #[error("the seat has a key, and this move does not have its signature")]
    Unsigned,
    /// The seat has used this command id before.
    #[error("the command id {0:?} was already used by this seat")]
    CommandReused(String),
    /// The recorded hash is not that of the state.
    #[error("the recorded hash is not that of the state: the log was changed")]
    HashMismatch,
    /// A transcript claims other events than those that follow from the action.
    #[error("{0}")]
    WrongClaim(String),
    /// The bytes or the text are not what the format allows.
    #[error("{0}")]
    Malformed(String),
    /// A person asked for what the game does not allow. In a file it is a fault of form, with that code.
    #[error("{0}")]
    Disallowed(Words),
    /// The data ends before its end mark.
    #[error("{0}")]
    Truncated(String),
    /// A newer program wrote this. It may be perfectly valid.
    #[error("{0} is newer than this program, which cannot check it")]
    Unsupported(String),
    /// No legal round gives this row of a score sheet.
    #[error(transparent)]
    Impossible(Impossible),
    /// What a person wrote can be read in more than one way. The message says what would settle it.
    #[error("{0}")]
    Ambiguous(String),
}

impl Fault {
    pub(crate) fn malformed(cause: impl ToString) -> Fault {
        Fault::Malformed(cause.to_string())
    }

    /// A stable name for programs. An illegal action has its rule's code.
    pub fn code(&self) -> &'static str {
        match self {
            Fault::Illegal { illegal, .. } => illegal.code(),
            Fault::Ended => "game-ended",
            Fault::EarlyTimeOut => "early-time-out",
            Fault::Unsigned => "unsigned",
            Fault::CommandReused(_) => "command-reused",
            Fault::HashMismatch => "hash-mismatch",
            Fault::WrongClaim(_) => "wrong-claim",
            Fault::Malformed(_) | Fault::Disallowed(_) => "malformed",
            Fault::Truncated(_) => "truncated",
            Fault::Unsupported(_) => "unsupported",
            Fault::Impossible(_) => "impossible-round",
            Fault::Ambiguous(_) => "ambiguous",
        }
    }
}

pub(super) fn check_length(what: &str, text: &str, most: usize) -> Result<(), Fault> {
    match text.len() {
        length if length > most => {
            Err(Fault::Malformed(format!("{what} has {length} bytes, and may have {most}")))
        }
        _ => Ok(()),
    }
}

/// Ids name things in commands, URLs and seals, so they are one line of visible text.
pub(super) fn check_id(what: &str, id: &str) -> Result<(), Fault> {
    if id.is_empty() || id.contains(char::is_control) {
        return Err(Fault::Malformed(format!(
            "{what} must not be empty or hold control characters"
        )));
    }
    check_length(what, id, super::MAX_ID_BYTES)
}
