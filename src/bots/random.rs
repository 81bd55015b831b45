//! `random`, version 1. Frozen: recorded games depend on every draw.

use super::knowledge::Knowledge;
use crate::deal::{Draws, Seed};
use crate::engine::{Action, Phase};

/// Any legal move, each as likely. In the auction it passes two times in three and otherwise
/// raises by the least, since random big bids would keep every score below zero for ever.
pub(crate) fn decide(known: &Knowledge<'_>, key: &Seed) -> Action {
    let mut draws = Draws::new(key);
    let actions = known.view.legal().expect("the seat is to act").actions();
    match known.table.phase() {
        Phase::Auction => actions[usize::from(actions.len() > 1 && draws.below(3) == 0)],
        _ => actions[draws.below(actions.len())],
    }
}
