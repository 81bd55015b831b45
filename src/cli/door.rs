//! The way that a command's request takes: to the club, or to the server that has its folder open.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cli::remote::Remote;
use crate::cli::{args, inputs};
use crate::club::access::Actor;
use crate::club::answer::Document;
use crate::club::host::Hosting;
use crate::club::{Club, ClubError, Refusal};
use crate::lang::{Lang, Words};
use crate::server::Route;
use crate::store::StoreError;

pub enum Door {
    Open(Club),
    Served(Remote),
}

impl Door {
    pub fn to(location: &Path, may_create: bool) -> anyhow::Result<Door> {
        match (inputs::open_store(location, may_create), Remote::of(location)) {
            (Err(error), Some(server))
                if matches!(error.downcast_ref(), Some(StoreError::Locked(_))) =>
            {
                Ok(Door::Served(server))
            }
            (store, _) => Ok(Door::Open(Club::new(store?))),
        }
    }

    /// Reads the genomes of these bots, each with the place that names it. A server has its own.
    pub fn with_bots<'a>(
        self,
        bots: impl IntoIterator<Item = (&'a String, String)>,
    ) -> anyhow::Result<Door> {
        let Door::Open(club) = self else { return Ok(self) };
        let read = |(name, place): (&String, String)| {
            anyhow::Ok((name.clone(), args::bot(name).context(place)?))
        };
        let named_bots: BTreeMap<_, _> = bots.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Door::Open(club.hosting(Hosting { named_bots, ..Hosting::default() })))
    }

    pub fn ask<R>(&self, about: &R::About, request: R) -> anyhow::Result<R::Answer>
    where
        R: Route<Answer: DeserializeOwned> + Serialize,
    {
        match self {
            Door::Open(club) => Ok(club.handle(&Actor::Operator, about, request)?),
            Door::Served(server) => serde_json::from_slice(&server.send(about, &request)?)
                .context("the store's server is of another version"),
        }
    }

    pub fn fetch<R>(&self, about: &R::About, request: R) -> anyhow::Result<Vec<u8>>
    where
        R: Route<Answer = Document> + Serialize,
    {
        match self {
            Door::Open(club) => Ok(club.handle(&Actor::Operator, about, request)?.bytes),
            Door::Served(server) => server.send(about, &request),
        }
    }

    /// Asks, and closes the store.
    pub fn ask_last<R>(self, about: &R::About, request: R) -> anyhow::Result<R::Answer>
    where
        R: Route<Answer: DeserializeOwned> + Serialize,
    {
        let answer = self.ask(about, request)?;
        self.close().map(|()| answer)
    }

    pub fn close(self) -> anyhow::Result<()> {
        match self {
            Door::Open(club) => Ok(club.store().close()?),
            Door::Served(_) => Ok(()),
        }
    }
}

/// A refusal that a server has sent.
#[derive(Debug, thiserror::Error)]
#[error("{words}")]
pub struct Refused {
    pub reason: String,
    pub words: Words,
}

pub fn refusal_in<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a Refusal> {
    match error.downcast_ref() {
        Some(ClubError::Refused(refusal)) => Some(refusal),
        _ => error.downcast_ref(),
    }
}

/// One link of an error's chain. A refusal is told in the user's language, with the command that helps.
pub fn in_words(error: &(dyn std::error::Error + 'static), lang: Lang) -> String {
    let (reason, message) = match (refusal_in(error), error.downcast_ref()) {
        (Some(refusal), _) if refusal.cause().is_none() => {
            (refusal.reason(), refusal.message(lang))
        }
        (_, Some(Refused { reason, words })) => (reason.as_str(), words.get(lang).to_owned()),
        _ => return error.to_string(),
    };
    let help = match reason {
        "no-tournaments" => "`tournament open`",
        "round-not-over" => "`tournament end`",
        "needs-substitution" => "`tournament substitute`",
        "who-is-this" => "--player NAME and --same-as ID or --new",
        "closed" => "`tournament rule --appeal`",
        "called-ordinary" => "--again",
        "key-missing" => "--key",
        "genome-missing" => "--genome",
        _ => return message,
    };
    format!("{message} {} {help}", lang.pick("with", "med"))
}
