//! What comes with a request to audit: its files, and how to read a score sheet.

use amerikaner_replay::Rules;
use amerikaner_replay::verify::Reading;
use serde_json::Value;

use crate::audit::option;
use crate::message::{Refusal, Request};

/// The request's files under their names.
pub fn files<'a>(request: &Request<'a>) -> Result<Vec<(String, &'a [u8])>, Refusal> {
    let names: Vec<String> = request.get("names")?;
    Ok(names.into_iter().zip(request.files.iter().map(Vec::as_slice)).collect())
}

/// What a score sheet or a typed round does not say of itself.
pub fn reading(given: &Value) -> Result<Reading, Refusal> {
    let mut reading = Reading::default();
    reading.rules = match given["regler"].as_str() {
        Some("traditional") => Rules::TRADITIONAL,
        _ => option(given, "regler")?.unwrap_or(Rules::STANDARD),
    };
    if let Some(cells) = option::<String>(given, "cells")? {
        reading.cells = cells.parse().map_err(|error| Refusal::malformed("cells", error))?;
    }
    reading.house.alone = option(given, "alone")?.unwrap_or_default();
    reading.house.tricks = option(given, "tricks")?;
    match reading.house.tricks {
        None | Some(1..=20) => Ok(reading),
        Some(_) => Err(Refusal::malformed("tricks", "expected a whole number from 1 to 20")),
    }
}
