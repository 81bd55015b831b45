//! An audit's outcome, as the page shows it.

use serde_json::{Value, json};

use super::findings;
use super::texts::Texts;
use crate::log::GameLog;
use crate::printable::printable;
use crate::text::Sight;
use crate::verify::{Finding, Level, Report};

pub(super) fn of(
    log: &GameLog,
    audit: &Report,
    fault: Option<&Finding>,
    sight: Sight,
    texts: &mut Texts,
) -> Value {
    let levels = (Level::ALL.iter().chain(log.sheet().map(|_| &Level::Scores)))
        .map(|level| json!({ "name": level.name(), "held": audit.checked.contains(level) }));
    let is_fault = |found: &Finding| {
        fault.is_some_and(|fault| (fault.code, fault.step) == (found.code, found.step))
    };
    let others = audit.findings.iter().chain(&audit.unchecked).filter(|found| !is_fault(found));
    let all = fault.into_iter().chain(others);
    json!({
        "levels": Vec::from_iter(levels),
        "findings": Vec::from_iter(all.map(|found| findings::told(log, found, sight, texts))),
        "notes": Vec::from_iter(audit.notes.iter().map(|note| printable(note))),
        "head": log.head().to_string(),
        "entries": log.revision(),
    })
}
