//! What an audit keeps for the checks that need all its games: tournaments, evidence and a league's policy.

use super::checkpoints::Checkpoints;
use super::league::League;
use super::matching::Matching;
use super::memory::{LogEnd, LogMemo};
use super::promised::steerable_bot;
use super::tournaments::Tournaments;
use super::valid::Valid;
use super::witnesses::Witnesses;
use super::{AuditedDraw, Finding, Options, Report};
use crate::log::relation::History;
use crate::log::{Hash, Record};
use crate::tournament::{Commitment, Evening};

pub(super) struct Proofs {
    pub(super) tournaments: Tournaments,
    checkpoints: Checkpoints,
    league: Option<League>,
    witnesses: Witnesses,
    /// The tables that phones shuffled: their draws, and those that the ledger has, each with its commitment.
    draws: Vec<AuditedDraw>,
    tables: Vec<(usize, Hash)>,
    keeps_all: bool,
    /// How many games name a commitment.
    promised: u64,
    findings: Vec<Finding>,
}

impl Proofs {
    pub(super) fn new(options: &Options) -> Proofs {
        let of_policy = options.policy.iter().flat_map(|policy| &policy.evidence.schedules);
        let mut tournaments = Tournaments::default();
        tournaments.brought =
            options.evidence.schedules.iter().chain(of_policy).map(Commitment::hash).collect();
        let league = (options.policy.is_some() || options.against.is_some()).then(League::default);
        Proofs {
            tournaments,
            checkpoints: Checkpoints::new(options.evidence.checkpoints.clone()),
            keeps_all: !options.evidence.is_empty() || league.is_some(),
            league,
            witnesses: Witnesses::new(&options.evidence.witnesses),
            draws: Vec::new(),
            tables: Vec::new(),
            promised: 0,
            findings: Vec::new(),
        }
    }

    pub(super) fn note_bad_game(&mut self, id: &str) {
        self.tournaments.ledger.bad.insert(id.to_owned());
    }

    pub(super) fn add_record(&mut self, record: &Record, source: &str) {
        self.tournaments.add_record(record, source);
    }

    /// `old_entries` is how many of its entries were there before the change that is audited, if the game was.
    pub(super) fn add_game(
        &mut self,
        game: Valid<'_>,
        source: &str,
        old_entries: Option<u64>,
        options: &Options,
    ) {
        let shuffled = if let Valid::Folded(log) = game {
            log.chance.as_ref().map(|it| (log, it))
        } else {
            None
        };
        self.promised += u64::from(game.header().commitment().is_some() || shuffled.is_some());
        if let Some((log, chance)) = shuffled.filter(|_| self.draws.len() < AuditedDraw::MAX_LISTED)
        {
            self.draws.push(AuditedDraw::of_table(log, chance, options.lang));
        }
        self.findings.extend(steerable_bot(game).map(|finding| finding.in_source(source)));
        if let Some(row) = self.tournaments.add_game(game, source, self.keeps_all, options.lang) {
            self.checkpoints.meet(&game, row);
            self.tables.extend(shuffled.map(|(_, chance)| (row, chance.commitment())));
            if self.witnesses.wants(game.id(), game.header().commitment()) {
                self.witnesses.meet(game.log().into_owned(), row, source);
            }
        }
        if let Some(league) = &mut self.league {
            league.add_game(&game.log(), source, old_entries, options);
        }
    }

    /// Gives the tournaments' logs, for a memory. Unless the audit `saw_everything`, no game is known to be missing.
    pub(super) fn finish(
        &mut self,
        options: &Options,
        saw_everything: bool,
        report: &mut Report,
    ) -> Vec<LogEnd> {
        report.reach.promised = self.promised;
        let all = &self.tournaments;
        let is_sound = self.findings.is_empty();
        self.findings
            .drain(..)
            .chain(all.broken_schedules())
            .for_each(|finding| report.add(finding));
        let folded =
            Vec::from_iter(all.chains.openings().iter().map(|opening| all.chains.fold(opening)));
        let evenings = Vec::from_iter(folded.iter().map(|(evening, _)| evening));
        let rounds = evenings.iter().flat_map(|evening| AuditedDraw::of_evening(evening));
        report.draws = rounds.chain(self.draws.drain(..)).take(AuditedDraw::MAX_LISTED).collect();
        let super::Evidence { witnesses, keys, .. } = &options.evidence;
        let mut phones = self.witnesses.hear(witnesses, &evenings, keys, options.game.as_deref());
        (report.witnesses, report.doubts) = (witnesses.len(), std::mem::take(&mut phones.doubts));
        // What could not be read may hold what seems to be missing.
        phones.findings.retain(|it| saw_everything || it.is_unchecked());
        Matching::new(all, &evenings, options, saw_everything, phones).hold(
            &folded,
            &self.checkpoints,
            &self.tables,
            report,
        );
        if !is_sound {
            (report.reach.dealt, report.reach.sealed) = (0, 0);
        }
        if let Some(league) = self.league.take() {
            league
                .finish(all, &evenings, options)
                .into_iter()
                .for_each(|finding| report.add(finding));
        }
        evenings.into_iter().map(|evening| end_of(evening, all.source_of(evening))).collect()
    }
}

fn end_of(evening: &Evening, source: &str) -> LogEnd {
    let hashes = Vec::from_iter(evening.records().iter().map(Record::hash));
    let (name, end) = (evening.name().to_owned(), (hashes.len() as u64, evening.head()));
    LogEnd {
        memo: LogMemo { name, source: source.to_owned(), end, is_closed: evening.is_closed() },
        hashes,
    }
}
