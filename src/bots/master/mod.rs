//! `master` in both versions, and the three levels. Frozen, with their weights: recorded games depend on them.
//!
//! Small networks propose a few moves. Each is played out to the end of the round by those networks,
//! where every seat sees only its own cards, in worlds that fit how the others have bid and played.

pub(crate) mod beliefs;
pub(crate) mod beliefs_2;
pub(crate) mod bidding;
pub(crate) mod card_play;
pub(crate) mod card_play_2;
mod hindsight;
mod manner;
pub(crate) mod network;
mod reader;
pub(crate) mod round;
mod shape;
mod shortlist;
pub(crate) mod traces;
pub(crate) mod trails;
pub(crate) mod vectors;
pub(crate) mod weights;
mod which_bid;
mod which_card;
mod which_declaration;
pub(crate) mod worth;
pub(crate) mod yardstick;

use std::fmt;

use self::bidding::Style;
use self::manner::{Memory, Version};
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
    minds_score: bool,
    /// Whether it may throw its own side's contract, to keep its ally from winning the game.
    spoils: bool,
    version: Version,
    bids_as: Style,
    memory: Memory,
}

impl Master {
    pub(super) const FIRST: Master = Master {
        work: Settings::fixed(256, 0),
        reads_others: true,
        minds_score: true,
        spoils: true,
        version: Version::First,
        bids_as: Style::Shrewd,
        memory: Memory::All,
    };
    pub(super) const SECOND: Master =
        Master { work: Settings::fixed(512, 0), version: Version::Second, ..Master::FIRST };
    pub(super) const EXPERT: Master = Master { spoils: false, ..Master::SECOND };
    pub(super) const REGULAR: Master = Master {
        work: Settings::fixed(0, 0),
        bids_as: Style::Direct,
        memory: Memory::Honours,
        ..Master::EXPERT
    };
    pub(super) const BEGINNER: Master =
        Master { bids_as: Style::Careful, memory: Memory::Aces, ..Master::REGULAR };

    /// Takes one `key=value`.
    pub(super) fn set(&mut self, setting: &str) -> Result<(), String> {
        match setting {
            "without=beliefs" => self.reads_others = false,
            "without=score" => self.minds_score = false,
            "without=spoiling" if self.version != Version::First => self.spoils = false,
            "worlds=0" => self.work.worlds = 0,
            _ if setting.starts_with("worlds=") || setting.starts_with("ms=") => {
                self.work.set(setting)?
            }
            _ => {
                return Err(format!(
                    "{setting:?} is none of worlds=, ms=, without=beliefs, without=score and, from version 2, without=spoiling"
                ));
            }
        }
        Ok(())
    }

    /// About what each trick of one world takes, with all the moves that are tried in it.
    pub(super) fn nanos_for_a_trick(&self) -> u64 {
        if self.version == Version::First { 3000 } else { 8000 }
    }

    fn inquire(&self, known: &Knowledge<'_>) -> Inquiry {
        match known.table.phase() {
            Phase::Auction => which_bid::inquire(known, self),
            Phase::Play => which_card::inquire(known, self),
            _ => which_declaration::inquire(known, self),
        }
    }

    /// Whether this decision minds the chance of winning the game. One who never spoils a contract
    /// plays his own for its points, or he would find the cards that lose it.
    pub(super) fn plays_for_game(&self, known: &Knowledge<'_>) -> bool {
        self.minds_score && (self.spoils || !known.attacks())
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
        let parts = [
            (self.reads_others, "beliefs"),
            (self.minds_score, "score"),
            (self.spoils, "spoiling"),
        ];
        parts
            .iter()
            .filter(|(is_on, _)| !is_on)
            .try_for_each(|(_, part)| write!(f, ",without={part}"))?;
        self.work.millis.iter().try_for_each(|millis| write!(f, ",ms={millis}"))
    }
}

#[cfg(test)]
mod tests;
