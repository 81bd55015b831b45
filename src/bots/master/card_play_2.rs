//! The card player of version 2. It has the facts of version 1, and also sees each suit's shape and
//! where the seats that lack it sit.

use super::card_play::{self, Sides, play_out_by};
use super::network::{Blocks, Menu, Network, flag};
use super::round::Round;
use super::shape::Shape;
use super::trails::Trails;
use crate::bots::knowledge::above;
use crate::cards::{Card, CardSet, Suit};
use crate::engine::RoundResult;
use crate::rules::Seat;

pub(crate) const FACTS: usize = card_play::FACTS + 384 + 1280 + 480 + 1536 + 1296 + 648 + 768 + 234;

pub(crate) type CardMenu = Menu<Card, 14, 14, 7>;

/// Plays the rest of a round, each seat its best card.
pub(crate) fn play_out(network: &Network<128>, round: Round, trails: &mut Trails) -> RoundResult {
    play_out_by(
        network,
        round,
        trails,
        #[inline(always)]
        |round, choices, menu: &mut CardMenu| describe(round, choices, menu),
    )
}

/// Writes the facts of a turn with these cards to choose from.
#[inline(always)]
pub(crate) fn describe(round: &Round, choices: CardSet, menu: &mut CardMenu) {
    card_play::describe(round, choices, menu);
    let (seat, seats, sides) = (round.turn, round.rules.seat_count(), Sides::of(round));
    let (hand, unseen) = (round.hands[seat.index()], round.unseen());
    let (role, attacks) = ((sides.role.min(2), 3), flag(sides.role < 2));
    let trumps = round.trumps;
    let trump_void = round.trump.map_or(0, |trump| round.void[trump.index()]);
    let no_trumps = if (unseen & trumps).is_empty() { u8::MAX } else { trump_void };
    let discard = round.unplayed - hand - unseen;

    // The next seat, the last, and all between them.
    let (next, last) = (seat.after(1, seats).bit(), seat.after(seats - 1, seats).bit());
    let between = ((1 << seats) - 1) & !(seat.bit() | next | last);
    let by_place = |seats: u8| {
        [
            usize::from(seats & next != 0),
            usize::from(seats & between != 0),
            usize::from(seats & last != 0),
        ]
    };
    let place_of = |seats: u8| {
        let [next, between, last] = by_place(seats);
        next.max(2 * between).max(3 * last)
    };
    let friend_place = place_of(sides.friends);

    let mut blocks = Blocks::after(card_play::FACTS);
    let of_trumps = Shape::of(hand & trumps, unseen & trumps, round.trump.unwrap_or(Suit::Spades));
    menu.shared[8] = blocks.row([role, of_trumps.counted_top(6)]);
    // The four suits share their rows, so that the order of the suits means nothing.
    let (mut shapes, suit_blocks) = ([of_trumps; 4], blocks);
    for suit in Suit::ALL {
        let (shape, void) = (Shape::of(hand, unseen, suit), round.void[suit.index()]);
        let (own, out) = (hand.in_suit(suit).len(), unseen.in_suit(suit).len());
        // The rows of an empty suit with the ace are otherwise unused, and stand for the trumps.
        let is_trump = Some(suit) == round.trump;
        (shapes[suit.index()], blocks) = (shape, suit_blocks);
        menu.shared[9 + suit.index()] = blocks.row([
            attacks,
            (if is_trump { 0 } else { own }, 5),
            if is_trump { (7, 8) } else { shape.top(3) },
            (out / 2, 4),
            flag(void & sides.foes != 0),
            flag(void & sides.friends != 0),
        ]);
    }
    let [a, b, c] = by_place(no_trumps);
    menu.shared[13] = blocks.row([
        role,
        (4 * a + 2 * b + c, 8),
        (place_of(Seat::bit(round.contract.declarer)), 4),
        (if round.is_first_trick() { 4 } else { friend_place }, 5),
    ]);

    let (mut described, mut of_suit, mut card_blocks) = (None, [0; 3], blocks);
    for (card, facts) in &mut menu.choices {
        let (suit, shape) = (card.suit(), shapes[card.suit().index()]);
        let led = round.trick.map_or(suit, |(led, ..)| led);
        let manner = usize::from(round.place > 0) + usize::from(led != suit);
        let kind = (2 * manner + usize::from(Some(suit) == round.trump), 6);
        if described != Some(suit) {
            (described, card_blocks) = (Some(suit), blocks);
            let (void, thrown) = (round.void[suit.index()], round.thrown[suit.index()]);
            let ([a, b, c], [x, y, z]) = (by_place(void), by_place(void & !no_trumps));
            of_suit = [
                card_blocks.row([kind, attacks, shape.counted_top(6)]),
                card_blocks.row([
                    kind,
                    attacks,
                    (9 * (a + x) + 3 * (b + y) + c + z, 27),
                    (friend_place, 4),
                ]),
                card_blocks.row([
                    kind,
                    role,
                    (round.times_led[suit.index()].into(), 3),
                    flag(thrown & sides.friends != 0),
                    flag(thrown & sides.foes != 0),
                    (discard.in_suit(suit).len(), 3),
                ]),
            ];
        }
        let mut blocks = card_blocks;
        facts[4..7].copy_from_slice(&of_suit);
        facts[7] = blocks.row([kind, (((hand | unseen) & above(*card)).len(), 8), shape.top(4)]);
        facts[8] = blocks.row([kind, role, (usize::from(card.rank()) - 2, 13)]);
        blocks.end(FACTS);
    }
}
