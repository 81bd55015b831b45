//! A first pass over a log: its rounds, and which of its entries the report has room for.
#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::VecDeque;

use crate::engine::{Action, Game};
use crate::log::kinds::Effect;
use crate::log::{Change, GameLog, Step, Verdict};

/// Each kind has its own room, so that a flood of one cannot push out another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A move, a deal, or what is written on a score sheet.
    Play,
    /// A ruling, a change of player, an abandonment or a look at the cards.
    Notice,
    /// Clocks and tokens.
    Upkeep,
}

/// A longer game keeps the last of each kind, where any fault and the final word are.
const ROOM: [usize; 3] = [20_000, 1_000, 1_000];

impl Kind {
    pub(super) fn of(step: &Step) -> Kind {
        match step.entry.change.effect() {
            Effect::Move(_)
            | Effect::TimeOut(_)
            | Effect::Deal(_)
            | Effect::Paper(_)
            | Effect::Mark(_) => Kind::Play,
            Effect::Seat(..) | Effect::Rule(_) | Effect::End(_) | Effect::Shown => Kind::Notice,
            Effect::SetClock(_)
            | Effect::Resume
            | Effect::Revoke(_)
            | Effect::Chance(_)
            | Effect::Key(..) => Kind::Upkeep,
        }
    }
}

pub(super) struct Outline {
    /// The last state of each round, from round 0.
    pub(super) rounds: Vec<Game>,
    /// For each kind: how many entries are left out, and the revision of the last of them.
    omitted: [(u64, u64); 3],
    /// The first round with a move that is shown.
    pub(super) first_shown_round: usize,
}

impl Outline {
    pub(super) fn of(log: &GameLog) -> Outline {
        let mut outline =
            Outline { rounds: Vec::new(), omitted: [(0, 0); 3], first_shown_round: 0 };
        let mut kept: [VecDeque<(u64, usize)>; 3] = Default::default();
        for step in log.steps() {
            let kind = Kind::of(&step) as usize;
            kept[kind].push_back((step.revision, round_of(&step.before)));
            if kept[kind].len() > ROOM[kind]
                && let Some((revision, _)) = kept[kind].pop_front()
            {
                outline.omitted[kind] = (outline.omitted[kind].0 + 1, revision);
            }
            if ends_round(&step) {
                outline.rounds.push(step.before);
            }
        }
        outline.rounds.push(log.game().clone());
        outline.first_shown_round = kept[Kind::Play as usize].front().map_or(0, |first| first.1);
        outline
    }

    pub(super) fn shows(&self, step: &Step) -> bool {
        step.revision > self.omitted[Kind::of(step) as usize].1
    }

    pub(super) fn omitted_moves(&self) -> u64 {
        self.omitted[Kind::Play as usize].0
    }

    pub(super) fn omitted_notices(&self) -> u64 {
        self.omitted[Kind::Notice as usize].0
    }
}

/// From 0.
pub(super) fn round_of(game: &Game) -> usize {
    game.table().round().into()
}

/// Whether the round's cards are gone after it: the next round has come, or the table has gone over to paper.
pub(super) fn ends_round(step: &Step) -> bool {
    let is_to_paper =
        matches!(&step.entry.change, Change::Ruling(ruling) if ruling.verdict == Verdict::Paper);
    let has_begun = || step.before.table().bids().is_some_and(|mut bids| bids.next().is_some());
    (step.entry.action().is_some() && round_of(&step.after) != round_of(&step.before))
        || (is_to_paper && has_begun())
}

/// If the step is a card: its round, and its place among that round's cards.
pub(super) fn card_place(step: &Step) -> Option<(usize, usize)> {
    let is_card = matches!(step.entry.action(), Some(Action::Play { .. }));
    is_card.then(|| (round_of(&step.before), step.before.table().played().len()))
}
