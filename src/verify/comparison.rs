//! The games and tournaments that an audit meets, against those that a memory has.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::memory::{BotsChecked, Facts, LogEnd, Memo};
use super::{Code, Finding, Memory};
use crate::json::composed;
use crate::lang::{Words, say, words};
use crate::log::Erasure;
use crate::log::relation::{History, Relation};

/// A valid game or an erasure, as this audit met it.
pub(super) struct Met {
    id: String,
    pub(super) memo: Memo,
    /// How it stands to each remembered copy of its id.
    relations: Vec<Relation>,
}

impl Met {
    pub(super) fn new(
        memory: &Memory,
        game: &impl History,
        source: &str,
        facts: Option<Facts>,
        bots: Option<BotsChecked>,
    ) -> Met {
        let copies = memory.copies(game.id()).iter();
        Met {
            id: game.id().to_owned(),
            memo: Memo {
                source: source.to_owned(),
                end: game.end(),
                facts,
                bots,
                is_erasure: false,
            },
            relations: copies.map(|copy| game.relation_to(copy.end)).collect(),
        }
    }

    pub(super) fn of_erasure(memory: &Memory, erasure: &Erasure, source: &str) -> Met {
        let met = Met::new(memory, erasure, source, None, None);
        Met { memo: Memo { is_erasure: true, ..met.memo }, ..met }
    }

    /// How many of its entries the memory has, if it has the game.
    #[cfg(feature = "tournament")]
    pub(super) fn old_entries(&self) -> Option<u64> {
        let old = |relation: &Relation| match relation {
            Relation::Extends(more) => Some(self.memo.end.0 - more),
            _ => None,
        };
        self.relations.iter().filter_map(old).max()
    }

    fn extends(&self, copy: usize) -> bool {
        matches!(self.relations[copy], Relation::Extends(_))
    }
}

/// What the memory is of: earlier audits, or the files as they were before a change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Remember,
    Against,
}

pub(super) struct Comparison {
    purpose: Purpose,
    sources: HashSet<String>,
    met: BTreeMap<String, Vec<Met>>,
    bad: HashSet<String>,
}

impl Comparison {
    pub(super) fn new(purpose: Purpose) -> Comparison {
        Comparison { purpose, sources: HashSet::new(), met: BTreeMap::new(), bad: HashSet::new() }
    }

    pub(super) fn enter(&mut self, source: &str) {
        self.sources.insert(source.to_owned());
    }

    pub(super) fn meet(&mut self, met: Met) {
        self.met.entry(met.id.clone()).or_default().push(met);
    }

    /// A bad game has its finding already, and is not missing too.
    pub(super) fn note_bad_game(&mut self, id: &str) {
        self.bad.insert(id.to_owned());
    }

