//! An audit's outcome, as the page shows it.

use serde::Serialize;

use super::findings::{self, Told};
use super::texts::Texts;
use crate::log::{GameLog, Hash};
use crate::printable::printable;
use crate::text::Sight;
use crate::verify::{Finding, Level, Report};

#[derive(Serialize)]
pub(super) struct Checks {
    levels: Vec<Held>,
    findings: Vec<Told>,
    notes: Vec<String>,
    head: Hash,
    entries: u64,
}

#[derive(Serialize)]
struct Held {
    name: &'static str,
    held: bool,
}

pub(super) fn of(
    log: &GameLog,
    audit: &Report,
    fault: Option<&Finding>,
    sight: Sight,
    texts: &mut Texts,
) -> Checks {
    let levels = (Level::ALL.iter().chain(log.sheet().map(|_| &Level::Scores)))
        .map(|level| Held { name: level.name(), held: audit.checked.contains(level) });
    let is_fault = |found: &Finding| {
        fault.is_some_and(|fault| (fault.code, fault.step) == (found.code, found.step))
    };
    let others = audit.findings.iter().chain(&audit.unchecked).filter(|found| !is_fault(found));
    let all = fault.into_iter().chain(others);
    Checks {
        levels: levels.collect(),
        findings: all.map(|found| findings::told(log, found, sight, texts)).collect(),
        notes: audit.notes.iter().map(|note| printable(note).into_owned()).collect(),
        head: log.head(),
        entries: log.revision(),
    }
}
