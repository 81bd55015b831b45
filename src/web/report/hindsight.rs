//! The review of each round, within a game's allowance of work.

use std::collections::HashMap;

use serde::Serialize;

use super::outline::{Outline, card_place, round_of};
use super::texts::{TextId, Texts};
use crate::bots::master::yardstick::Move;
use crate::engine::Action;
use crate::log::Step;
use crate::review::deals::Decision;
use crate::review::{Fate, NODES_PER_ROUND, Round, SOLVER_BYTES, Turn, Values, tricks_lost};
use crate::solver::{Solver, Stopped};
use crate::text::signs;

/// The contracts and the single cards each get this much, so that the second cannot starve the first.
const NODES_PER_GAME: u64 = 60_000_000;

/// Empty in a report for one seat.
#[derive(Default)]
pub(super) struct Hindsight {
    fates: HashMap<usize, Fate>,
    /// By round, and then by the card's place in it.
    values: HashMap<usize, Vec<Option<Result<Values, Stopped>>>>,
}

#[derive(Default, Serialize)]
pub(super) struct CardReview {
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<usize>,
    /// The cards that take each number of tricks.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<(usize, String)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<TurnOfFate>,
}

#[derive(Serialize)]
struct TurnOfFate {
    loses: bool,
    decides: bool,
    text: TextId,
}

impl Hindsight {
    pub(super) fn of(outline: &Outline) -> Hindsight {
        // One solver serves the whole game, so memory does not grow with its rounds or with the cores.
        let (mut found, mut solver) = (Hindsight::default(), Solver::with_memory(SOLVER_BYTES));
        let (mut for_fates, mut for_values) = (NODES_PER_GAME, NODES_PER_GAME);
        // The last rounds come first, since they decide the game.
        for (number, game) in outline.rounds.iter().enumerate().rev() {
            let Some(round) = Round::of(game) else { continue };
            solver.clear();
            let fate = spend(&mut for_fates, &mut solver, |it, nodes| round.fate(it, nodes));
            found.fates.insert(number, fate);
            if number >= outline.first_shown_round {
                let values =
                    spend(&mut for_values, &mut solver, |it, nodes| round.values(it, nodes));
                found.values.insert(number, values);
            }
        }
        found
    }

    pub(super) fn fate(&self, round: usize) -> Option<&Fate> {
        self.fates.get(&round)
    }

    /// The round's fate, and the turn that this step is in it.
    pub(super) fn turn(&self, step: &Step) -> Option<(&Fate, &Turn)> {
        let (round, place) = card_place(step)?;
        let fate = self.fate(round)?;
        Some((fate, fate.turns.iter().find(|turn| turn.place == place)?))
    }

    /// Whether the step is the card that decided its contract.
    pub(super) fn decides(&self, step: &Step) -> bool {
        self.turn(step).is_some_and(|(fate, turn)| fate.decider() == Some(turn))
    }

    fn values(&self, step: &Step) -> Option<&Result<Values, Stopped>> {
        let (round, place) = card_place(step)?;
        self.values.get(&round)?.get(place)?.as_ref()
    }

    /// The tricks that the step's card cost its side, if it was solved.
    pub(super) fn cost(&self, step: &Step) -> Option<usize> {
        let Action::Play { card, .. } = step.entry.action()? else { return None };
        tricks_lost(self.values(step)?.as_ref().ok()?, card)
    }

    /// [`Hindsight::cost`] of a decision.
    pub(super) fn cost_of(&self, Decision { before, made, .. }: &Decision) -> Option<usize> {
        let Move::Play(card) = *made else { return None };
        let values = self.values.get(&round_of(before))?.get(before.table().played().len())?;
        tricks_lost(values.as_ref()?.as_ref().ok()?, card)
    }

    /// For a card that had an alternative.
    pub(super) fn of_card(&self, step: &Step, texts: &mut Texts) -> Option<CardReview> {
        let mut told = CardReview::default();
        if let Ok(values) = self.values(step)? {
            let best = values.iter().map(|&(_, tricks)| tricks).max()?;
            let rows = (0..=best).rev().filter_map(|tricks| {
                let cards = values.iter().filter(|value| value.1 == tricks).map(|value| value.0);
                Some((tricks, signs::cards(cards.collect()))).filter(|row| !row.1.is_empty())
            });
            (told.cost, told.rows) = (self.cost(step), Some(rows.collect()));
        }
        if let Some((fate, turn)) = self.turn(step) {
            let text = texts.add(|lang| fate.describe_turn(turn, lang) + ".");
            told.turn = Some(TurnOfFate { loses: turn.loses, decides: self.decides(step), text });
        }
        Some(told)
    }
}

/// Runs one round's work, and takes its nodes from what the game has `left`.
fn spend<T>(left: &mut u64, solver: &mut Solver, work: impl FnOnce(&mut Solver, u64) -> T) -> T {
    let before = solver.nodes();
    let done = work(solver, NODES_PER_ROUND.min(*left));
    *left = left.saturating_sub(solver.nodes() - before);
    done
}
