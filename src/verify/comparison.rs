//! The games that an audit meets, against those that its memory has.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::memory::{BotsChecked, Facts, Memo};
use super::{Finding, Memory};
use crate::json::composed;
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
            memo: Memo { source: source.to_owned(), end: game.end(), facts, bots },
            relations: copies.map(|copy| game.relation_to(copy.end)).collect(),
        }
    }

    fn extends(&self, copy: usize) -> bool {
        matches!(self.relations[copy], Relation::Extends(_))
    }
}

#[derive(Default)]
pub(super) struct Comparison {
    sources: HashSet<String>,
    met: BTreeMap<String, Vec<Met>>,
    bad: HashSet<String>,
}

impl Comparison {
    pub(super) fn enter(&mut self, source: &str) {
        self.sources.insert(source.to_owned());
    }

    pub(super) fn meet(&mut self, met: Met) {
        self.met.entry(met.id.clone()).or_default().push(met);
    }

    /// A bad game has its finding already, and is not missing too.
    pub(super) fn excuse(&mut self, id: &str) {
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
        one_game: Option<&str>,
        saw_everything: bool,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (id, copies) in memory.0.iter() {
            let was_sought = one_game.is_none_or(|only| composed(only) == composed(id));
            for (number, copy) in copies.iter().enumerate() {
                if self.successors(id, copy).any(|met| met.extends(number)) {
                    continue;
                }
                let successor = self.successors(id, copy).next();
                let mut finding = match successor.map(|met| met.relations[number]) {
                    Some(Relation::Shortened(entries)) => Finding::new(
                        "memory-shortened",
                        format!(
                            "the game is shorter than at an earlier audit; entries missing: {entries}"
                        ),
                    ),
                    Some(_) => Finding::new(
                        "memory-rewritten",
                        "the game does not have the history that an earlier audit saw",
                    ),
                    None if was_sought && saw_everything && !self.bad.contains(id) => Finding::new(
                        "memory-removed",
                        "an earlier audit saw the game, and it is not there",
                    ),
                    None => continue,
                };
                finding.source = Some(successor.map_or(copy, |met| &met.memo).source.clone());
                findings.push(finding.in_game(id));
            }
        }
        findings
    }

    /// The memory with all that was met and has no finding, in itself or in its whole source. A
    /// remembered copy gives way only to a successor that has all of it.
    pub(super) fn next_memory(mut self, memory: &Memory, findings: &[Finding]) -> Memory {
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
        for (id, copies) in memory.0.iter() {
            for (number, copy) in copies.iter().enumerate() {
                if !self.successors(id, copy).any(|met| met.extends(number)) {
                    games.entry(id.clone()).or_default().push(copy.clone());
                }
            }
        }
        for Met { id, memo, .. } in self.met.into_values().flatten() {
            let copies = games.entry(id).or_default();
            if !copies.iter().any(|copy| (&copy.source, copy.end) == (&memo.source, memo.end)) {
                copies.push(memo);
            }
        }
        Memory(Arc::new(games))
    }
}
