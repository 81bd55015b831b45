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
#[cfg(feature = "bots")]
mod bot_moves;
#[cfg(feature = "bots")]
mod budget;
mod comparison;
mod erased;
#[cfg(feature = "tournament")]
mod evening;
#[cfg(feature = "tournament")]
mod evening_games;
#[cfg(feature = "tournament")]
mod evenings;
#[cfg(feature = "tournament")]
mod fair_deals;
mod finding;
mod inspection;
mod interventions;
mod memory;
mod memory_file;
mod pieces;
#[cfg(feature = "tournament")]
mod proofs;
mod report;
#[cfg(feature = "tournament")]
mod seal;
mod source;
mod valid;
mod whole;
#[cfg(feature = "tournament")]
mod witness;
#[cfg(feature = "tournament")]
mod written;

#[cfg(feature = "tournament")]
pub use crate::written::{Cells, Reading};
pub use audit::{Audit, Options};
pub use erased::Erased;
#[cfg(feature = "club")]
pub(crate) use erased::why_none;
#[cfg(feature = "club")]
pub(crate) use evenings::Evenings;
#[cfg(feature = "tournament")]
pub use fair_deals::Promise;
pub use finding::Finding;
pub use interventions::{Intervention, InterventionKind, Interventions};
pub use memory::{Memory, Remembered};
pub use report::{BotCounts, Level, Newer, Report};
pub use source::{Item, ReadGame, Source};
#[cfg(feature = "tournament")]
pub use witness::Witness;
