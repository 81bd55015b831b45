//! The package's `verify`.

use amerikaner_replay::Lang;
use amerikaner_replay::verify::{Audit, Options, Source};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::message::{self, Answer, Refusal, Request};

const KEYS: [&str; 10] = [
    "name",
    "game",
    "lang",
    "bots",
    "noBots",
    "maxWorlds",
    "require",
    "expectGames",
    "requireFinished",
    "allowAbandoned",
];
/// The options for tournaments and score sheets.
const FURTHER_KEYS: [&str; 10] = [
    "key",
    "checkpoint",
    "commitment",
    "secret",
    "signedHeads",
    "outsideValues",
    "regler",
    "cells",
    "alone",
    "tricks",
];

pub fn option<T: DeserializeOwned>(from: &Value, key: &str) -> Result<Option<T>, Refusal> {
    message::read(key, &from[key])
}

pub fn lang(given: &Value) -> Result<Lang, Refusal> {
    match option::<String>(given, "lang")?.as_deref() {
        None | Some("en") => Ok(Lang::English),
        Some("no") => Ok(Lang::Norwegian),
        Some(other) => Err(Refusal::malformed("lang", format!("expected en or no, not {other:?}"))),
    }
}

pub fn verify(request: &Request<'_>) -> Result<Answer, Refusal> {
    let given = &request.arguments["options"];
    message::check_keys("options", given, &[&KEYS[..], &FURTHER_KEYS].concat())?;
    let mut options = Options::default();
    options.lang = lang(given)?;
    options.game = option(given, "game")?;
    let bots: Option<bool> = option(given, "bots")?;
    options.bots = bots == Some(true);
    options.no_bots = option(given, "noBots")?.unwrap_or(bots == Some(false));
    options.max_worlds = option(given, "maxWorlds")?;
    options.allow_abandoned = option(given, "allowAbandoned")?.unwrap_or_default();
    options.expect_games = option(given, "expectGames")?;
    options.require_finished = option(given, "requireFinished")?.unwrap_or_default();
    for level in option::<Vec<String>>(given, "require")?.unwrap_or_default() {
        options.require.push(level.parse().map_err(|error| Refusal::malformed("require", error))?);
    }
    let name: String = option(given, "name")?.unwrap_or("input".into());
    let sources = sources(request, &name, &mut options)?;
    let mut audit = Audit::new(options);
    sources.into_iter().for_each(|source| audit.check(source, |_| {}));
    Ok(Answer::of(&audit.finish()))
}

/// Several files get their numbers before the name.
fn numbered(name: &str, place: usize, count: usize) -> String {
    if count == 1 { name.into() } else { format!("{}-{name}", place + 1) }
}

/// Each file comes under its option's name, or as `data`.
#[cfg(feature = "tournament")]
fn sources<'a>(
    request: &Request<'a>,
    name: &str,
    options: &mut Options,
) -> Result<Vec<Source<'a>>, Refusal> {
    use amerikaner_replay::verify::EvidenceKind;

    let (given, mut games) = (&request.arguments["options"], Vec::new());
    for (key, bytes) in crate::proofs::files(request)? {
        let kind = match key.as_str() {
            "data" => {
                games.push(bytes);
                let Some(kind @ EvidenceKind::Witness) = EvidenceKind::of(bytes) else { continue };
                kind
            }
            "key" => EvidenceKind::Key,
            "commitment" => EvidenceKind::Commitment,
            "secret" => EvidenceKind::Secret,
            _ => EvidenceKind::Seal,
        };
        options.evidence.add(kind, bytes).map_err(|cause| Refusal::malformed(&key, cause))?;
    }
    options.evidence.dice = option(given, "outsideValues")?.unwrap_or_default();
    let reading = crate::proofs::reading(given)?;
    let source = |(place, bytes): (usize, &&'a [u8])| {
        Source::reader_with(&numbered(name, place, games.len()), *bytes, &reading)
    };
    Ok(games.iter().enumerate().map(source).collect())
}

#[cfg(not(feature = "tournament"))]
fn sources<'a>(
    request: &Request<'a>,
    name: &str,
    _: &mut Options,
) -> Result<Vec<Source<'a>>, Refusal> {
    let unsupported = |what| Refusal::new("unsupported", format!("{what} needs WebAssembly"));
    let lowered = name.to_ascii_lowercase();
    match FURTHER_KEYS.iter().find(|key| !request.arguments["options"][key].is_null()) {
        Some(key) => Err(unsupported(format!("the option {key}"))),
        None if lowered.ends_with(".csv") || lowered.ends_with(".xlsx") => {
            Err(unsupported("a score sheet".into()))
        }
        None => Ok(Vec::from_iter(request.files.iter().enumerate().map(|(place, bytes)| {
            Source::reader(&numbered(name, place, request.files.len()), &bytes[..])
        }))),
    }
}
