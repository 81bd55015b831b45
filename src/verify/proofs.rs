//! The two levels that bind the organizer, as an audit meets them: at its start, at each game, and at its end.

use std::collections::HashSet;

use super::evenings::Evenings;
use super::fair_deals::FairDeals;
use super::seal::Seal;
use super::valid::Valid;
use super::{Finding, Level, Options, Report};
use crate::log::relation::History;
use crate::log::{Erasure, Record};
use crate::tournament::Commitment;

#[derive(Default)]
pub(super) struct Proofs {
    deals: Option<FairDeals>,
    seal: Option<Seal>,
    pub(super) evenings: Evenings,
}

type Findings = Vec<(Level, Finding)>;

impl Proofs {
    pub(super) fn start(&mut self, options: &Options, report: &mut Report) -> Findings {
        let mut findings = Vec::new();
        self.deals = options.promise.as_ref().and_then(|promise| {
            let (deals, note) = FairDeals::new(promise)
                .map_err(|finding| findings.push((Level::Deals, *finding)))
                .ok()?;
            report.notes.push(note);
            Some(deals)
        });
        self.seal = options.checkpoint.as_ref().and_then(|(checkpoint, key)| {
            Seal::new(checkpoint, key)
                .map_err(|finding| findings.push((Level::Seal, *finding)))
                .ok()
        });
        findings
    }

    pub(super) fn excuse(&mut self, id: &str) {
        self.deals.iter_mut().for_each(|deals| deals.excuse(id));
        self.seal.iter_mut().for_each(|seal| seal.excuse(id));
        self.evenings.excuse(id);
    }

    pub(super) fn add_record(&mut self, record: &Record) {
        self.evenings.add_record(record);
    }

    pub(super) fn check(
        &mut self,
        game: Valid<'_>,
        options: &Options,
        report: &mut Report,
    ) -> Findings {
        if options.witness.is_some() || self.evenings.wants(game.header()) {
            self.evenings.add_game(&game.log(), options.lang);
        }
        let unfair = self.deals.as_mut().and_then(|deals| deals.check(game, options.lang));
        let unsealed = self
            .seal
            .as_mut()
            .and_then(|seal| seal.check(&game).map(|newer| report.newer.extend(newer)).err());
        let findings = [(Level::Deals, unfair), (Level::Seal, unsealed.map(|finding| *finding))];
        findings
            .into_iter()
            .filter_map(|(level, finding)| Some((level, finding?.in_game(game.id()))))
            .collect()
    }

    /// The erasures of one source, which also holds these commitments.
    pub(super) fn check_erasures(
        &mut self,
        erasures: &[Erasure],
        commitments: &[Record],
        options: &Options,
        report: &mut Report,
    ) -> Findings {
        let mut findings = Vec::new();
        if erasures.is_empty() {
            return findings;
        }
        let tables = options.promise.iter().flat_map(|promise| promise.commitment.tables());
        let mut promised: HashSet<String> = tables.map(|(id, _)| id).collect();
        for record in commitments {
            let Some(ids) = Commitment::promised_by(record) else {
                let message = format!(
                    "the commitment {:.12} cannot be read, and may have promised an erased game",
                    record.hash()
                );
                findings.push((Level::Deals, Finding::unchecked("unsupported", message)));
                continue;
            };
            promised.extend(ids);
        }
        for erasure in erasures {
            let id = &erasure.game;
            if promised.contains(id) {
                self.deals.iter_mut().for_each(|deals| deals.excuse(id));
                let message =
                    format!("a commitment promises this game, and it was erased: {}", erasure.why);
                findings.push((Level::Deals, Finding::new("erased-promised", message).in_game(id)));
            }
            match self.seal.as_mut().map(|seal| seal.check(erasure)) {
                Some(Ok(newer)) => report.newer.extend(newer),
                Some(Err(finding)) if !finding.is_unchecked() => {
                    findings.push((Level::Seal, finding.in_game(id)))
                }
                // A checkpoint of one other game says nothing of it, and nothing of it is passed.
                Some(Err(_)) | None => {}
            }
        }
        findings
    }

    /// Also says whether the level `seal` was shown, if nothing was found.
    pub(super) fn finish(&self, options: &Options, report: &mut Report) -> (Findings, bool) {
        let (one_game, games_read) = (options.game.as_deref(), report.games);
        let foreign = self.deals.as_ref().and_then(|deals| deals.tell_of_foreign(report));
        let evenings = self.evenings.finish(options, report);
        // A fault in an evening leaves neither of its levels standing.
        let is_sealed = (self.seal.is_some() || evenings.is_sealed) && evenings.findings.is_empty();
        let dropped = self
            .deals
            .iter()
            .flat_map(FairDeals::missing)
            .filter(|finding| one_game.is_none() || finding.game.as_deref() == one_game);
        let removed = self.seal.iter().flat_map(|seal| seal.missing(one_game, games_read));
        let unfair =
            dropped.chain(foreign).chain(evenings.findings).map(|finding| (Level::Deals, finding));
        (unfair.chain(removed.map(|finding| (Level::Seal, finding))).collect(), is_sealed)
    }
}
