//! The moves that are worth playing out, and how the worlds and a network's opinion settle among them.

use std::cmp::Reverse;

use super::network::DOUBLING;
use super::worth::Worth;
use crate::bots::Candidate;
use crate::bots::playout::Judge;
use crate::engine::{Action, RoundResult};
use crate::rules::Seat;

/// How much is left to a network, and how much to the worlds.
pub(super) struct Trust {
    /// The most moves that are played out.
    pub(super) moves: usize,
    /// A move this many doublings below the best is not.
    pub(super) doublings: i32,
    /// The points, summed over all worlds, that overrule one doubling of the network's odds.
    pub(super) points: i64,
}

/// Each move, best first, with how far below the best the network scores it.
pub(super) struct Shortlist<T> {
    pub(super) moves: Vec<(T, i32)>,
    trust: Trust,
}

impl<T: Copy> Shortlist<T> {
    /// The two best moves, and the others that are near the best.
    pub(super) fn new(scored: impl Iterator<Item = (T, i32)>, trust: Trust) -> Shortlist<T> {
        let mut moves: Vec<(T, i32)> = scored.collect();
        moves.sort_by_key(|&(_, score)| Reverse(score));
        let top = moves[0].1;
        moves.iter_mut().for_each(|(_, score)| *score = top - *score);
        let near = moves.iter().filter(|&&(_, gap)| gap <= trust.doublings * DOUBLING).count();
        moves.truncate(near.clamp(2, trust.moves));
        Shortlist { moves, trust }
    }

    pub(super) fn favourite(&self) -> T {
        self.moves[0].0
    }

    /// What the worlds must show for each move to overrule the network, in thousandths of a point.
    pub(super) fn doubts(&self) -> Vec<i64> {
        // A sure network must not outweigh what every world shows.
        let doubt = |&(_, gap): &(T, i32)| {
            1000 * self.trust.points * i64::from(gap.min(12 * DOUBLING)) / i64::from(DOUBLING)
        };
        self.moves.iter().map(doubt).collect()
    }

    /// What [`measure`] gives for each move in turn, and zeros for those that are dropped.
    pub(super) fn try_each(
        &self,
        judge: &Judge<'_>,
        mut outcome: impl FnMut(T) -> [i64; 2],
    ) -> Vec<i64> {
        let mut numbers = Vec::with_capacity(2 * self.moves.len());
        for (place, &(chosen, _)) in self.moves.iter().enumerate() {
            numbers.extend(if judge.dropped >> place & 1 == 0 { outcome(chosen) } else { [0; 2] });
        }
        numbers
    }

    /// `sums` holds what [`measure`] gives for each move in turn.
    pub(super) fn settle(
        &self,
        action: impl Fn(T) -> Action,
        sums: &[i64],
        worlds: u32,
    ) -> (Action, Vec<Candidate>) {
        let candidate =
            |((&(chosen, _), doubt), &[worth, tricks]): ((&(T, i32), i64), &[i64; 2])| Candidate {
                action: action(chosen),
                millipoints: (worth - doubt) / i64::from(worlds),
                millitricks: Some(1000 * tricks / i64::from(worlds)),
                trump: None,
            };
        let candidates: Vec<Candidate> =
            self.moves.iter().zip(self.doubts()).zip(sums.as_chunks().0).map(candidate).collect();
        let best =
            candidates.iter().min_by_key(|it| Reverse(it.millipoints)).expect("there are moves");
        (best.action, candidates)
    }
}

/// The worth of an outcome, and the tricks of the seat's side.
pub(super) fn measure(worth: &Worth, seat: Seat, result: &RoundResult) -> [i64; 2] {
    let attacks = seat == result.contract.declarer || Some(seat) == result.partner;
    let all: u8 = result.tricks_won.iter().sum();
    [worth.of(result), if attacks { result.side_tricks } else { all - result.side_tricks }.into()]
}
