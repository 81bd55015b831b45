//! The work on valid games that can run on any thread.

use super::{BotCounts, Finding, Interventions, Options};
use crate::log::GameLog;

#[derive(Default)]
pub(super) struct Inspection {
    pub(super) interventions: Interventions,
    pub(super) bots: BotCounts,
    pub(super) bot_findings: Vec<Finding>,
    /// The work that recomputing its bots will take.
    #[cfg(feature = "bots")]
    worlds: u64,
}

impl Inspection {
    /// The cheap part.
    pub(super) fn of(log: &GameLog, source: &str, options: &Options) -> Inspection {
        Inspection {
            interventions: Interventions::of(log, source, options.lang),
            #[cfg(feature = "bots")]
            worlds: if options.bots { super::budget::worlds_of(log) } else { 0 },
            ..Inspection::default()
        }
    }

    /// The costly part, for all of these games or none. The budget is asked before any thread
    /// starts, so that the outcome does not depend on which comes first.
    #[cfg(feature = "bots")]
    pub(super) fn recompute_bots(
        games: Vec<(&GameLog, &mut Inspection)>,
        records: &[crate::log::Record],
        options: &Options,
        budget: &mut super::budget::Budget,
    ) {
        if options.bots && budget.admit(games.iter().map(|(_, found)| found.worlds)) {
            crate::parallel::map(games, |(log, found)| {
                (found.bots, found.bot_findings) =
                    super::bot_moves::check(log, records, options.lang);
            });
        }
    }
}
