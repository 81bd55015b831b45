use crate::engine::Action;
use crate::log::{Entry, Receipt};

/// A bot's move, with what an audit needs to recompute it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The move.
    pub action: Action,
    /// The work behind it. Bots that do a fixed amount need none.
    pub receipt: Option<Receipt>,
}

impl From<Action> for Decision {
    fn from(action: Action) -> Decision {
        Decision { action, receipt: None }
    }
}

impl From<Decision> for Entry {
    fn from(decision: Decision) -> Entry {
        let mut entry = Entry::from(decision.action);
        entry.receipt = decision.receipt;
        entry
    }
}
