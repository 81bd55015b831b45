//! `pimc`, version 1: perfect-information Monte Carlo. Frozen: recorded games depend on it.
//!
//! It samples worlds that agree with its view, judges every candidate on the same worlds, and takes
//! the one with the best mean of its own points.

mod auction;
mod cards;
mod contract;

use super::bot::Plan;
use super::knowledge::Knowledge;
use super::settings::Settings;
use super::study::Question;
use super::{Candidate, greedy};
use crate::deal::Seed;
use crate::engine::{Action, Phase};

pub(super) use auction::{WORLDS_FOR_BIG_BID, percent_for_big_bid};
pub(super) use cards::distinct_cards;
pub(crate) use contract::{Declaration, note_trumps};

/// What to ask of each world, or else the only move that it considers.
fn question(known: &Knowledge<'_>) -> Result<Box<dyn Question>, Action> {
    match known.table.phase() {
        Phase::Auction => auction::question(known),
        Phase::Play => cards::question(known),
        _ => contract::question(known),
    }
}

/// Whether it has more than one move to weigh.
pub(super) fn has_question(known: &Knowledge<'_>) -> bool {
    question(known).is_ok()
}

pub(super) fn plan(known: &Knowledge<'_>, settings: Settings, key: Seed) -> Plan {
    match question(known) {
        Ok(question) => Plan::new(known, Some(question), greedy::decide(known), settings, key),
        Err(only) => Plan::new(known, None, only, settings, key),
    }
}

/// Points are summed in these parts, so that quarters and a share among up to five are exact.
const PARTS: i64 = 60;

/// Takes the most points, then the most tricks, then the first. `sums` holds the points and the
/// tricks of each action in turn.
fn best_of(
    actions: impl Iterator<Item = Action>,
    sums: &[i64],
    worlds: u32,
) -> (Action, Vec<Candidate>) {
    let judged: Vec<(Action, [i64; 2])> = actions.zip(sums.as_chunks().0.iter().copied()).collect();
    let (best, _) =
        *judged.iter().rev().max_by_key(|(_, sums)| sums).expect("there are candidates");
    let mean = |sum: i64| sum * 1000 / i64::from(worlds);
    let candidate = |&(action, [points, tricks]): &(Action, [i64; 2])| Candidate {
        action,
        millipoints: mean(points) / PARTS,
        millitricks: Some(mean(tricks)),
        trump: None,
    };
    (best, judged.iter().map(candidate).collect())
}
