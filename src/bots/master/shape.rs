//! Who holds the highest cards that are left in a suit.

use crate::cards::{CardSet, Suit};

/// For seven cards, the bits of `own` that a mask picks, closed up. The index is `mask << 7 | own`.
static PICKED: [u8; 1 << 14] = {
    let (mut table, mut index) = ([0; 1 << 14], 0);
    while index < table.len() {
        let mut bit = 7;
        while bit > 0 {
            bit -= 1;
            if index >> (7 + bit) & 1 == 1 {
                table[index] = table[index] << 1 | (index >> bit & 1) as u8;
            }
        }
        index += 1;
    }
    table
};

/// A suit's cards in play, with a bit for each from the lowest up that is set if it is the seat's own.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    own: usize,
    count: u32,
}

impl Shape {
    #[inline(always)]
    pub(super) fn of(own: CardSet, out: CardSet, suit: Suit) -> Shape {
        let ranks = |cards: CardSet| (cards.bits() >> (13 * suit.index())) as usize & 0x1FFF;
        let (own, all) = (ranks(own), ranks(own | out));
        let picked = |all: usize, own: usize| usize::from(PICKED[(all & 127) << 7 | own & 127]);
        let high = picked(all >> 7, own >> 7) << (all & 127).count_ones();
        Shape { own: high | picked(all, own), count: all.count_ones() }
    }

    /// The bits of the `cards` highest, and zeros for those that the suit lacks.
    #[inline(always)]
    pub(super) fn top(self, cards: u32) -> (usize, usize) {
        (self.own << cards >> self.count, 1 << cards)
    }

    /// The same for as many as there are, with a bit in front that tells their number.
    #[inline(always)]
    pub(super) fn counted_top(self, cards: u32) -> (usize, usize) {
        ((1 << self.count | self.own) >> self.count.saturating_sub(cards), 2 << cards)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_skips_the_cards_that_are_gone() {
        let cards =
            |ids: &str| ids.split(' ').map(|id| id.parse::<crate::Card>().unwrap()).collect();
        let shape = Shape::of(cards("HK H8 H2 SA"), cards("HA H9 R5"), Suit::Hearts);
        let parts = [shape.top(4), shape.top(6), shape.counted_top(3), shape.counted_top(6)];
        assert_eq!(parts.map(|(value, _)| value), [0b0101, 0b01_0110, 0b1010, 0b10_1011]);
    }
}
