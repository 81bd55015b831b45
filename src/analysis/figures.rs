//! The costly part: all that is worked out about one deal. It depends on the cards and the moves alone.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use crate::bots::master::yardstick::Move;
use crate::bots::sampler::World;
use crate::cards::{Card, CardSet};
use crate::engine::{Action, Game};
use crate::log::Hash;
use crate::review::deals::{Decision, decisions};
use crate::review::weighing::{Care, Weight};
use crate::review::{NODES_PER_ROUND, Round, SOLVER_BYTES, tricks_lost};
use crate::rules::Seat;
use crate::solver::{Position, Solver};

/// It is raised with any change to a figure, so that none is remembered from before.
const METHOD: u8 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Figures {
    /// One for each action.
    pub(super) moves: Vec<Judged>,
    /// Whether the contract could be made from the first card.
    pub(super) makeable: Option<bool>,
    /// The action that decided the contract, and the cards that would have kept its outcome.
    pub(super) decider: Option<(usize, CardSet)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Judged {
    /// The yardstick's move, if it has another, and what hers is worth beside it.
    pub(super) rival: Option<(String, Weight)>,
    pub(super) tricks_lost: Option<u8>,
    pub(super) sight: Option<Sight>,
}

/// How her card did against the yardstick's, with all hands known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sight {
    /// In the real deal: 0 worse, 1 as well, 2 better.
    pub(super) real: u8,
    /// How many of the deals that she might have been in gave each of those.
    pub(super) imagined: [u8; 3],
}

/// The same for any copy of a deal, whatever its game is called.
pub(super) fn key(start: &Game, actions: &[Action]) -> Hash {
    let (table, hands) = (start.table(), start.hands());
    let all = (METHOD, table.rules(), table.turn(), &hands[..], actions);
    Hash::of(&serde_json::to_vec(&all).expect("it has string keys"))
}

/// The solver's time grows about fourfold with each two tricks, and only three seats have more than 13.
fn deals_to_solve(tricks_left: usize) -> usize {
    match tricks_left {
        14.. => 0,
        12..=13 => 3,
        10..=11 => 5,
        8..=9 => 8,
        _ => 16,
    }
}

impl Figures {
    pub(super) fn of(start: &Game, actions: &[Action]) -> Figures {
        thread_local!(static SOLVER: RefCell<Solver> = RefCell::new(Solver::with_memory(SOLVER_BYTES)));
        let (decisions, end) = decisions(start, actions);
        let mut figures =
            Figures { moves: vec![Judged::default(); actions.len()], ..Figures::default() };
        SOLVER.with_borrow_mut(|solver| {
            if let Some(round) = Round::of(&end) {
                figures.look_back(&round, actions, solver);
            }
            solver.set_node_cap(None);
            for decision in decisions {
                let Some(rival) = decision.rival() else { continue };
                let (deals, judged) =
                    (decision.likely_deals(Care::Season), &mut figures.moves[decision.place]);
                judged.rival = Some((rival.signs(), decision.weigh(rival, &deals)));
                if let (Move::Play(own), Move::Play(other)) = (decision.made, rival) {
                    judged.sight = Sight::of(&decision, [own, other], &deals, solver);
                }
            }
        });
        figures
    }

    fn look_back(&mut self, round: &Round, actions: &[Action], solver: &mut Solver) {
        // Where the work runs out must not depend on what this thread did before.
        solver.clear();
        let values = round.values(solver, NODES_PER_ROUND);
        let first_card = actions.len() - values.len();
        for (place, values) in (first_card..).zip(values) {
            self.moves[place].tricks_lost = match (values, actions[place]) {
                (Some(Ok(values)), Action::Play { card, .. }) => {
                    tricks_lost(&values, card).map(|it| it as u8)
                }
                (Some(_), _) => None,
                (None, _) => Some(0),
            };
        }
        let fate = round.fate(solver, NODES_PER_ROUND);
        (self.makeable, self.decider) =
            (fate.makeable, fate.decider().map(|turn| (first_card + turn.place, turn.better)));
    }
}

impl Sight {
    fn of(
        decision: &Decision,
        cards: [Card; 2],
        deals: &[World],
        solver: &mut Solver,
    ) -> Option<Sight> {
        let (real, table) = (Position::of(&decision.before)?, decision.before.table());
        let (declarer, count) = (table.contract()?.declarer, deals_to_solve(real.tricks_left()));
        let mut outcome = |position: &Position| {
            // Endings recur from deal to deal, and longer proofs only fill the memory.
            if position.tricks_left() > 7 {
                solver.clear();
            }
            solver.compare(position, cards).ok().map(|order| (order as i8 + 1) as u8)
        };
        let mut sight =
            Sight { real: outcome(Some(&real).filter(|_| count > 0)?)?, imagined: [0; 3] };
        for world in &deals[..count] {
            let holds_call = |seat: &Seat| {
                table.called().is_some_and(|card| world.hands[seat.index()].contains(card))
            };
            let partner = table
                .partner()
                .or(table.rules().seats().find(holds_call))
                .filter(|_| !table.is_alone());
            let team = declarer.bit() | partner.map_or(0, Seat::bit);
            sight.imagined
                [usize::from(outcome(&Position { hands: world.hands, team, ..real.clone() })?)] +=
                1;
        }
        Some(sight)
    }
}

/// What a deal's moves were worth to each seat, in thousandths of a point more than the yardstick's would have been.
#[cfg(feature = "training")]
pub(crate) fn without_luck(start: &Game, actions: &[Action]) -> [i32; crate::rules::MAX_SEATS] {
    let weigh = |it: &Decision| Some(it.weigh(it.rival()?, &it.likely_deals(Care::Season)).gains);
    let (decisions, _) = decisions(start, actions);
    decisions.iter().filter_map(weigh).fold(Default::default(), |sums, gains| {
        std::array::from_fn(|seat| sums[seat] + gains[seat])
    })
}
