//! What an audit keeps of the games that an evening's log may speak of. They can come in any order.

use std::collections::{BTreeMap, HashMap};

use super::Finding;
use super::fair_deals::{header_fault, replaced_player};
use super::valid::Valid;
use crate::lang::Lang;
use crate::log::outcome::Outcome;
use crate::log::{Change, GameLog, Header, Status};
use crate::paper::HouseRules;
use crate::tournament::evening::Pin;

pub(super) struct Played {
    pub(super) header: Header,
    /// At each revision at which it was over, and last as it is now.
    outcomes: Vec<Outcome>,
    /// What is wrong with it, if it turns out to be of an evening.
    fault: Option<Finding>,
    paper: Option<HouseRules>,
}

impl Played {
    fn of(log: &GameLog, lang: Lang) -> Played {
        let fault = replaced_player(Valid::Folded(log), lang);
        Played {
            header: log.header().clone(),
            outcomes: log.outcomes(),
            fault,
            paper: paper_from_the_start(log),
        }
    }

    pub(super) fn now(&self) -> Outcome {
        *self.outcomes.last().expect("there is always the last")
    }

    /// Without the secret, `promised` has made-up cards, and they are not compared.
    pub(super) fn fault(&self, promised: &GameLog, has_secret: bool) -> Option<Finding> {
        if self.paper != paper_from_the_start(promised) {
            return Some(Finding::new(
                "other-rules",
                "the game does not begin on paper, or off it, as the commitment says",
            ));
        }
        let mut promised = promised.header().clone();
        if !has_secret {
            (promised.setup.deals, promised.key) = (self.header.setup.deals, self.header.key);
        }
        header_fault(&self.header, &promised).or_else(|| self.fault.clone())
    }

    /// The game as a roll call or a closing says that it was. `when` names that entry.
    pub(super) fn at(&self, pin: &Pin, when: &str) -> Result<Outcome, Box<Finding>> {
        let is_pinned = |outcome: &&Outcome| Pin::of(pin.game as usize, outcome) == *pin;
        Err(Box::new(match self.outcomes.iter().find(is_pinned) {
            Some(outcome) if outcome.status != Status::Running => return Ok(*outcome),
            Some(_) => Finding::new("game-rewritten", format!("the game was not over at {when}")),
            None if self.now().rulings < pin.rulings => Finding::new(
                "hidden-ruling",
                format!(
                    "the game's rulings were {} at {when}, and are {} now",
                    pin.rulings,
                    self.now().rulings
                ),
            ),
            None => Finding::new(
                "game-rewritten",
                format!("the game does not have the history that it had at {when}"),
            ),
        }))
    }
}

fn paper_from_the_start(log: &GameLog) -> Option<HouseRules> {
    if let Change::Paper(house) = log.entries().next()?.0.change { Some(house) } else { None }
}

#[derive(Default)]
pub(super) struct EveningGames {
    pub(super) played: BTreeMap<String, Played>,
    /// The games that have a finding already, with the reason of each that was erased.
    pub(super) excused: HashMap<String, Option<String>>,
}

impl EveningGames {
    /// Of two copies, the longer is kept.
    pub(super) fn add(&mut self, log: &GameLog, lang: Lang) {
        let mut new = Played::of(log, lang);
        if let Some(mut old) = self.played.remove(log.id()) {
            let (theirs, own) = (old.now(), new.now());
            let agrees = if theirs.revision <= own.revision {
                new.fault = new.fault.or(old.fault);
                log.head_at(theirs.revision) == Some(theirs.head)
            } else {
                let is_earlier = own.status == Status::Running
                    || old.outcomes.iter().any(|then| then.head == own.head);
                std::mem::swap(&mut new, &mut old);
                is_earlier && old.header == new.header
            };
            if !agrees {
                new.fault = Some(Finding::new(
                    "played-again",
                    "the game is there twice, with different histories",
                ));
            }
        }
        self.played.insert(log.id().to_owned(), new);
    }
}
