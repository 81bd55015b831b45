//! The two levels that bind the organizer, as an audit meets them: at its start, at each game, and at its end.

use super::fair_deals::FairDeals;
use super::seal::Seal;
use super::{Finding, Level, Options, Report};
use crate::log::GameLog;

#[derive(Default)]
pub(super) struct Proofs {
    deals: Option<FairDeals>,
    seal: Option<Seal>,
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
    }

    pub(super) fn check(
        &mut self,
        log: &GameLog,
        options: &Options,
        report: &mut Report,
    ) -> Findings {
        let unfair = self.deals.as_mut().and_then(|deals| deals.check(log, options.lang));
        let unsealed = self
            .seal
            .as_mut()
            .and_then(|seal| seal.check(log).map(|newer| report.newer.extend(newer)).err());
        let findings = [(Level::Deals, unfair), (Level::Seal, unsealed.map(|finding| *finding))];
        findings
            .into_iter()
            .filter_map(|(level, finding)| Some((level, finding?.in_game(log.id()))))
            .collect()
    }

    pub(super) fn finish(&self, options: &Options, games_read: u64) -> Findings {
        let one_game = options.game.as_deref();
        let dropped = self
            .deals
            .iter()
            .flat_map(FairDeals::missing)
            .filter(|finding| one_game.is_none() || finding.game.as_deref() == one_game);
        let removed = self.seal.iter().flat_map(|seal| seal.missing(one_game, games_read));
        dropped
            .map(|finding| (Level::Deals, finding))
            .chain(removed.map(|finding| (Level::Seal, finding)))
            .collect()
    }
}
