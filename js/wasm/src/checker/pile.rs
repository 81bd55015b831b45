//! The files that a player has dropped, sorted by what they hold.

use std::convert::Infallible;

use amerikaner_replay::Lang;
use amerikaner_replay::tournament::VerifyingKey;
use amerikaner_replay::verify::{Audit, Item, Options, Reading, Source};
use serde_json::{Value, json};

use crate::audit::{self, option};
use crate::message::{Refusal, Request};
use crate::proofs::{self, Kind, Proofs};

pub struct Pile<'a> {
    pub lang: Lang,
    pub proofs: Proofs,
    /// The files that hold games.
    pub files: Vec<(String, &'a [u8])>,
    /// For each dropped file, what it was taken for, and why it cannot be used.
    pub sorted: Vec<Value>,
    reading: Reading,
}

impl<'a> Pile<'a> {
    pub fn of(request: &Request<'a>) -> Result<Pile<'a>, Refusal> {
        let given = &request.arguments;
        let (mut proofs, mut files, mut sorted) = (Proofs::default(), Vec::new(), Vec::new());
        for (name, bytes) in proofs::files(request)? {
            let kind = Kind::of(&name, bytes);
            let fault =
                kind.and_then(|kind| proofs.add(kind, bytes).err()).map(|it| it.to_string());
            sorted.push(
                json!({ "name": name, "kind": kind.map_or("games", Kind::name), "fault": fault }),
            );
            files.extend(kind.is_none().then_some((name, bytes)));
        }
        proofs.outside_values = option(given, "outsideValues")?.unwrap_or_default();
        Ok(Pile {
            lang: audit::lang(given)?,
            proofs,
            files,
            sorted,
            reading: proofs::reading(given)?,
        })
    }

    pub fn source(&self, file: usize) -> Source<'a> {
        let (name, bytes) = &self.files[file];
        Source::reader_with(name, *bytes, &self.reading).lang(self.lang)
    }

    pub fn sources(&self) -> impl Iterator<Item = Source<'a>> {
        (0..self.files.len()).map(|file| self.source(file))
    }

    /// The key that checkpoints are held against.
    pub fn key(&self) -> Option<&VerifyingKey> {
        self.proofs.key.as_ref().or(self.proofs.opening.as_ref().map(|opening| opening.key()))
    }

    pub fn options(&self, game: Option<&str>) -> Options {
        let mut options = Options::default();
        (options.lang, options.game) = (self.lang, game.map(str::to_owned));
        options
    }

    pub fn audit(&self, options: Options, mut progress: impl FnMut() + Send) -> Audit {
        let mut audit = Audit::new(options);
        self.sources().for_each(|source| audit.check(source, |_| progress()));
        audit
    }
}

pub fn for_each(source: Source<'_>, mut take: impl FnMut(Item) + Send) {
    let Ok(()) = source.try_for_each::<Infallible>(|item| {
        take(item);
        Ok(())
    });
}
