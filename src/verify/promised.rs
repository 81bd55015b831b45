//! One game of a tournament, against what was promised of it.

use super::valid::Valid;
use super::{Code, Finding};
use crate::deal::Deals;
use crate::lang::{Lang, Words, say, words};
use crate::log::kinds::Effect;
use crate::log::outcome::Outcome;
use crate::log::{Change, Clock, GameLog, Header, Status};
use crate::paper::HouseRules;
use crate::tournament::evening::Pin;

pub(super) struct Played {
    pub(super) header: Header,
    pub(super) source: String,
    /// At each revision at which it was over, and last as it is now.
    outcomes: Vec<Outcome>,
    /// What is wrong with it, if it turns out to be promised.
    fault: Option<Finding>,
    paper: Option<HouseRules>,
    /// That of its first entry.
    clock: Option<Clock>,
}

impl Played {
    /// With an earlier copy of the game, the longer of the two is kept.
    pub(super) fn of(log: &GameLog, source: &str, earlier: Option<Played>, lang: Lang) -> Played {
        let mut new = Played {
            header: log.header().clone(),
            source: source.to_owned(),
            outcomes: log.outcomes(),
            fault: replaced_player(log, lang),
            paper: paper_from_the_start(log),
            clock: log.entries().next().and_then(|(entry, _)| {
                if let Change::Clock(clock) = entry.change { Some(clock) } else { None }
            }),
        };
        let Some(mut old) = earlier else { return new };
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
            let cause = words!(
                "the game is there twice, with different histories",
                "kampen finnes to ganger, med ulik historie"
            );
            new.fault = Some(Finding::new(Code::PlayedAgain, cause));
        }
        new
    }

    pub(super) fn now(&self) -> Outcome {
        *self.outcomes.last().expect("there is always the last")
    }

    pub(super) fn fault(&self, promised: &GameLog, has_secret: bool) -> Option<Finding> {
        if self.paper != paper_from_the_start(promised) {
            let cause = words!(
                "the game does not begin on paper, or off it, as the commitment says",
                "kampen begynner ikke på papir, eller uten, slik forpliktelsen sier"
            );
            return Some(Finding::new(Code::OtherRules, cause));
        }
        if promised.clock().is_some_and(|clock| self.clock.as_ref() != Some(clock)) {
            let cause = words!(
                "the game does not begin with the commitment's clock",
                "kampen begynner ikke med klokken i forpliktelsen"
            );
            return Some(Finding::new(Code::OtherRules, cause));
        }
        let (found, mut promised) = (&self.header, promised.header().clone());
        if !has_secret {
            (promised.setup.deals, promised.key) = (found.setup.deals, found.key);
        }
        let (has_deals, has_key) =
            (found.setup.deals == promised.setup.deals, found.key == promised.key);
        let faults = [
            (!has_deals && !has_key, Code::OtherOutsideValue),
            (!has_deals, Code::ChosenSeed),
            (found.setup.players != promised.setup.players, Code::SwappedSeats),
            (found.setup.rules != promised.setup.rules, Code::OtherRules),
            (*found != promised, Code::OtherHeader),
        ];
        let first = faults.into_iter().find(|(applies, _)| *applies);
        first.map(|(_, code)| Finding::plain(code)).or_else(|| self.fault.clone())
    }

    /// The game as a roll call or a closing says that it was. `when` names that entry.
    pub(super) fn at(&self, pin: &Pin, when: &Words) -> Result<Outcome, Box<Finding>> {
        let is_pinned = |outcome: &&Outcome| Pin::of(pin.game as usize, outcome) == *pin;
        let (then, now) = (pin.rulings, self.now().rulings);
        let (code, cause) = match self.outcomes.iter().find(is_pinned) {
            Some(outcome) if outcome.status != Status::Running => return Ok(*outcome),
            Some(_) => (
                Code::GameRewritten,
                words!("the game was not over at", "kampen var ikke ferdig ved"),
            ),
            None if now < then => (
                Code::HiddenRuling,
                words!(
                    "the game's rulings are {now} now, and were {then} at",
                    "kampen har {now} avgjørelser nå, og hadde {then} ved"
                ),
            ),
            None => (
                Code::GameRewritten,
                words!(
                    "the game does not have the history that it had at",
                    "kampen har en annen historie enn ved"
                ),
            ),
        };
        let cause = Words::of(|lang| format!("{} {}", cause.get(lang), when.get(lang)));
        Err(Box::new(
            Finding::new(code, cause).in_game(&self.header.setup.id).in_source(&self.source),
        ))
    }
}

fn paper_from_the_start(log: &GameLog) -> Option<HouseRules> {
    if let Change::Paper(house) = log.entries().next()?.0.change { Some(house) } else { None }
}

/// A substitute who was declared, with who decided and why, is no finding.
fn replaced_player(log: &GameLog, lang: Lang) -> Option<Finding> {
    let mut steps = (log.revision() > log.actions()).then(|| log.steps())?;
    let step = steps.find(|step| matches!(step.entry.change, Change::Player { .. }))?;
    Some(Finding::plain(Code::PlayerReplaced).at_step(log, step.step, step.before.table(), lang))
}

/// The first bot that came into a tournament's game with a setting by which it can be steered.
pub(super) fn steerable_bot(game: Valid<'_>) -> Option<Finding> {
    game.header().commitment().filter(|_| game.has_other_entries())?;
    let bot = game.entries().find_map(|entry| {
        match entry.change.effect() {
            Effect::Seat(_, player) => player.bot.clone(),
            Effect::SetClock(clock) => Some(clock.stand_in.clone()),
            _ => None,
        }
        .filter(|bot| !bot.does_fixed_work())
    })?;
    let cause = |lang| {
        say!(
            lang,
            "the substitute {bot} has a time budget or a node cap, by which the organizer can steer its moves",
            "vikaren {bot} har en tidsgrense eller et nodetak, som arrangøren kan styre trekkene med"
        )
    };
    Some(Finding::new(Code::SteerableBot, Words::of(cause)).in_game(&game.header().setup.id))
}

pub(super) fn seed_of(header: &Header) -> Option<[u8; 32]> {
    if let Deals::Seeded(seed) = header.setup().deals { Some(seed.to_bytes()) } else { None }
}
