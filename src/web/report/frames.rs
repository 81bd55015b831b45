//! A game as frames: what the page draws for each entry.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::findings;
use super::hindsight::{CardReview, Hindsight};
use super::outline::{Kind, Outline, ends_round, round_of};
use super::reasons::Told;
use super::rule::rule;
use super::summary::{self, Marks};
use super::table::{self, Changes};
use super::texts::{JsonList, LANGUAGES, TextId, Texts};
use crate::engine::{Action, Game, Legal};
use crate::lang::say;
use crate::log::{GameLog, Step};
use crate::rules::Seat;
use crate::text::{Narrator, Pace, Sight, Topic, signs};
use crate::verify::Finding;

#[derive(Default)]
pub(super) struct Story {
    pub(super) frames: JsonList,
    /// A line for each round.
    pub(super) rounds: JsonList,
    /// Rulings, changes of player and abandonment.
    pub(super) notices: JsonList,
    /// The seats' names, each time that they differ from the time before.
    pub(super) lineups: JsonList,
}

/// What is said of single moves.
pub(super) struct Remarks {
    /// By revision.
    pub(super) reasons: HashMap<u64, Told>,
    /// By step.
    pub(super) coach: HashMap<u64, Vec<TextId>>,
}

#[derive(Default, Serialize)]
struct Frame {
    entry: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<u64>,
    text: Vec<TextId>,
    view: Map<String, Value>,
    secrets: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lineup: Option<usize>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    choice: Option<Choice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hindsight: Option<CardReview>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Told>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coach: Option<Vec<TextId>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<findings::Told>,
}

/// All but the seat is only for a reader who sees its hand.
#[derive(Default, Serialize)]
struct Choice {
    seat: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<TextId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    made: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cards: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bids: Option<String>,
}

#[derive(Serialize)]
struct Notice<'a> {
    entry: u64,
    round: usize,
    text: &'a [TextId],
}

struct Teller<'a> {
    story: Story,
    /// They tell only what all seats saw.
    narrators: [Narrator; 2],
    sight: Sight,
    outline: &'a Outline,
    hindsight: &'a Hindsight,
    remarks: Remarks,
    texts: &'a mut Texts,
    view: Changes,
    secrets: Changes,
    lineup: Vec<TextId>,
    /// Of the round that is being told.
    marks: Marks,
}

impl Story {
    pub(super) fn tell(
        log: &GameLog,
        fault: Option<&Finding>,
        outline: &Outline,
        hindsight: &Hindsight,
        remarks: Remarks,
        sight: Sight,
        texts: &mut Texts,
    ) -> Story {
        let narrators = LANGUAGES
            .map(|lang| Narrator::calling(crate::log::Player::shown, log, Sight::Nobody, lang));
        let (story, view, secrets, lineup, marks) = Default::default();
        #[rustfmt::skip]
        let mut teller = Teller { story, narrators, sight, outline, hindsight, remarks, texts, view, secrets, lineup, marks };
        if outline.omitted_moves() == 0 {
            let text = teller.texts.add(|lang| say!(lang, "The game begins.", "Kampen begynner."));
            teller.push(&log.first_state(), Frame { text: vec![text], ..Frame::default() });
        }
        log.steps().for_each(|step| teller.step(&step));
        if let Some(fault) = fault {
            teller.fault(log, fault);
        }
        if log.game().table().bids().is_some_and(|mut bids| bids.next().is_some()) {
            teller.end_round(log.game(), false);
        }
        if let Some(sheet) = log.sheet() {
            for (line, round) in
                sheet.lines().iter().zip(sheet.first_round()..).filter(|(line, _)| line.counts)
            {
                teller.story.rounds.push(&summary::sheet_round(
                    line,
                    round,
                    &teller.narrators,
                    teller.texts,
                ));
            }
        }
        teller.story
    }
}

