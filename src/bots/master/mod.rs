//! `master`, version 1. Frozen, with its weights: recorded games depend on it.
//!
//! Small networks propose a few moves. Each is played out to the end of the round by those networks,
//! where every seat sees only its own cards, in worlds that fit how the others have bid and played.

pub(crate) mod beliefs;
pub(crate) mod bidding;
pub(crate) mod card_play;
pub(crate) mod network;
pub(crate) mod round;
mod shortlist;
pub(crate) mod weights;
mod which_bid;
mod which_card;
mod which_declaration;
pub(crate) mod worth;

use std::fmt;

use super::bot::Plan;
use super::knowledge::Knowledge;
use super::settings::Settings;
use super::study::Question;
use crate::deal::Seed;
use crate::engine::{Action, Phase};

pub(super) use which_card::distinct_cards;

/// The move that the networks favour, and the question to put to each world if there is a choice.
type Inquiry = (Action, Option<Box<dyn Question>>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Master {
    pub(super) work: Settings,
    /// Whether worlds follow from how the others bid and played.
    reads_others: bool,
    /// Whether it plays to win the game, and not for this round's points alone.
    pub(super) minds_score: bool,
}

impl Master {
    pub(super) const DEFAULT: Master =
        Master { work: Settings::fixed(256, 0), reads_others: true, minds_score: true };

    /// Takes one `key=value`.
    pub(super) fn set(&mut self, setting: &str) -> Result<(), String> {
        match setting {
            "without=beliefs" => self.reads_others = false,
            "without=score" => self.minds_score = false,
            "worlds=0" => self.work.worlds = 0,
            _ if setting.starts_with("worlds=") || setting.starts_with("ms=") => {
                self.work.set(setting)?
            }
            _ => {
                return Err(format!(
                    "{setting:?} is none of worlds=, ms=, without=beliefs and without=score"
                ));
            }
        }
        Ok(())
    }

    fn inquire(&self, known: &Knowledge<'_>) -> Inquiry {
        match known.table.phase() {
            Phase::Auction => which_bid::inquire(known, self),
            Phase::Play => which_card::inquire(known, self),
            _ => which_declaration::inquire(known, self),
        }
    }

    /// Whether it has more than one move to weigh.
    pub(super) fn has_question(&self, known: &Knowledge<'_>) -> bool {
        self.inquire(known).1.is_some()
    }

    pub(super) fn plan(&self, known: &Knowledge<'_>, key: Seed) -> Plan {
        let (favourite, question) = self.inquire(known);
        Plan::new(known, question.filter(|_| self.work.worlds > 0), favourite, self.work, key)
    }
}

/// As a header pins it.
impl fmt::Display for Master {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "worlds={}", self.work.worlds)?;
        let parts = [(self.reads_others, "beliefs"), (self.minds_score, "score")];
        parts
            .iter()
            .filter(|(is_on, _)| !is_on)
            .try_for_each(|(_, part)| write!(f, ",without={part}"))?;
        self.work.millis.iter().try_for_each(|millis| write!(f, ",ms={millis}"))
    }
}

#[cfg(test)]
mod tests;
