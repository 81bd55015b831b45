//! Bid, discard, trump and call.

use crate::bots::knowledge::Knowledge;
use crate::cards::{Card, CardSet, Suit};
use crate::engine::Call;
use crate::rules::{Bid, Rules};

/// The suits, best trump first: length counts most, then rank.
#[inline(always)]
pub(crate) fn suits_by_strength(hand: CardSet) -> [Suit; 4] {
    // Each card counts 20 and its rank. These have the cards in whose rank, less two, each bit is set.
    const RANK_BITS: [u16; 4] = [0x0AAA, 0x0CCC, 0x10F0, 0x1F00];
    let mut keys = [0; 4];
    for suit in Suit::ALL {
        let ranks = ranks_of(hand, suit);
        let [ones, twos, fours, eights] = RANK_BITS.map(|mask| (ranks & mask).count_ones());
        let strength = 22 * ranks.count_ones() + ones + 2 * twos + 4 * fours + 8 * eights;
        keys[suit.index()] = 4 * strength + 3 - suit.index() as u32;
    }
    for [a, b] in [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]] {
        (keys[a], keys[b]) = (keys[a].max(keys[b]), keys[a].min(keys[b]));
    }
    keys.map(|key| Suit::ALL[3 - key as usize % 4])
}

/// A suit's cards as 13 bits, from the two up.
#[inline(always)]
pub(crate) fn ranks_of(cards: CardSet, suit: Suit) -> u16 {
    (cards.bits() >> (13 * suit.index())) as u16 & 0x1FFF
}

#[inline(always)]
pub(crate) fn count_of_rank(cards: CardSet, rank: u32) -> i32 {
    (cards.bits() & (1 | 1 << 13 | 1 << 26 | 1 << 39) << (rank - 2)).count_ones() as i32
}

/// The tricks that the declaring side can expect with this hand, in hundredths.
#[inline(always)]
pub(crate) fn expected_tricks(rules: &Rules, hand: CardSet) -> i32 {
    // What partner and kitty bring, each trump, each step of a trump above the ten, and a side ace,
    // king and queen. Least squares over 8,000 deals of this bot's own play at each table.
    let [base, trump_card, trump_honour, ace, king, queen] =
        match (rules.seat_count(), rules.switches().kitty) {
            (3, true) => [990, 41, 10, 46, 41, 25],
            (3, false) => [947, 41, 11, 46, 44, 27],
            (4, true) => [632, 41, 14, 52, 26, 13],
            (4, false) => [334, 72, 16, 66, 57, 29],
            (5, true) => [286, 64, 18, 71, 39, 10],
            (5, false) => [131, 80, 17, 80, 43, 18],
            (_, true) => [338, 46, 16, 64, 21, 10],
            (_, false) => [65, 80, 16, 82, 27, 8],
        };
    let trump = suits_by_strength(hand)[0];
    let (trumps, side) = (hand.in_suit(trump), hand - CardSet::of_suit(trump));
    let steps: i32 = (11..15).map(|rank| (rank as i32 - 10) * count_of_rank(trumps, rank)).sum();
    let honours = ace * count_of_rank(side, 14)
        + king * count_of_rank(side, 13)
        + queen * count_of_rank(side, 12);
    base + trump_card * trumps.len() as i32 + trump_honour * steps + honours
}

/// Raises by the least, as long as the hand leaves a margin.
pub(super) fn bid(known: &Knowledge<'_>) -> Bid {
    const MARGIN: i32 = 50;
    let expected = expected_tricks(known.rules(), known.hand);
    match known.table.legal_bids().nth(1) {
        Some(Bid::Tricks(tricks)) if i32::from(tricks) * 100 + MARGIN <= expected => {
            Bid::Tricks(tricks)
        }
        _ => Bid::Pass,
    }
}

/// The trump that a declarer who is to discard has in mind, if the contract has one.
pub(crate) fn intended_trump(known: &Knowledge<'_>) -> Option<Suit> {
    let has_trump =
        known.table.contract().is_some_and(|contract| known.rules().has_trump(contract.bid));
    has_trump.then(|| choose(known).0)
}

pub(super) fn discard(known: &Knowledge<'_>) -> CardSet {
    discard_for(known.hand, intended_trump(known), known.rules().kitty_size(), 3)
}

/// Puts away low cards of short suits, and keeps trumps and sure tricks. `void_weight` is how many
/// ranks one card less in a suit is worth.
pub(crate) fn discard_for(
    hand: CardSet,
    trump: Option<Suit>,
    count: usize,
    void_weight: usize,
) -> CardSet {
    let mut kept = hand;
    for _ in 0..count {
        let worth = |&card: &Card| {
            let suit = kept.in_suit(card.suit());
            let has_ace = suit.highest().is_some_and(|top| top.rank() == 14);
            let is_winner = has_ace && card.rank() >= 13;
            (
                Some(card.suit()) == trump,
                is_winner,
                usize::from(card.rank()) + void_weight * suit.len(),
            )
        };
        kept -= kept.iter().min_by_key(worth).expect("the hand is larger than the kitty");
    }
    hand - kept
}

/// The highest card of this suit that can be called, where the contract has a call.
pub(crate) fn best_call(known: &Knowledge<'_>, trump: Suit) -> Option<Card> {
    known.unseen.in_suit(trump).highest().filter(|_| known.table.call() != Call::Forbidden)
}

pub(super) fn choose(known: &Knowledge<'_>) -> (Suit, Option<Card>) {
    let choices =
        suits_by_strength(known.hand).into_iter().map(|trump| (trump, best_call(known, trump)));
    { choices }
        .find(|(_, called)| called.is_some() || known.table.call() != Call::Required)
        .expect("some card is in another hand")
}
