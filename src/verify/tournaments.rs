//! The tournaments and their games, as an audit meets them. Each is known by its commitment, never by its name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::evening_check::EveningCheck;
use super::ledger::{Ledger, erased_promised};
use super::valid::Valid;
use super::{Code, Finding, Source};
use crate::deal::Seed;
use crate::lang::{Lang, words};
use crate::log::{Erasure, Fault, Hash, Record, RecordKind};
use crate::tournament::evening::{Breach, Chains, Substitutes, utc};
use crate::tournament::people::{Amendment, Identities};
use crate::tournament::{Commitment, Evening, Opening, Ranking};

#[derive(Default)]
pub(crate) struct Tournaments {
    pub(super) chains: Chains,
    pub(super) ledger: Ledger,
    substitutes: Substitutes,
    secrets: Vec<Record>,
    /// Where each entry of a log was first found.
    sources: HashMap<Hash, String>,
    /// The commitments of whole schedules among the records, each with its source.
    schedules: HashMap<Hash, Vec<(String, Record)>>,
    /// The schedules that the auditor has brought.
    pub(super) brought: HashSet<Hash>,
    /// Each store's register of people, by its source.
    registers: BTreeMap<String, Result<Arc<Identities>, Fault>>,
}

impl Tournaments {
    /// No file can add to a register, since nothing there would be signed.
    pub(crate) fn add_register(&mut self, source: &Source<'_>) {
        if let Some(records) = source.register() {
            let entries = records.iter().map(|record| Amendment::read(record.data()));
            let register = entries.collect::<Result<_, _>>().map(Arc::new);
            self.registers.insert(source.name().into(), register);
        }
    }

    pub(super) fn register_notes(&self, lang: Lang) -> impl Iterator<Item = String> {
        self.registers.iter().flat_map(move |(source, register)| {
            let entries = register.iter().flat_map(|register| &register.entries);
            entries.map(move |entry| {
                format!("{source}: {}: {}", utc(entry.time), entry.describe(lang))
            })
        })
    }

    pub(crate) fn add_record(&mut self, record: &Record, source: &str) {
        match record.kind() {
            RecordKind::Secret => self.secrets.push(record.clone()),
            RecordKind::Commitment => self
                .schedules
                .entry(record.hash())
                .or_default()
                .push((source.into(), record.clone())),
            RecordKind::Tournament => {
                self.sources.entry(record.hash()).or_insert_with(|| source.into());
                self.chains.add(record);
            }
            _ => {}
        }
        if let Some(erasure) = Erasure::of(record) {
            self.ledger
                .erased
                .entry(erasure.game.clone())
                .or_default()
                .push((source.into(), erasure));
        }
    }

    /// Gives the game's place in the ledger. Unless `keeps_all`, one that names no commitment can only
    /// be a copy, and is kept once there is an evening.
    pub(super) fn add_game(
        &mut self,
        game: Valid<'_>,
        source: &str,
        keeps_all: bool,
        lang: Lang,
    ) -> Option<usize> {
        let is_matched = |hash| !self.schedules.contains_key(&hash) || self.brought.contains(&hash);
        let is_promised = game.header().commitment().is_some_and(is_matched);
        if is_promised && game.has_other_entries() {
            self.substitutes.add(&game.log());
        }
        (keeps_all || is_promised || !self.chains.is_empty())
            .then(|| self.ledger.add(game, source, is_promised, lang))
    }

    #[cfg(feature = "club")]
    pub(crate) fn add_log(&mut self, log: &crate::log::GameLog, source: &str, lang: Lang) {
        self.add_game(Valid::Folded(log), source, false, lang);
    }

    pub(super) fn knows(&self, commitment: Hash) -> bool {
        self.sources.contains_key(&commitment)
            || self.schedules.contains_key(&commitment)
            || self.brought.contains(&commitment)
    }

    /// The place that has the most of its log.
    pub(super) fn source_of(&self, evening: &Evening) -> &str {
        &self.sources[&evening.head()]
    }

    pub(super) fn secret_of(&self, evening: &Evening) -> Option<Seed> {
        let revealed = evening.closings.last().map(|closing| closing.secret);
        revealed.or_else(|| evening.opening().secret_among(&self.secrets))
    }

    /// What is wrong with records that belong to no evening.
    pub(super) fn strays(&self) -> Vec<Finding> {
        let unreadable =
            self.registers.values().filter_map(|it| it.clone().err().map(Breach::from));
        (self.chains.strays().into_iter().chain(unreadable))
            .map(|Breach { code, words }| Finding::new(code, words))
            .collect()
    }

    /// The erasures of games that a schedule in the same store promises, unless the auditor brought it.
    pub(super) fn broken_schedules(&self) -> Vec<Finding> {
        let erased = || self.ledger.erased.values().flatten();
        let mut findings = Vec::new();
        for (source, record) in self
            .schedules
            .iter()
            .filter(|(hash, _)| !self.brought.contains(hash))
            .flat_map(|(_, all)| all)
        {
            let mut here = erased()
                .filter(|(place, _)| place == source)
                .map(|(_, erasure)| erasure)
                .peekable();
            match here.peek().map(|_| Commitment::promised_by(record)) {
                Some(Some(ids)) => findings.extend(
                    here.filter(|it| ids.contains(&it.game))
                        .map(|it| erased_promised(it).in_source(source)),
                ),
                Some(None) => {
                    let cause = words!(
                        "the commitment {:.12} cannot be read, and may have promised an erased game",
                        "forpliktelsen {:.12} kan ikke leses, og kan ha lovet en slettet kamp",
                        record.hash()
                    );
                    findings.push(Finding::new(Code::Unsupported, cause).in_source(source));
                }
                None => {}
            }
        }
        findings.sort_by(|a, b| {
            (&a.source, &a.game, &a.message).cmp(&(&b.source, &b.game, &b.message))
        });
        findings
    }

    /// The evenings that are wanted, with their standings, if nothing is wrong with them but erased
    /// games, which the standings name.
    pub(crate) fn ranked(
        &self,
        is_wanted: impl Fn(&Opening) -> bool,
    ) -> Result<Vec<(Evening, Ranking)>, Vec<Finding>> {
        let (mut ranked, mut findings) = (Vec::new(), self.strays());
        for opening in self.chains.openings().iter().filter(|opening| is_wanted(opening)) {
            let (mut evening, breach) = self.chains.fold(opening);
            if let Some(Ok(register)) = self.registers.get(self.source_of(&evening)) {
                evening = evening.with_register(register.clone());
            }
            let evening_check = EveningCheck::hold(&evening, breach, self, &|_| true);
            let mut ranking = evening_check.outcomes(self).map(|games| evening.ranking(&games));
            ranking.iter_mut().for_each(|ranking| self.substitutes.name_in(ranking, &evening));
            let is_told = |finding: &Finding| finding.code == Code::ErasedPromised.name();
            findings.extend(evening_check.findings.into_iter().filter(|finding| !is_told(finding)));
            ranked.extend(ranking.map(|ranking| (evening, ranking)));
        }
        if findings.is_empty() { Ok(ranked) } else { Err(findings) }
    }

    #[cfg(feature = "club")]
    pub(crate) fn names(&self) -> Vec<&str> {
        self.chains.openings().iter().map(|opening| &*opening.terms().name).collect()
    }
}
