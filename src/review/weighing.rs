//! What one move is worth beside another, by what its maker could know.

use serde::{Deserialize, Serialize};

use super::deals::Decision;
use crate::bots::knowledge::Knowledge;
use crate::bots::master::worth::lead;
use crate::bots::master::yardstick::{self, Move};
use crate::bots::sampler::World;
use crate::deal::Seed;
use crate::engine::View;
use crate::rules::{MAX_SEATS, PerSeat, Points};

/// How many deals are imagined. It is fixed beforehand, since stopping when the figure looks settled would miss rare disasters.
#[derive(Clone, Copy)]
pub(crate) enum Care {
    /// To find the moves that are worth a closer look.
    Glance = 16,
    /// For a figure that is summed with many others.
    #[cfg(feature = "server")]
    Season = 96,
    /// For a figure that is told to a player.
    Verdict = 192,
}

/// All in thousandths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weight {
    /// What each seat gets by the move, more than by the other.
    pub(crate) gains: [i32; MAX_SEATS],
    /// What its maker loses, against the mean of the other seats.
    pub(crate) cost: i32,
    /// The standard error of that.
    pub(crate) error: i32,
    /// The same cost with the cards as they lay.
    pub(crate) real_cost: i32,
}

impl Decision {
    pub(crate) fn view(&self) -> View {
        self.before.view(self.before.table().turn().expect("a seat is to act"))
    }

    /// The yardstick's move, unless it is as good as hers for certain.
    pub(crate) fn rival(&self) -> Option<Move> {
        let view = self.view();
        let known = Knowledge::of(&view)?;
        Some(yardstick::favourite(&known))
            .filter(|&it| !yardstick::are_alike(&known, [self.made, it]))
    }

    /// The deals that she might have been in. They follow from her view alone.
    pub(crate) fn likely_deals(&self, care: Care) -> Vec<World> {
        let view = self.view();
        let known = Knowledge::of(&view).expect("it is her turn");
        let standing = known.table.highest_bid().map_or(0, |(_, bid)| bid.code());
        let moment = [known.hand.bits(), known.table.played().bits(), standing.into(), care as u64];
        let key = Seed::for_simulation(0)
            .derive_from("review", moment.map(u64::to_le_bytes).as_flattened());
        // A contract swings far more than a card does.
        let count = care as usize * if matches!(self.made, Move::Play(_)) { 1 } else { 3 };
        yardstick::likely_deals(&known, &key).take(count).collect()
    }

    /// Plays both moves out in each deal, with the yardstick in every seat.
    pub(crate) fn weigh(&self, other: Move, deals: &[World]) -> Weight {
        let view = self.view();
        let known = Knowledge::of(&view).expect("it is her turn");
        let outcomes = yardstick::outcomes(&known, [self.made, other]);
        let cost_of =
            |[own, others]: &[PerSeat<Points>; 2]| lead(others, known.seat) - lead(own, known.seat);
        let (mut gains, mut costs, mut squares, count) = ([0; MAX_SEATS], 0, 0, deals.len() as i64);
        for both @ [own, others] in deals.iter().map(&outcomes) {
            for (gain, (own, others)) in gains.iter_mut().zip(own.iter().zip(others.iter())) {
                *gain += 250 * i64::from(own.quarters() - others.quarters());
            }
            (costs, squares) =
                (costs + cost_of(&both), squares + i128::from(cost_of(&both)).pow(2));
        }
        let spread = squares - i128::from(costs).pow(2) / i128::from(count);
        Weight {
            gains: gains.map(|gain| (gain / count) as i32),
            cost: (costs / count) as i32,
            error: (spread / i128::from(count * (count - 1))).isqrt() as i32,
            real_cost: cost_of(&outcomes(&World::of(&self.before))) as i32,
        }
    }
}
