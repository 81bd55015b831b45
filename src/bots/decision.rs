use crate::cards::Suit;
use crate::engine::Action;
use crate::log::{Entry, Receipt};

/// A bot's move, with its reasons and what an audit needs to recompute it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The move.
    pub action: Action,
    /// The work behind it. Bots that sample no worlds need none.
    pub receipt: Option<Receipt>,
    /// The moves that were weighed. A forced move, and a rule of thumb, weigh none.
    pub candidates: Vec<Candidate>,
    /// Whether it would have tried more worlds without a clock.
    pub(crate) is_cut_short: bool,
}

/// A move that a bot weighed. The figures are in thousandths: means over its worlds, or for `neat`
/// its rating less that of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub action: Action,
    /// What the bot takes the move to be worth, in points.
    pub millipoints: i64,
    /// The tricks of the bot's side in this round, where it estimates them.
    pub millitricks: Option<i64>,
    /// For a discard, the trump that the bot has in mind with it.
    pub trump: Option<Suit>,
}

impl serde::Serialize for Candidate {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let whole = |thousandths: i64| thousandths as f64 / 1000.0;
        crate::json::object!(out, { "action": self.action, "value": whole(self.millipoints), "tricks": self.millitricks.map(whole), "trump": self.trump })
    }
}

impl From<Action> for Decision {
    fn from(action: Action) -> Decision {
        Decision { action, receipt: None, candidates: Vec::new(), is_cut_short: false }
    }
}

impl From<Decision> for Entry {
    fn from(decision: Decision) -> Entry {
        let mut entry = Entry::from(decision.action);
        entry.receipt = decision.receipt;
        entry
    }
}
