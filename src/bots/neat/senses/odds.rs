//! Rough chances of what the seats that are still to play can do to a trick.

use arrayvec::ArrayVec;

use super::{count, times};
use crate::bots::knowledge::{Knowledge, above};
use crate::bots::neat::network::ONE;
use crate::cards::{Card, CardSet, Suit};
use crate::rules::MAX_SEATS;

const SHARES: usize = 32;

/// The chance of holding none of n cards, for a seat that holds each with a chance of so many 32nds.
const NONE_OF: [[i32; 14]; SHARES + 1] = {
    let mut table = [[ONE; 14]; SHARES + 1];
    let mut at = 0;
    while at < 13 * (SHARES + 1) {
        let (share, count) = (at / 13, at % 13);
        table[share][count + 1] = table[share][count] * (SHARES - share) as i32 / SHARES as i32;
        at += 1;
    }
    table
};

/// A seat that is still to play.
struct Later {
    is_friend: bool,
    possible: CardSet,
    cards: u8,
}

pub(super) struct Odds {
    later: ArrayVec<Later, MAX_SEATS>,
    /// For each suit, the places where an unseen card of it can be.
    places: [u8; 4],
    trump: Option<Suit>,
}

impl Odds {
    pub(super) fn new(known: &Knowledge<'_>, friends: u8) -> Odds {
        let (seats, sizes) = (known.rules().seat_count(), known.table.hand_sizes());
        let (trump, face_down) = (known.table.trump(), known.rules().kitty_size());
        let places = Suit::ALL.map(|suit| {
            let holders = known.possible.iter().zip(sizes.iter());
            let holders = holders.filter(|(possible, _)| !possible.in_suit(suit).is_empty());
            // A declarer seldom discards a trump, and knows what he did discard.
            let aside = if Some(suit) == trump || known.is_declarer() { 0 } else { face_down };
            holders.map(|(_, &size)| size).sum::<u8>() + aside as u8
        });
        let later = (1..seats - known.table.current_trick().cards().len()).map(|steps| {
            let seat = known.seat.after(steps, seats);
            let (possible, cards) = (known.possible[seat.index()], sizes[seat.index()]);
            Later { is_friend: friends & seat.bit() != 0, possible, cards }
        });
        Odds { later: later.collect(), places, trump }
    }

    /// What may happen to a trick that `card` holds.
    #[inline]
    pub(super) fn fate(&self, card: Card, led: Suit) -> Fate {
        let mut fate = Fate { holds: ONE, ruffed: 0, friend_ruffs: 0, friend_has_top: 0 };
        let higher = above(card).in_suit(led);
        let top =
            (self.later.iter().map(|seat| seat.possible).collect::<CardSet>() & higher).highest();
        let ruffing = self.trump.filter(|&trump| trump != led);
        let ruffs = if Some(card.suit()) == ruffing { above(card) } else { CardSet::DECK };
        let either = |a: i32, b: i32| ONE - times(ONE - a, ONE - b);
        for seat in &self.later {
            let share = |suit: Suit| {
                let places = self.places[suit.index()].max(seat.cards).max(1);
                &NONE_OF[(SHARES as u32 * u32::from(seat.cards) / u32::from(places)) as usize]
            };
            let none_of_led = share(led);
            let lacks = |cards: CardSet| none_of_led[count(seat.possible & cards, led)];
            let ruff = ruffing.map_or(0, |trump| {
                times(lacks(CardSet::DECK), ONE - share(trump)[count(seat.possible & ruffs, trump)])
            });
            if seat.is_friend {
                fate.friend_ruffs = either(fate.friend_ruffs, ruff);
                fate.friend_has_top += top.map_or(0, |top| ONE - lacks(top.into()));
            } else {
                fate.ruffed = either(fate.ruffed, ruff);
                fate.holds = times(fate.holds, (lacks(higher) - ruff).max(0));
            }
        }
        fate
    }
}

/// Chances, in units of [`ONE`].
#[derive(Clone, Copy, Default)]
pub(super) struct Fate {
    /// That no later opponent can take the trick.
    pub(super) holds: i32,
    /// That one can take it with a ruff.
    pub(super) ruffed: i32,
    /// That a later friend can.
    pub(super) friend_ruffs: i32,
    /// That a later friend has the best of the higher cards in the suit led.
    pub(super) friend_has_top: i32,
}