impl Teller<'_> {
    fn step(&mut self, step: &Step) {
        let told = self.narrators.each_mut().map(|narrator| narrator.tell(step, Pace::ByCard));
        self.mark(step);
        let passer = step.entry.action().and_then(|it| it.seat()).filter(|_| ends_round(step));
        let is_shown = self.outline.shows(step);
        let sentences = |texts: &mut Texts, of_new_deal: bool| {
            let is_new =
                |topic| passer.is_some() && matches!(topic, Topic::NewRound | Topic::Dealt);
            texts.add_all(told.each_ref().map(|told| {
                let wanted = told.iter().filter(|(topic, _)| is_new(*topic) == of_new_deal);
                wanted.map(|(_, sentence)| format!("{sentence}.")).collect()
            }))
        };
        // The last pass belongs to the deal that was passed out, and the next deal gets its own frame.
        if let Some(passer) = passer.filter(|_| is_shown) {
            let frame = Frame { text: sentences(self.texts, false), ..self.frame(step) };
            self.push_view(table::all_passed(&step.before, passer), &step.before, frame);
        }
        if ends_round(step) {
            self.end_round(&step.before, passer.is_some());
        }
        if is_shown {
            let (entry, text) = (step.revision, sentences(self.texts, passer.is_some()));
            if Kind::of(step) == Kind::Notice {
                let round = round_of(&step.before) + 1;
                self.story.notices.push(&Notice { entry, round, text: &text });
            }
            let frame = if passer.is_some() { Frame::default() } else { self.frame(step) };
            self.push(&step.after, Frame { entry, text, ..frame });
        }
    }

    /// Notes who did what the round's line will tell of, by the name that the seat had then.
    fn mark(&mut self, step: &Step) {
        let (before, after) = (step.before.table(), step.after.table());
        let name = |seat| self.narrators.each_ref().map(|narrator| narrator.name(seat).to_owned());
        if before.contract().is_none() {
            self.marks.declarer = after.contract().map(|contract| name(contract.declarer));
        }
        if before.partner().is_none() {
            self.marks.partner = after.partner().map(name);
        }
        if self.hindsight.decides(step) {
            let shown_step = Some(step.step).filter(|_| self.outline.shows(step));
            self.marks.decider = before.turn().map(|seat| (name(seat), shown_step));
        }
    }

    fn end_round(&mut self, game: &Game, all_passed: bool) {
        let (marks, fate) = (std::mem::take(&mut self.marks), self.hindsight.fate(round_of(game)));
        self.story.rounds.push(&summary::round(game.table(), all_passed, &marks, fate, self.texts));
    }

    /// All but the text and the table.
    fn frame(&mut self, step: &Step) -> Frame {
        let action = step.entry.action();
        Frame {
            entry: step.revision,
            step: action.map(|_| step.step),
            choice: action.and_then(|action| self.choice(&step.before, Some(action))),
            hindsight: self.hindsight.of_card(step, self.texts),
            reasons: self.remarks.reasons.remove(&step.revision),
            coach: action.and_then(|_| self.remarks.coach.remove(&step.step)),
            ..Frame::default()
        }
    }

    fn fault(&mut self, log: &GameLog, fault: &Finding) {
        let (game, offender) = (log.game(), findings::offender(log, fault));
        let text = self.texts.add(|lang| findings::headline(log, fault, lang));
        let is_in_turn = offender.is_some() && offender == game.table().turn();
        let frame = Frame {
            entry: log.revision() + 1,
            step: fault.step,
            text: vec![text],
            choice: is_in_turn.then(|| self.choice(game, None)).flatten(),
            fault: Some(findings::told(log, fault, self.sight, self.texts)),
            ..Frame::default()
        };
        self.push(game, frame);
    }

    /// What the seat to act could do in `game`, and what it did.
    fn choice(&mut self, game: &Game, action: Option<Action>) -> Option<Choice> {
        let (seat, legal) = (game.table().turn()?, game.legal());
        let mut choice = Choice { seat, ..Choice::default() };
        if !self.sight.sees(seat) {
            return Some(choice);
        }
        choice.rule = Some(self.texts.add(|lang| rule(game, &legal, lang) + "."));
        choice.made = action.map(signs::action);
        match legal {
            Legal::Play { cards, .. } | Legal::Discard { hand: cards, .. } => {
                choice.cards = Some(signs::cards(cards));
            }
            Legal::Bid { bids, .. } => {
                choice.bids = Some(Vec::from_iter(bids.iter().map(ToString::to_string)).join(" "));
            }
            _ => {}
        }
        Some(choice)
    }

    fn push(&mut self, game: &Game, frame: Frame) {
        self.push_view(table::public(game), game, frame);
    }

    fn push_view(&mut self, view: Map<String, Value>, game: &Game, mut frame: Frame) {
        let names = |narrator: &Narrator| {
            game.table().rules().seats().map(|seat| narrator.name(seat).to_owned()).collect()
        };
        let lineup = self.texts.add_all(self.narrators.each_ref().map(names));
        if lineup != self.lineup {
            frame.lineup = Some(self.story.lineups.count());
            self.story.lineups.push(&lineup);
            self.lineup = lineup;
        }
        frame.view = self.view.take(view);
        frame.secrets = self.secrets.take(table::secrets(game, self.sight));
        self.story.frames.push(&frame);
    }
}
