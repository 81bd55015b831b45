//! A game as an append-only log: a header, then entries, each with the hash of the state it leads to.
//!
//! State and events are never stored. `docs/format.md` specifies every byte.

pub(crate) mod chance;
pub(crate) mod clock;
pub(crate) mod cursor;
mod entry;
mod erasure;
mod fault;
pub(crate) mod file;
mod game_log;
mod hash;
mod header;
pub(crate) mod items;
pub(crate) mod kinds;
#[cfg(target_arch = "x86_64")]
mod lanes;
#[cfg(feature = "tournament")]
pub(crate) mod outcome;
mod record;
pub(crate) mod relation;
mod rulings;
#[cfg(feature = "tournament")]
mod seat_bots;
mod sheet;
mod sheet_wire;
pub(crate) mod signing;
mod status;
mod steps;
#[cfg(test)]
pub(crate) mod vectors;
mod waiting;
pub(crate) mod wire;

pub use chance::Chance;
pub use clock::Clock;
pub use entry::{Change, Command, Entry, Mark, Receipt, Ruling, Verdict};
#[cfg(feature = "tournament")]
pub(crate) use entry::{check_grounds, check_house};
pub use erasure::Erasure;
pub use fault::Fault;
pub(crate) use fault::disallowed;
pub use file::LogWriter;
pub(crate) use game_log::Checked;
pub use game_log::GameLog;
pub use hash::Hash;
#[cfg(feature = "cli")]
pub(crate) use header::BOT_NAMES;
#[cfg(feature = "tournament")]
pub(crate) use header::bot_alias;
#[cfg(any(feature = "bots", feature = "tournament"))]
pub(crate) use header::titled;
pub use header::{BotPin, Header, Origin, Player, Setup};
pub use record::{Record, RecordKind};
#[cfg(feature = "tournament")]
pub(crate) use seat_bots::add_bots;
pub use signing::{PlayerKey, Signature, Signed};
pub use status::Status;
pub use steps::Step;
pub use waiting::Waiting;

/// The layout of a log file, in either form: its blocks or lines, and its trailer.
pub(crate) const FILE_VERSION: u8 = 1;
/// The layout of a game's header. It is hashed, so raising it would change every new game's head.
pub(crate) const HEADER_VERSION: u8 = 1;
/// The engine's behaviour. A later fix of a rule gets a new number, and old games keep theirs.
pub(crate) const RULES_VERSION: u8 = 1;

/// The most bytes in an entry or a line of text.
pub(crate) const MAX_ENTRY_BYTES: usize = 1 << 20;
/// The most bytes in a game's log.
pub(crate) const MAX_GAME_BYTES: usize = 1 << 28;
pub(crate) const MAX_ID_BYTES: usize = 128;
const MAX_NAME_BYTES: usize = 256;
const MAX_REASON_BYTES: usize = 4096;
pub(crate) const MAX_EVIDENCE_BYTES: usize = 16 << 10;
