//! What each card was worth with all hands known, and best play by everyone afterwards.

use std::collections::HashMap;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::engine::Action;
use crate::log::Step;
use crate::solver::{Position, Solver};

// The work is counted in nodes, so that the page is the same on any machine.
const NODES_PER_POSITION: u64 = 1_500_000;
const NODES_PER_ROUND: u64 = 4_000_000;
const NODES_PER_GAME: u64 = 60_000_000;
/// The game's budget is looked at between batches of this many rounds.
const BATCH: usize = 16;
const SOLVER_BYTES: usize = 64 << 20;

/// The verdict on each card that was solved, by revision. A forced card needs no solving.
pub(super) fn solve(steps: &[Step]) -> HashMap<u64, Value> {
    let rounds: Vec<_> =
        steps.chunk_by(|a, b| a.before.table().round() == b.before.table().round()).collect();
    let (mut verdicts, mut nodes) = (HashMap::new(), 0);
    for batch in rounds.chunks(BATCH) {
        if nodes >= NODES_PER_GAME {
            break;
        }
        let solved: Vec<_> = batch.par_iter().map(|round| solve_round(round)).collect();
        for (found, spent) in solved {
            verdicts.extend(found);
            nodes += spent;
        }
    }
    verdicts
}

/// Whether the step is a card for which there was another choice.
pub(super) fn is_choice(step: &Step) -> bool {
    matches!(step.entry.action(),
        Some(Action::Play { seat, .. }) if step.before.view(seat).legal_cards().len() > 1)
}

/// Goes from the last card to the first: endings are cheap, and their proofs serve what came before.
fn solve_round(steps: &[Step]) -> (Vec<(u64, Value)>, u64) {
    let (mut solver, mut verdicts) = (Solver::with_memory(SOLVER_BYTES), Vec::new());
    for step in steps.iter().rev().filter(|step| is_choice(step)) {
        let left = NODES_PER_ROUND.saturating_sub(solver.nodes());
        if left == 0 {
            break;
        }
        solver.set_node_cap(Some(left.min(NODES_PER_POSITION)));
        verdicts.extend(judge(&mut solver, step).map(|verdict| (step.revision, verdict)));
    }
    (verdicts, solver.nodes())
}

/// The round's tricks for the player's own side after each legal card, and what the played one cost.
fn judge(solver: &mut Solver, step: &Step) -> Option<Value> {
    let Action::Play { seat, card: played } = step.entry.action()? else { return None };
    let (position, table) = (Position::of(&step.before)?, step.before.table());
    let team_has: usize = (table.rules().seats())
        .filter(|&seat| position.is_team(seat))
        .map(|seat| usize::from(table.tricks_won()[seat.index()]))
        .sum();
    let mut values = solver.cards(&position).ok()?;
    for (_, tricks) in &mut values {
        let team = team_has + *tricks;
        *tricks = if position.is_team(seat) { team } else { table.rules().tricks() - team };
    }
    let best = values.iter().map(|&(_, tricks)| tricks).max()?;
    let &(_, got) = values.iter().find(|&&(card, _)| card == played)?;
    let rows: Vec<_> = (0..=best)
        .rev()
        .filter_map(|tricks| {
            let cards = values.iter().filter(|value| value.1 == tricks).map(|value| value.0);
            let cards = super::words::cards(cards.collect());
            (!cards.is_empty()).then(|| json!({ "tricks": tricks, "cards": cards }))
        })
        .collect();
    Some(json!({ "cost": best - got, "rows": rows }))
}