    /// What may be this copy today. It must be in its own source, unless that has moved or is gone.
    fn successors<'a>(
        &'a self,
        id: &str,
        copy: &'a Memo,
    ) -> impl Iterator<Item = &'a Met> + use<'a> {
        let has_moved = !self.sources.contains(&copy.source);
        let met = self.met.get(id).into_iter().flatten();
        met.filter(move |met| has_moved || met.memo.source == copy.source)
    }

    /// `saw_everything` is unset if a game may be in something that could not be read.
    pub(super) fn findings(
        &self,
        memory: &Memory,
        logs: &[LogEnd],
        one_game: Option<&str>,
        saw_everything: bool,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (id, copies) in memory.games.iter() {
            let was_sought = one_game.is_none_or(|only| composed(only) == composed(id));
            for (number, copy) in copies.iter().enumerate() {
                // A store's owner may erase a game, but a change to a league may not.
                let stands_in = |met: &&Met| {
                    self.purpose == Purpose::Remember || !met.memo.is_erasure || copy.is_erasure
                };
                let successors = || self.successors(id, copy).filter(stands_in);
                if successors().any(|met| met.extends(number)) {
                    continue;
                }
                // One that goes on from another copy is a namesake, such as another club's.
                let is_namesake = |met: &Met| {
                    (0..copies.len())
                        .any(|other| met.extends(other) && copies[other].source != copy.source)
                };
                let successor = successors().find(|met| !is_namesake(met));
                if successor.is_some() || (was_sought && saw_everything && !self.bad.contains(id)) {
                    let finding = self.loss(
                        words!("the game", "kampen"),
                        successor.map(|met| met.relations[number]),
                    );
                    let place = successor
                        .or_else(|| self.successors(id, copy).find(|met| met.memo.is_erasure));
                    findings.push(
                        finding.in_game(id).in_source(&place.map_or(copy, |met| &met.memo).source),
                    );
                }
            }
        }
        if saw_everything {
            findings.extend(self.lost_logs(memory, logs, one_game.is_none()));
        }
        findings
    }

    fn lost_logs(&self, memory: &Memory, logs: &[LogEnd], misses_any: bool) -> Vec<Finding> {
        let lost = memory.tournaments.iter().filter_map(|(commitment, then)| {
            let now = logs.iter().find(|log| log.hashes[0] == *commitment);
            let relation = now.map(|log| log.relation_to(then.end));
            if matches!(relation, Some(Relation::Extends(_))) || (now.is_none() && !misses_any) {
                return None;
            }
            let name = &then.name;
            let what = match then.is_closed {
                true => words!(
                    "the log of the closed tournament {name:?}",
                    "loggen til den avsluttede turneringen {name:?}"
                ),
                false => {
                    words!("the log of the tournament {name:?}", "loggen til turneringen {name:?}")
                }
            };
            Some(self.loss(what, relation).in_source(&now.map_or(then, |log| &log.memo).source))
        });
        lost.collect()
    }

    /// With no relation, it is gone.
    fn loss(&self, what: Words, relation: Option<Relation>) -> Finding {
        let (codes, when) = match self.purpose {
            Purpose::Remember => (
                [Code::MemoryShortened, Code::MemoryRewritten, Code::MemoryRemoved],
                words!("at an earlier audit", "ved en tidligere kontroll"),
            ),
            Purpose::Against => (
                [Code::AgainstShortened, Code::AgainstRewritten, Code::AgainstRemoved],
                words!("before this change", "før denne endringen"),
            ),
        };
        let code = match relation {
            Some(Relation::Shortened(_)) => codes[0],
            Some(_) => codes[1],
            None => codes[2],
        };
        let cause = |lang| {
            let (what, when) = (what.get(lang), when.get(lang));
            match relation {
                Some(Relation::Shortened(entries)) => say!(
                    lang,
                    "{what} is shorter than {when}; entries missing: {entries}",
                    "{what} er kortere enn {when}; oppføringer som mangler: {entries}"
                ),
                Some(_) => say!(
                    lang,
                    "{what} does not have the history that it had {when}",
                    "{what} har en annen historie enn {when}"
                ),
                None => say!(
                    lang,
                    "{what} was there {when}, and is gone",
                    "{what} fantes {when}, og er borte"
                ),
            }
        };
        Finding::new(code, Words::of(cause))
    }

    /// The memory with all that was met and has no finding, in itself or in its whole source. A
    /// remembered copy gives way only to a successor that has all of it.
    pub(super) fn next_memory(
        &mut self,
        memory: &Memory,
        logs: &[LogEnd],
        findings: &[Finding],
    ) -> Memory {
        let failed: HashSet<_> = findings
            .iter()
            .filter_map(|finding| Some((finding.source.as_deref()?, finding.game.as_deref())))
            .collect();
        for (id, met) in &mut self.met {
            met.retain(|Met { memo: Memo { source, .. }, .. }| {
                !failed.contains(&(source, None)) && !failed.contains(&(source, Some(id)))
            });
        }
        let mut games = BTreeMap::<_, Vec<Memo>>::new();
        for (id, copies) in memory.games.iter() {
            for (number, copy) in copies.iter().enumerate() {
                if !self.successors(id, copy).any(|met| met.extends(number)) {
                    games.entry(id.clone()).or_default().push(copy.clone());
                }
            }
        }
        for Met { id, memo, .. } in std::mem::take(&mut self.met).into_values().flatten() {
            let copies = games.entry(id).or_default();
            if !copies.iter().any(|copy| (&copy.source, copy.end) == (&memo.source, memo.end)) {
                copies.push(memo);
            }
        }
        let mut tournaments = (*memory.tournaments).clone();
        for log in logs.iter().filter(|log| !failed.contains(&(&log.memo.source, None))) {
            let goes_on = |then: &super::memory::LogMemo| {
                matches!(log.relation_to(then.end), Relation::Extends(_))
            };
            if tournaments.get(&log.hashes[0]).is_none_or(goes_on) {
                tournaments.insert(log.hashes[0], log.memo.clone());
            }
        }
        Memory { games: Arc::new(games), tournaments: Arc::new(tournaments) }
    }
}
