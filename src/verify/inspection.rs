//! The work on valid games that can run on any thread.

use super::comparison::Met;
use super::memory::{BotsChecked, Facts};
use super::valid::Valid;
use super::{BotCounts, Finding, Interventions, Options};
use crate::log::{Change, Hash, Record};

#[derive(Default)]
pub(super) struct Inspection {
    pub(super) interventions: Interventions,
    pub(super) time_outs: u64,
    pub(super) bots: BotCounts,
    pub(super) bot_findings: Vec<Finding>,
    /// How many of the bots' decisions are taken from the memory.
    pub(super) remembered_decisions: u64,
    /// What the memory is to keep, if there is one.
    pub(super) met: Option<Met>,
    /// The revision from which its bots are to be recomputed, and the worlds that this will take.
    #[cfg(feature = "bots")]
    work: (u64, u64),
}

impl Inspection {
    /// The cheap part. `genomes` are those that have been read so far, and `beside` stands for all
    /// else that a store keeps of it.
    pub(super) fn of(
        game: Valid<'_>,
        genomes: &[Record],
        beside: Option<Hash>,
        source: &str,
        options: &Options,
    ) -> Inspection {
        let interventions = Interventions::of(game, source, options.lang);
        let time_outs = match game {
            Valid::Known(known) => known.facts.time_outs,
            Valid::Folded(log) if log.clock().is_none() => 0,
            Valid::Folded(_) => {
                game.entries().filter(|entry| matches!(entry.change, Change::TimedOut(_))).count()
                    as u64
            }
        };
        let met = options.memory.as_ref().map(|memory| {
            let bytes = match game {
                Valid::Known(known) => known.facts.bytes,
                Valid::Folded(log) => Hash::of(log.body()),
            };
            let (actions, status) = (game.actions(), game.status());
            let has_interventions = interventions.count() > 0;
            let facts = Facts { bytes, beside, actions, status, time_outs, has_interventions };
            Met::new(
                memory,
                &game,
                source,
                Some(facts).filter(|_| game.sheet().is_none()),
                memory.bots_checked(&game).cloned(),
            )
        });
        let before = checked_before(game, genomes, options);
        let bots = before.map(|before| before.counts).unwrap_or_default();
        Inspection {
            interventions,
            time_outs,
            bots,
            bot_findings: Vec::new(),
            remembered_decisions: bots.decisions,
            met,
            #[cfg(feature = "bots")]
            work: if options.bots { work(game, before) } else { (0, 0) },
        }
    }

    /// The worlds that the game's bots will take to recompute.
    #[cfg(feature = "bots")]
    pub(super) fn worlds(game: Valid<'_>, genomes: &[Record], options: &Options) -> u64 {
        work(game, checked_before(game, genomes, options)).1
    }

    /// The costly part, for all of these games or none. The budget is asked before any thread
    /// starts, so that the outcome does not depend on which comes first.
    #[cfg(feature = "bots")]
    pub(super) fn recompute_bots(
        games: Vec<(&crate::log::GameLog, &[Record], &mut Inspection)>,
        options: &Options,
        budget: &mut super::budget::Budget,
    ) {
        if !(options.bots && budget.admit(games.iter().map(|(.., found)| found.work.1))) {
            return;
        }
        crate::parallel::map(games, |(log, genomes, found)| {
            let (counts, findings) =
                super::bot_moves::check(log, found.work.0, genomes, options.lang);
            found.bots += counts;
            if let Some(met) = found.met.as_mut().filter(|_| findings.is_empty()) {
                let genomes =
                    crate::bots::genomes_of(log, genomes).iter().map(Record::hash).collect();
                met.memo.bots =
                    Some(BotsChecked { revision: log.revision(), counts: found.bots, genomes });
            }
            found.bot_findings = findings;
        });
    }
}

/// What an audit of the bots may take from its memory.
fn checked_before<'a>(
    game: Valid<'a>,
    genomes: &[Record],
    options: &'a Options,
) -> Option<&'a BotsChecked> {
    let memory = options.memory.as_ref().filter(|_| options.recomputes_bots())?;
    match game {
        Valid::Known(known) => known.memo.bots.as_ref(),
        Valid::Folded(log) => memory.bots_checked(log).filter(|bots| bots.holds_with(genomes)),
    }
}

#[cfg(feature = "bots")]
fn work(game: Valid<'_>, before: Option<&BotsChecked>) -> (u64, u64) {
    let from = before.map_or(0, |before| before.revision);
    match game {
        Valid::Known(_) => (from, 0),
        Valid::Folded(log) => (from, super::budget::worlds_of(log, from)),
    }
}
