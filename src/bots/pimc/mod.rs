//! `pimc`, version 1: perfect-information Monte Carlo. Frozen: recorded games depend on it.
//!
//! It samples worlds that agree with its view, judges every candidate on the same worlds, and takes
//! the one with the best mean of its own points.

mod auction;
mod cards;
mod contract;

use super::bot::Plan;
use super::knowledge::Knowledge;
use super::sampler::Sampler;
use super::settings::Settings;
use super::study::{Question, Study, Subject};
use super::{Candidate, Decision, greedy};
use crate::deal::Seed;
use crate::engine::{Action, Phase};
use crate::log::Receipt;

pub(super) use contract::Declaration;

pub(super) fn plan(known: &Knowledge<'_>, settings: Settings, key: Seed) -> Plan {
    let question = match known.table.phase() {
        Phase::Auction => auction::question(known),
        Phase::Play => cards::question(known),
        _ => contract::question(known),
    };
    study(known, question, settings, key)
}

/// A study of the question, or the only sensible move if that is what there is.
pub(super) fn study(
    known: &Knowledge<'_>,
    question: Result<Box<dyn Question>, Action>,
    settings: Settings,
    key: Seed,
) -> Plan {
    match question {
        Ok(question) => Plan::Study(Study::new(Subject {
            question,
            sampler: Sampler::new(known),
            key,
            settings,
            fallback: greedy::decide(known),
        })),
        Err(action) => Plan::Ready(Decision { receipt: Some(Receipt::default()), ..action.into() }),
    }
}

/// Points are summed in these parts, so that quarters and a share among up to five are exact.
pub(super) const PARTS: i64 = 60;

/// Takes the most points, then the most tricks, then the first. `sums` holds the points and the
/// tricks of each action in turn.
pub(super) fn best_of(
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
    };
    (best, judged.iter().map(candidate).collect())
}
