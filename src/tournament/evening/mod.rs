//! A tournament that is run round by round: an append-only, hash-chained log, and pure folds over it.

mod act;
mod chains;
pub(crate) mod chance;
#[cfg(all(test, feature = "club"))]
mod cheats;
mod draw;
mod entry;
mod fold;
#[cfg(feature = "club")]
mod identity;
mod json;
mod mending;
mod opening;
mod ranking;
mod scoring;
pub(crate) mod season;
mod signed_head;
mod story;
mod substitutes;

pub use act::Act;
pub(crate) use act::{Deed, drawn_from, utc};
pub(crate) use chains::Chains;
#[cfg(feature = "server")]
pub(crate) use entry::check_text;
pub(crate) use entry::{Entry, Mend, Pin};
#[cfg(feature = "club")]
pub(crate) use entry::{StandIn, check_id, check_name};
pub(crate) use fold::{Breach, Call};
pub use fold::{DrawnRound, DrawnTable, Evening, Member};
#[cfg(feature = "server")]
pub(crate) use json::Overview;
#[cfg(feature = "club")]
pub(crate) use json::SeatedRound;
pub use opening::{Opening, Pairing, Scoring, Terms};
pub use ranking::{Placing, Ranking};
pub use scoring::Score;
pub use season::{Appearance, Career, Season};
pub use signed_head::SignedHead;
pub(crate) use substitutes::Substitutes;

use crate::log::BotPin;

/// Somebody who comes to be checked in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrival {
    /// At most 180 bytes.
    pub name: String,
    /// Her member number, or any other id of at most 64 bytes. Without one, she is known by her name.
    pub id: Option<String>,
    /// The bot that plays under this name, if it is no person. It must do fixed work.
    pub bot: Option<BotPin>,
    /// What she is to be shown as. Her name then enters no log, and can be forgotten.
    pub nickname: Option<String>,
    /// The id of the known person that she is, in answer to a question.
    pub same_as: Option<String>,
    /// That she is none of the known people, in answer to a question.
    pub is_new: bool,
}

impl Arrival {
    /// A person who is known by her name.
    pub fn named(name: impl Into<String>) -> Arrival {
        Arrival {
            name: name.into(),
            id: None,
            bot: None,
            nickname: None,
            same_as: None,
            is_new: false,
        }
    }
}

#[cfg(all(test, feature = "club"))]
mod vectors;
