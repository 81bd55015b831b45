use super::memory::Recall;
use super::{Level, Memory};
use crate::lang::Lang;
use crate::log::Status;

/// How to audit. The default checks all that the files allow.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language of the verdict and the findings.
    pub lang: Lang,
    /// Checks this game alone.
    pub game: Option<String>,
    /// Insists on the level `bots`, and lifts the default budget of about a minute of one core.
    /// One move may still take no more than that.
    #[cfg(feature = "bots")]
    pub bots: bool,
    /// Leaves the bots' moves unchecked.
    #[cfg(feature = "bots")]
    pub no_bots: bool,
    /// The most worlds to recompute, in place of both the budget and the limit for one move.
    #[cfg(feature = "bots")]
    pub max_worlds: Option<u64>,
    /// What the auditor has brought. Without it, an audit shows only that the files agree with themselves.
    #[cfg(feature = "tournament")]
    pub evidence: super::Evidence,
    /// What a league allows. A breach is a finding.
    #[cfg(feature = "tournament")]
    pub policy: Option<super::Policy>,
    /// An earlier state of the same games, from [`super::Report::remembered`]. All that it has must
    /// still be there, and the policy is held only against what is new.
    pub against: Option<Memory>,
    /// Lets an audit of no games pass.
    pub(crate) may_be_empty: bool,
    /// Levels that must be checked for the audit to pass.
    pub require: Vec<Level>,
    /// How many different games there must be.
    pub expect_games: Option<u64>,
    /// Makes a game that is still running, or was abandoned, a finding.
    pub require_finished: bool,
    /// Lets an abandoned game pass `require_finished`.
    pub allow_abandoned: bool,
    /// Skips what earlier audits found valid, and makes it a finding if one of their games or tournaments
    /// is rewritten, shorter or gone. Start with the default, and go on with [`super::Report::remembered`].
    pub memory: Option<Memory>,
}

impl Options {
    pub(super) fn recomputes_bots(&self) -> bool {
        #[cfg(feature = "bots")]
        return !self.no_bots;
        #[cfg(not(feature = "bots"))]
        return false;
    }

    /// The levels without which the audit does not pass.
    pub(super) fn asks_for(&self, level: Level) -> bool {
        #[cfg(feature = "bots")]
        if level == Level::Bots && self.bots {
            return true;
        }
        self.require.contains(&level)
    }

    pub(super) fn recall(&self) -> Option<Recall> {
        Some(Recall { memory: self.memory.clone()?, bots: self.recomputes_bots() })
    }

    pub(super) fn refuses(&self, status: Status) -> bool {
        match status {
            Status::Running => self.require_finished,
            Status::Abandoned => self.require_finished && !self.allow_abandoned,
            Status::Finished | Status::Voided | Status::Ended => false,
        }
    }
}
