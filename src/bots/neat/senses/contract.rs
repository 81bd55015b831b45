//! A hand with a suit as trump, a card to discard, and a card to call.

use super::{count, count_above, flag, height, is_barely_guarded, ranks, ratio};
use crate::bots::knowledge::{Knowledge, winners};
use crate::bots::neat::head::Head;
use crate::bots::neat::network::{ONE, Probe};
use crate::bots::neat::player::Question;
use crate::cards::{Card, CardSet, Suit};
use crate::engine::Call;

pub(crate) const HAND_INPUTS: usize = 20;
pub(crate) const PROSPECT_INPUTS: usize = HAND_INPUTS + 2;
pub(crate) const DISCARD_INPUTS: usize = 17;
pub(crate) const CALL_INPUTS: usize = 6;

pub(crate) fn trumps(
    known: &Knowledge<'_>,
    suits: impl Iterator<Item = Suit>,
) -> impl Question<Suit> {
    suits.map(|trump| (trump, Probe::new(Head::TRUMP, hand(known.hand, trump))))
}

/// The hand, and what the auction tells of the other hands.
pub(crate) fn prospects(known: &Knowledge<'_>, trump: Suit) -> Probe {
    let (table, rules) = (known.table, known.rules());
    let passed = rules.seats().filter(|&seat| table.has_passed(seat)).count();
    let standing = table.highest_bid().map_or(0, |(_, bid)| rules.tricks_needed(bid));
    let mut probe = Probe::new(Head::tricks(rules), hand(known.hand, trump));
    probe.inputs[HAND_INPUTS..PROSPECT_INPUTS].copy_from_slice(&[
        ratio(passed, rules.seat_count() - 1),
        (ratio(4 * standing, rules.tricks()) - 2 * ONE).max(0),
    ]);
    probe
}

fn hand(hand: CardSet, trump: Suit) -> [i32; HAND_INPUTS] {
    let has = |suit: Suit, rank: u8| ranks(hand, suit) >> (rank - 2) & 1 == 1;
    let side_suits = [1, 2, 3].map(|step| Suit::ALL[(trump.index() + step) % 4]);
    let sides =
        |holds: &dyn Fn(Suit) -> bool| side_suits.map(|suit| flag(holds(suit)) / 2).iter().sum();
    // Against the usual length of a hand's longest suit.
    let length = ratio(count(hand, trump), 2) - ratio(hand.len() + 2, 6);
    [
        ONE,
        length,
        length.max(0),
        flag(has(trump, 14)),
        flag(has(trump, 13)),
        flag(has(trump, 12)),
        flag(has(trump, 11)),
        flag(has(trump, 10)),
        flag(has(trump, 14) && has(trump, 13)),
        sides(&|suit| has(suit, 14)),
        sides(&|suit| has(suit, 13) && has(suit, 14)),
        sides(&|suit| has(suit, 13) && count(hand, suit) > 1),
        sides(&|suit| has(suit, 12) && (has(suit, 13) || has(suit, 14))),
        sides(&|suit| has(suit, 12)),
        sides(&|suit| has(suit, 11)),
        sides(&|suit| count(hand, suit) == 0),
        sides(&|suit| count(hand, suit) == 1),
        sides(&|suit| count(hand, suit) == 2),
        sides(&|suit| count(hand, suit) >= 4 && has(suit, 14)),
        sides(&|suit| count(hand, suit) >= 5),
    ]
}

/// The next card to put away, after those of `chosen`.
pub(crate) fn discards(
    known: &Knowledge<'_>,
    trump: Option<Suit>,
    chosen: CardSet,
) -> impl Question<Card> {
    let kept = known.hand - chosen;
    let (left, sure) = (known.rules().kitty_size() - chosen.len(), winners(kept, known.unseen));
    kept.iter().map(move |card| {
        let suit = kept.in_suit(card.suit());
        let (length, losers) = (count(kept, card.suit()), count(kept - sure, card.suit()));
        let higher = count_above(known.unseen, card);
        let inputs: [i32; DISCARD_INPUTS] = [
            ONE,
            flag(Some(card.suit()) == trump),
            height(card),
            flag(higher == 0),
            flag(higher == 1),
            flag(higher == 2),
            flag(suit.lowest() == Some(card)),
            ratio(length, 4),
            flag(length == 1),
            flag(length == 2),
            flag(length <= left),
            flag(losers <= left),
            ratio(losers, 4),
            ratio(length - losers, 2),
            suit.highest().map_or(0, height),
            flag(is_barely_guarded(suit, known.unseen)),
            ratio(count(known.unseen, card.suit()), 8) - ONE,
        ];
        (card, Probe::new(Head::DISCARD, inputs))
    })
}

pub(crate) fn calls(known: &Knowledge<'_>, trump: Suit) -> impl Question<Option<Card>> {
    let (call, callable) = (known.table.call(), known.unseen.in_suit(trump));
    let cards = callable.iter().rev().filter(move |_| call != Call::Forbidden).map(Some);
    cards.chain((call != Call::Required).then_some(None)).map(move |called| {
        let is_highest = called.is_some() && called == callable.highest();
        let inputs: [i32; CALL_INPUTS] = [
            ONE,
            flag(called.is_none()),
            flag(is_highest),
            flag(is_highest && known.table.is_alone()),
            called.map_or(0, height),
            called.map_or(0, |card| ratio(count_above(callable, card), 8)),
        ];
        (called, Probe::new(Head::CALL, inputs))
    })
}
