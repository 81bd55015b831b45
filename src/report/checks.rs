//! An audit's outcome, as the page shows it.

use serde_json::{Value, json};

use super::words::Text;
use crate::log::GameLog;
use crate::printable::printable;
use crate::verify::{Finding, Level, Report};

pub(super) fn of(log: &GameLog, audit: &Report, fault: Option<&[Finding; 2]>) -> Value {
    let levels = (Level::ALL.iter())
        .map(|level| json!({ "name": level.name(), "held": audit.checked.contains(level) }));
    let findings = audit.findings.iter().chain(&audit.unchecked).map(|found| {
        let is_same = |[it, _]: &&[Finding; 2]| (it.code, it.step) == (found.code, found.step);
        match fault.filter(is_same) {
            Some([english, norwegian]) => finding(english, norwegian),
            None => finding(found, found),
        }
    });
    json!({
        "levels": levels.collect::<Vec<_>>(),
        "findings": findings.collect::<Vec<_>>(),
        "notes": audit.notes.iter().map(|note| printable(note)).collect::<Vec<_>>(),
        "head": log.head().to_string(),
        "entries": log.revision(),
    })
}

pub(super) fn finding(english: &Finding, norwegian: &Finding) -> Value {
    json!({
        "code": english.code,
        "step": english.step,
        "seat": english.seat,
        "wrong": !english.is_unchecked(),
        "message": Text::new(|lang| printable(&lang.pick(english, norwegian).message).into_owned()),
    })
}
