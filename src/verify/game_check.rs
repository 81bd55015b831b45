//! The work on one valid game that can run on any thread.

#[cfg(feature = "bots")]
use super::bot_moves::{self, Work};
use super::comparison::Met;
use super::memory::{BotsChecked, Facts};
use super::valid::Valid;
use super::{BotCounts, Finding, Interventions, Options, Signatures, signatures};
#[cfg(feature = "bots")]
use crate::log::GameLog;
use crate::log::{Change, Hash, Record};

#[derive(Default)]
pub(super) struct GameCheck {
    pub(super) source: String,
    pub(super) interventions: Interventions,
    pub(super) time_outs: u64,
    pub(super) signatures: Signatures,
    pub(super) forgeries: Vec<Finding>,
    pub(super) bots: BotCounts,
    pub(super) bot_findings: Vec<Finding>,
    pub(super) has_outside_program: bool,
    /// How many of the bots' decisions are taken from the memory.
    pub(super) remembered_decisions: u64,
    /// What the memory is to keep, if there is one.
    pub(super) met: Option<Met>,
    /// The revision after which its bots are to be recomputed.
    #[cfg(feature = "bots")]
    checked_until: u64,
    /// With any worlds in it, that is left to the budget. Other bots cost about what reading their moves does.
    #[cfg(feature = "bots")]
    pub(super) work: Work,
}

impl GameCheck {
    /// `genomes` are those that have been read so far, and `beside` stands for all else that a store
    /// keeps of the game.
    pub(super) fn of(
        game: Valid<'_>,
        genomes: &[Record],
        beside: Option<Hash>,
        source: &str,
        options: &Options,
    ) -> GameCheck {
        let interventions = Interventions::of(game, source, options.lang);
        let time_outs = match game {
            Valid::Known(known) => known.facts.time_outs,
            Valid::Folded(log) if log.clock().is_none() => 0,
            Valid::Folded(_) => {
                game.entries().filter(|entry| matches!(entry.change, Change::TimedOut(_))).count()
                    as u64
            }
        };
        let signatures = Signatures::of(game, options.lang);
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
                Some(facts).filter(|_| game.sheet().is_none() && signatures.games == 0),
                memory.bots_checked(&game).cloned(),
            )
        });
        let before = checked_before(game, genomes, options);
        let bots = before.map(|before| before.counts).unwrap_or_default();
        let found = GameCheck {
            source: source.to_owned(),
            interventions,
            time_outs,
            signatures,
            forgeries: signatures::forgeries(game, options.lang),
            bots,
            remembered_decisions: bots.decisions,
            met,
            #[cfg(feature = "bots")]
            checked_until: before.map_or(0, |before| before.revision),
            ..GameCheck::default()
        };
        #[cfg(feature = "bots")]
        if let (Valid::Folded(log), true) = (game, options.recomputes_bots()) {
            let mut found = GameCheck { work: bot_moves::work(log, found.checked_until), ..found };
            if found.work.worlds == 0 {
                found.recompute_bots(log, genomes, options, &|_| ());
            }
            return found;
        }
        found
    }

    #[cfg(feature = "bots")]
    pub(super) fn recompute_bots(
        &mut self,
        log: &GameLog,
        genomes: &[Record],
        options: &Options,
        done: &(dyn Fn(std::time::Duration) + Sync),
    ) {
        let has_bot = log.players().iter().any(|player| player.bot.is_some());
        if has_bot || log.revision() > log.actions() {
            let found = bot_moves::check(log, self.checked_until, genomes, options, done);
            self.bots += found.counts;
            (self.bot_findings, self.has_outside_program) =
                (found.findings, found.has_outside_program);
        }
        let is_shown = self.bot_findings.is_empty() && !self.has_outside_program;
        if let Some(met) = self.met.as_mut().filter(|_| is_shown) {
            let genomes = crate::bots::genomes_of(log, genomes).iter().map(Record::hash).collect();
            met.memo.bots =
                Some(BotsChecked { revision: log.revision(), counts: self.bots, genomes });
        }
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
