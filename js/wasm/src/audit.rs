//! The package's `verify`.

use amerikaner_replay::Lang;
use amerikaner_replay::verify::{Audit, Options, Source};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::message::{self, Answer, Refusal, Request};

const KEYS: [&str; 9] = [
    "name",
    "game",
    "lang",
    "bots",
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
    options.bots = option(given, "bots")?.unwrap_or_default();
    options.max_worlds = option(given, "maxWorlds")?;
    options.allow_abandoned = option(given, "allowAbandoned")?.unwrap_or_default();
    options.expect_games = option(given, "expectGames")?;
    options.require_finished = option(given, "requireFinished")?.unwrap_or_default();
    for level in option::<Vec<String>>(given, "require")?.unwrap_or_default() {
        options.require.push(level.parse().map_err(|error| Refusal::malformed("require", error))?);
    }
    let name: String = option(given, "name")?.unwrap_or("input".into());
    let source = source(request, &name, &mut options)?;
    let mut audit = Audit::new(options);
    audit.check(source, |_| {});
    Ok(Answer::of(&audit.finish()))
}

/// The file to audit comes first, and then each proof under its option's name.
#[cfg(feature = "tournament")]
fn source<'a>(
    request: &Request<'a>,
    name: &str,
    options: &mut Options,
) -> Result<Source<'a>, Refusal> {
    use crate::proofs::{self, Kind, Proofs};

    let (given, files) = (&request.arguments["options"], proofs::files(request)?);
    let mut proofs = Proofs::default();
    for (key, bytes) in &files[1..] {
        let kind = match key.as_str() {
            "key" => Kind::Key,
            "checkpoint" => Kind::Checkpoint,
            "commitment" => Kind::Commitment,
            "secret" => Kind::Secret,
            _ => Kind::SignedHead,
        };
        proofs.add(kind, bytes).map_err(|cause| Refusal::malformed(key, cause))?;
    }
    proofs.outside_values = option(given, "outsideValues")?.unwrap_or_default();
    if let Some((key, cause)) = proofs.lack() {
        return Err(Refusal::malformed(key, cause));
    }
    let checkpoint = proofs.checkpoints.first().zip(proofs.key.as_ref());
    proofs.ask_for(options, checkpoint, checkpoint.is_none());
    Ok(Source::reader_with(name, files[0].1, &proofs::reading(given)?))
}

#[cfg(not(feature = "tournament"))]
fn source<'a>(request: &Request<'a>, name: &str, _: &mut Options) -> Result<Source<'a>, Refusal> {
    let unsupported = |what| Refusal::new("unsupported", format!("{what} needs WebAssembly"));
    let lowered = name.to_ascii_lowercase();
    match FURTHER_KEYS.iter().find(|key| !request.arguments["options"][key].is_null()) {
        Some(key) => Err(unsupported(format!("the option {key}"))),
        None if lowered.ends_with(".csv") || lowered.ends_with(".xlsx") => {
            Err(unsupported("a score sheet".into()))
        }
        None => Ok(Source::reader(name, request.data())),
    }
}
