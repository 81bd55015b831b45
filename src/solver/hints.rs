//! The card that worked the last time that a choice looked like this one. Trying it first spares
//! most of the ranking, and repeats lines whose proofs are in the table. A wrong hint costs only time.

use super::node::{LANE, Node, TOPS, Trick, shift_of};

const HINT_BITS: u32 = 14;

/// Each hint is ten bits of its choice's hash, then a card's bit number.
pub(super) struct Hints(Box<[u16; 1 << HINT_BITS]>);

/// A hash of what matters most to one seat's choice.
#[derive(Clone, Copy)]
pub(super) struct Choice(u64);

impl Choice {
    #[inline(always)]
    pub(super) fn of<const N: usize>(node: &Node<N>, trick: &Trick, place: usize) -> Choice {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        let (seating, hand) =
            (u64::from(node.friends) << 8 | (place << 4 | trick.winner) as u64, node.hands[place]);
        if place == 0 {
            return Choice(mix(mix(seating, node.shape as u64), hand & (3 * TOPS)));
        }
        let (shift, mut suit, mut trump_holders) = (shift_of(trick.led), 0u64, 0);
        for seat in 0..N {
            suit = suit.rotate_left(13)
                ^ if seat >= place { node.hands[seat] >> shift & LANE } else { 0 };
            trump_holders = trump_holders * 2 + (node.lengths[seat] & 1);
        }
        let hash =
            mix(mix(seating | trump_holders << 16 | u64::from(shift) << 24, suit), trick.best);
        Choice(mix(hash, if hand & trick.led == 0 { hand } else { 0 }))
    }

    #[inline(always)]
    fn place_and_tag(self) -> (usize, u16) {
        ((self.0 >> (64 - HINT_BITS)) as usize, (self.0 >> 32) as u16 & !63)
    }
}

impl Hints {
    pub(super) fn new() -> Hints {
        Hints(Box::new([0; 1 << HINT_BITS]))
    }

    pub(super) fn clear(&mut self) {
        self.0.fill(0);
    }

    /// The hinted card, or no card.
    #[inline(always)]
    pub(super) fn get(&self, choice: Choice) -> u64 {
        let (place, tag) = choice.place_and_tag();
        1u64.checked_shl((self.0[place] ^ tag).into()).unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, choice: Choice, card: u64) {
        let (place, tag) = choice.place_and_tag();
        self.0[place] = tag | card.trailing_zeros() as u16;
    }
}
