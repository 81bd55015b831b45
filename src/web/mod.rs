//! Pages for a browser.
//!
//! All that follows from the rules is worked out in Rust, in both languages. The ES modules in
//! `assets/` only draw it.
//!
//! ```
//! use amerikaner_replay::log::{GameLog, Header, Setup};
//! use amerikaner_replay::verify::Report;
//! use amerikaner_replay::web::{ReportOptions, report_page};
//! use amerikaner_replay::{Deals, Rules, Seat, Seed};
//!
//! let setup = Setup::new("demo", Rules::STANDARD, Deals::Seeded(Seed::for_simulation(7)));
//! let log = GameLog::new(Header::simulated(setup))?;
//! let mut options = ReportOptions::default();
//! options.seat = Seat::new(1);
//! let page = report_page(&log, &[], &Report::default(), None, &options);
//! assert!(page.starts_with("<!doctype html>"));
//! # Ok::<(), amerikaner_replay::log::Fault>(())
//! ```

mod assets;
#[cfg(feature = "club")]
pub(crate) mod blank_sheets;
#[cfg(feature = "server")]
mod coaching;
mod link;
mod page;
mod report;
#[cfg(feature = "server")]
pub(crate) mod scene;
#[cfg(feature = "server")]
pub(crate) mod site;

#[cfg(feature = "club")]
pub use blank_sheets::blank_sheets;
pub use page::report_page;
#[cfg(feature = "server")]
pub use page::season_page;
#[cfg(feature = "server")]
pub(crate) use report::reason_data;
pub use report::{ReportOptions, finding_in_words, report_data};
