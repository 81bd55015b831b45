//! The inputs. They describe a candidate relative to trump, the trick and the unseen cards, and never
//! by the name of a suit or a seat, so what is learnt in one position holds in many.

mod bid;
mod card;
mod contract;
mod odds;

#[cfg(feature = "cli")]
pub(super) use {
    bid::BID_INPUTS,
    card::CARD_INPUTS,
    contract::{CALL_INPUTS, DISCARD_INPUTS, HAND_INPUTS, PROSPECT_INPUTS},
};

pub(crate) use self::bid::{POINTS_PER_UNIT, bids};
pub(crate) use self::card::{cards, distinct_cards};
pub(crate) use self::contract::{calls, discards};
pub(super) use self::contract::{prospects, trumps};
use super::network::ONE;
use crate::cards::{Card, CardSet, Suit};

/// The cards of one suit, with the two as the lowest bit.
#[inline]
fn ranks(cards: CardSet, suit: Suit) -> usize {
    (cards.bits() >> (13 * suit.index())) as usize & 0x1FFF
}

/// How many of the cards are of this suit. Training asks so often that a table pays.
#[inline]
fn count(cards: CardSet, suit: Suit) -> usize {
    static COUNTS: [u8; 1 << 13] = {
        let (mut counts, mut ranks) = ([0; 1 << 13], 0);
        while ranks < counts.len() {
            counts[ranks] = ranks.count_ones() as u8;
            ranks += 1;
        }
        counts
    };
    COUNTS[ranks(cards, suit)].into()
}

/// How many of the cards outrank this one in its suit.
#[inline]
fn count_above(cards: CardSet, card: Card) -> usize {
    count(cards - CardSet::up_to(card), card.suit())
}

#[inline]
fn flag(holds: bool) -> i32 {
    ONE * i32::from(holds)
}

#[inline]
fn ratio(count: usize, whole: usize) -> i32 {
    ONE * count as i32 / whole as i32
}

#[inline]
fn times(a: i32, b: i32) -> i32 {
    a * b / ONE
}

/// From −1/2 for a two to 1/2 for an ace.
#[inline]
fn height(card: Card) -> i32 {
    ONE * (i32::from(card.rank()) - 8) / 12
}

/// Whether the best of `suit` is no winner yet, and needs every card below it in order to become one.
#[inline]
fn is_barely_guarded(suit: CardSet, unseen: CardSet) -> bool {
    suit.highest().is_some_and(|best| {
        matches!((count_above(unseen, best), count(suit, best.suit())), (1, 2) | (2, 3))
    })
}
