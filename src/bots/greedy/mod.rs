//! `greedy`, version 1: the rules of thumb of a sensible player. Frozen: recorded games depend on it.

mod contract;
mod play;

pub(crate) use contract::{
    best_call, count_of_rank, discard_for, expected_tricks, intended_trump, ranks_of,
    suits_by_strength,
};
#[cfg(feature = "cli")]
pub(crate) use play::card;

use super::knowledge::Knowledge;
use crate::engine::{Action, Phase};

pub(crate) fn decide(known: &Knowledge<'_>) -> Action {
    let seat = known.seat;
    match known.table.phase() {
        Phase::Auction => Action::Bid { seat, bid: contract::bid(known) },
        Phase::Discard => Action::Discard { seat, cards: contract::discard(known) },
        Phase::Choose => {
            let (trump, called) = contract::choose(known);
            Action::Choose { seat, trump, called }
        }
        _ => Action::Play { seat, card: play::card(known) },
    }
}
