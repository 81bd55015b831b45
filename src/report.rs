//! One game as a self-contained web page. [`crate::web`] offers more choices.

use crate::lang::Lang;
use crate::log::{GameLog, Record};
use crate::verify::{Finding, Report};
use crate::web::{ReportOptions, report_page};

/// The page for a game, opening in `lang`. It holds every hand, but neither the seed nor the key.
///
/// `records` are those of the game's store or file, and `audit` is an audit of this game alone.
/// `fault` is what cut the log short, if anything did: as read in English, then in Norwegian.
pub fn page(
    log: &GameLog,
    records: &[Record],
    audit: &Report,
    fault: Option<&[Finding; 2]>,
    lang: Lang,
) -> String {
    let options = ReportOptions { lang, ..ReportOptions::default() };
    report_page(log, records, audit, fault.map(|[english, _]| english), &options)
}
