//! Scores the moves of one seat with the weights of `order.rs`.

use super::node::{Node, Trick};
use super::order::{self, CELLS, Sink, Weights};

/// One seat's moves, to be ranked.
pub(super) struct Moves<'a, const N: usize> {
    pub(super) node: &'a Node<N>,
    pub(super) trick: &'a Trick,
    pub(super) cards: u64,
    pub(super) need: i32,
}

impl<const N: usize> Moves<'_, N> {
    #[inline(always)]
    pub(super) fn describe(&self, place: usize, sink: &mut impl Sink) {
        let Moves { node, trick, cards, need } = *self;
        if place == 0 {
            order::leads(node, cards, need, sink)
        } else {
            order::replies(node, trick, place, cards, need, sink)
        }
    }

    /// Fills in the cards' scores, and returns the best card.
    #[inline(always)]
    pub(super) fn rank(&self, place: usize, weights: &Weights, scores: &mut Scores) -> u64 {
        let mut ranking = Ranking { weights, scores, best: i32::MIN };
        self.describe(place, &mut ranking);
        1 << (ranking.best & 63)
    }
}

/// A score for each card, by its bit number.
#[derive(Clone, Copy)]
pub(super) struct Scores([i16; 64]);

impl Scores {
    pub(super) const ZERO: Scores = Scores([0; 64]);

    /// The best of these cards.
    #[inline(always)]
    pub(super) fn best(&self, mut cards: u64) -> u64 {
        let mut best = i32::MIN;
        while cards != 0 {
            let bit = cards.trailing_zeros();
            best = best.max(i32::from(self.0[bit as usize]) << 6 | bit as i32);
            cards &= cards - 1;
        }
        1 << (best & 63)
    }
}

struct Ranking<'a> {
    weights: &'a Weights,
    scores: &'a mut Scores,
    /// The highest score so far, with its card's bit number below.
    best: i32,
}

impl Sink for Ranking<'_> {
    type Shared = i32;

    #[inline(always)]
    fn share<const K: usize>(&self, cells: [usize; K]) -> i32 {
        let mut score = 0;
        for cell in cells {
            score += i32::from(self.weights[cell % CELLS] as i8);
        }
        score
    }

    #[inline(always)]
    fn card<const K: usize>(&mut self, card: u64, shared: i32, cells: [usize; K]) {
        let (score, bit) = (shared + self.share(cells), card.trailing_zeros() % 64);
        self.scores.0[bit as usize] = score as i16;
        self.best = self.best.max(score << 6 | bit as i32);
    }
}
