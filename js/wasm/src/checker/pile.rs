//! The files that a player has dropped, sorted by what they hold.

use std::convert::Infallible;

use amerikaner_replay::Lang;
use amerikaner_replay::verify::{Audit, Evidence, EvidenceKind, Item, Options, Reading, Source};
use serde::Serialize;

use crate::audit::{self, option};
use crate::message::{Refusal, Request};
use crate::proofs;

pub struct Pile<'a> {
    pub lang: Lang,
    pub evidence: Evidence,
    /// The files that hold games.
    pub files: Vec<(String, &'a [u8])>,
    /// For each dropped file, what it was taken for, and why it cannot be used.
    pub sorted: Vec<Sorted>,
    reading: Reading,
}

#[derive(Serialize)]
pub struct Sorted {
    name: String,
    kind: Kind,
    fault: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Games,
    Other,
    #[serde(untagged)]
    Evidence(EvidenceKind),
}

impl<'a> Pile<'a> {
    pub fn of(request: &Request<'a>) -> Result<Pile<'a>, Refusal> {
        let given = &request.arguments;
        let (lang, reading) = (audit::lang(given)?, proofs::reading(given)?);
        let mut pile = Pile {
            lang,
            evidence: Evidence::default(),
            files: Vec::new(),
            sorted: Vec::new(),
            reading,
        };
        pile.evidence.may_be_stray = true;
        pile.evidence.dice = option(given, "outsideValues")?.unwrap_or_default();
        for (name, bytes) in proofs::files(request)? {
            let (kind, fault) = match EvidenceKind::of(bytes) {
                Some(kind) => {
                    pile.files
                        .extend((kind == EvidenceKind::Witness).then(|| (name.clone(), bytes)));
                    (
                        Kind::Evidence(kind),
                        pile.evidence.add(kind, bytes).err().map(|it| it.to_string()),
                    )
                }
                None => match pile.why_no_games(&name, bytes) {
                    None => {
                        pile.files.push((name.clone(), bytes));
                        (Kind::Games, None)
                    }
                    cause => (Kind::Other, cause),
                },
            };
            pile.sorted.push(Sorted { name, kind, fault });
        }
        Ok(pile)
    }

    /// A log is one however damaged it is. Any other file must hold at least the start of a game.
    fn why_no_games(&self, name: &str, bytes: &[u8]) -> Option<String> {
        let is_log =
            [".amlog", ".jsonl"].iter().any(|ending| name.to_lowercase().ends_with(ending));
        let mut cause = String::new();
        let first_game =
            Source::reader_with(name, bytes, &self.reading).try_for_each(|item| match item {
                Item::Game(game) if game.log.is_none() && !is_log => {
                    cause = game.problem.map(|it| it.message).unwrap_or_default();
                    Ok(())
                }
                Item::Problem(problem) if !is_log => {
                    cause = Some(std::mem::take(&mut cause))
                        .filter(|it| !it.is_empty())
                        .unwrap_or(problem.message);
                    Ok(())
                }
                _ => Err(()),
            });
        first_game.ok().map(|()| cause)
    }

    pub fn source(&self, file: usize) -> Source<'a> {
        let (name, bytes) = &self.files[file];
        Source::reader_with(name, *bytes, &self.reading).lang(self.lang)
    }

    pub fn sources(&self) -> impl Iterator<Item = Source<'a>> {
        (0..self.files.len()).map(|file| self.source(file))
    }

    /// `all_bots` lifts the budget.
    pub fn audit(&self, game: Option<&str>, all_bots: bool) -> Audit {
        let mut options = Options::default();
        (options.lang, options.game) = (self.lang, game.map(str::to_owned));
        (options.evidence, options.bots) = (self.evidence.clone(), all_bots);
        let mut audit = Audit::new(options);
        audit.on_bot_progress(|done, all| {
            crate::abi::progress(done.as_secs_f64() / all.as_secs_f64().max(1e-9))
        });
        self.sources().for_each(|source| audit.check(source, |_| ()));
        audit
    }
}

pub fn for_each(source: Source<'_>, mut take: impl FnMut(Item) + Send) {
    let Ok(()) = source.try_for_each::<Infallible>(|item| {
        take(item);
        Ok(())
    });
}
