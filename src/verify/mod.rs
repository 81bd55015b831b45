//! Audits of many games.
//!
//! A [`Source`] reads and checks the games of a file or a store, a few at a time and on all cores.
//! An [`Audit`] gathers what they show into a [`Report`].
//!
//! ```
//! use amerikaner_replay::verify::{Audit, Level, Options, Source};
//!
//! let transcript = r#"{"regler":{},"frø":42}
//! {"type":"BUD","spiller":1,"bud":7}
//! {"type":"BUD","spiller":2,"bud":6}"#;
//! let mut audit = Audit::new(Options::default());
//! audit.check(Source::reader("evening.jsonl", transcript.as_bytes()), |_| {});
//! let report = audit.finish();
//! assert!(!report.is_ok());
//! assert_eq!((report.findings[0].step, report.findings[0].code), (Some(1), "bid-too-low"));
//! assert!(!report.checked.contains(&Level::Rules));
//! ```

mod audit;
mod bot_players;
mod code;
mod comparison;
mod erased;
mod finding;
mod game_check;
mod interventions;
mod memory;
mod memory_file;
mod options;
mod pieces;
mod report;
mod signatures;
mod source;
mod source_check;
mod valid;
mod verdict;

#[cfg(feature = "bots")]
mod bot_moves;
#[cfg(feature = "bots")]
mod budget;

#[cfg(feature = "tournament")]
mod checkpoints;
#[cfg(feature = "tournament")]
mod dice;
#[cfg(feature = "tournament")]
mod draws;
#[cfg(feature = "tournament")]
mod evening_check;
#[cfg(feature = "tournament")]
mod evidence;
#[cfg(feature = "tournament")]
mod league;
#[cfg(feature = "tournament")]
mod ledger;
#[cfg(feature = "tournament")]
mod matching;
#[cfg(feature = "tournament")]
mod promised;
#[cfg(feature = "tournament")]
mod proofs;
#[cfg(feature = "tournament")]
mod schedule_check;
#[cfg(feature = "tournament")]
mod tournaments;
#[cfg(feature = "tournament")]
mod unused;
#[cfg(feature = "tournament")]
mod witnesses;
#[cfg(feature = "tournament")]
mod written_files;

pub use audit::Audit;
pub use bot_players::{BotPlayer, BotPlayers};
pub(crate) use code::Code;
pub use erased::Erased;
#[cfg(feature = "club")]
pub(crate) use erased::why_none;
#[cfg(feature = "cli")]
pub(crate) use evidence::secret_in;
pub use finding::Finding;
pub use interventions::{Intervention, InterventionKind, Interventions};
pub use memory::{Memory, Remembered};
pub use options::Options;
pub use report::{BotCounts, Level, Newer, Report};
pub use signatures::{Signatures, SignedSeat};
pub use source::{Item, ReadGame, Source};
#[cfg(feature = "club")]
pub(crate) use tournaments::Tournaments;
pub use verdict::{Grade, Statement, Verdict};
#[cfg(feature = "tournament")]
pub use {
    crate::written::{Cells, Reading},
    draws::AuditedDraw,
    evidence::{Evidence, EvidenceKind},
    league::Policy,
    matching::AuditedTournament,
};
