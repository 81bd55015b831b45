//! Bid, discard, trump and call.

use std::cmp::Reverse;

use crate::bots::knowledge::Knowledge;
use crate::cards::{Card, CardSet, Suit};
use crate::engine::Call;
use crate::rules::{Bid, Rules};

/// The suits, best trump first: length counts most, then rank.
pub(crate) fn suits_by_strength(hand: CardSet) -> [Suit; 4] {
    let mut suits = Suit::ALL;
    let mut strength = [0; 4];
    hand.iter().for_each(|card| strength[card.suit().index()] += 20 + u32::from(card.rank()));
    suits.sort_by_key(|suit| Reverse(strength[suit.index()]));
    suits
}

/// The tricks that the declaring side can expect with this hand, in hundredths.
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
    let worth = |card: Card| match (card.suit() == trump, card.rank()) {
        (true, rank) => trump_card + trump_honour * i32::from(rank.saturating_sub(10)),
        (false, 14) => ace,
        (false, 13) => king,
        (false, 12) => queen,
        _ => 0,
    };
    base + hand.iter().map(worth).sum::<i32>()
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
