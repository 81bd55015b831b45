//! What follows for certain from a seat's view.

use crate::cards::{Card, CardSet};
use crate::engine::{Phase, Table, View};
use crate::rules::{PerSeat, Rules, Seat};

#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    pub(crate) view: &'a View,
    pub(crate) table: &'a Table,
    pub(crate) seat: Seat,
    pub(crate) hand: CardSet,
    /// The cards in other hands, or face down where this seat has not seen them.
    pub(crate) unseen: CardSet,
    /// The unseen cards that each seat can still hold.
    pub(crate) possible: PerSeat<CardSet>,
}

impl<'a> Knowledge<'a> {
    /// None, unless the game waits for the view's seat.
    pub(crate) fn of(view: &'a View) -> Option<Knowledge<'a>> {
        Knowledge::of_seat(view).filter(|_| view.is_to_act())
    }

    /// None for a spectator.
    pub(crate) fn of_seat(view: &'a View) -> Option<Knowledge<'a>> {
        let (seat, table) = (view.seat()?, view.table());
        let unseen = table.rules().deck() - table.played() - view.hand() - view.discard();
        let possible = PerSeat::from_fn(table.rules().seat_count(), |other| {
            if other == seat { CardSet::EMPTY } else { unseen }
        });
        let mut known = Knowledge { view, table, seat, hand: view.hand(), unseen, possible };
        if table.phase() == Phase::Play {
            known.learn_from_play();
        }
        Some(known)
    }

    fn learn_from_play(&mut self) {
        let table = self.table;
        let tricks = table.tricks().map(|(trick, _)| trick).chain([table.current_trick()]);
        for (number, trick) in tricks.enumerate() {
            let Some(led) = trick.cards().first().map(|card| card.suit()) else { continue };
            for (seat, card) in trick.plays() {
                let possible = &mut self.possible[seat.index()];
                if card.suit() != led {
                    *possible -= CardSet::of_suit(led);
                }
                // In the first trick, a duty that was not met shows that it did not apply.
                if let (0, Some(trump)) = (number, table.trump()) {
                    if seat == trick.leader() && led != trump {
                        *possible -= CardSet::of_suit(trump);
                    }
                    if let Some(called) =
                        table.called().filter(|_| led == trump || card.suit() != led)
                    {
                        *possible -= called;
                    }
                }
            }
        }
        if let (Some(contract), Some(called)) = (table.contract(), table.called()) {
            self.possible[contract.declarer.index()] -= called;
        }
    }

    pub(crate) fn rules(&self) -> &'a Rules {
        self.table.rules()
    }

    pub(crate) fn is_declarer(&self) -> bool {
        self.table.contract().is_some_and(|contract| contract.declarer == self.seat)
    }

    /// The declarer's partner, if this seat can tell: he is this seat, or only one seat can hold the called card.
    pub(crate) fn partner(&self) -> Option<Seat> {
        let called = self.table.called().filter(|_| !self.table.is_alone())?;
        let mut holders =
            self.rules().seats().filter(|seat| self.possible[seat.index()].contains(called));
        let only_holder = || holders.next().filter(|_| holders.next().is_none());
        self.table
            .partner()
            .or(self.hand.contains(called).then_some(self.seat))
            .or_else(only_holder)
    }

    /// Whether this seat is the declarer or his partner.
    pub(crate) fn attacks(&self) -> bool {
        self.is_declarer() || self.partner() == Some(self.seat)
    }

    /// The seats known to be on this seat's side, itself included, as a mask.
    pub(crate) fn friends(&self) -> u8 {
        let declarer = self.table.contract().map_or(0, |contract| contract.declarer.bit());
        let attackers = declarer | self.partner().map_or(0, Seat::bit);
        if attackers & self.seat.bit() != 0 {
            return attackers;
        }
        let may_be_partner = |seat: &Seat| {
            !self.table.is_alone()
                && self
                    .table
                    .called()
                    .is_some_and(|called| self.possible[seat.index()].contains(called))
        };
        self.rules()
            .seats()
            .filter(|seat| !may_be_partner(seat))
            .fold(0, |mask, seat| mask | seat.bit())
            & !attackers
    }
}

/// The cards of this card's suit that rank above it.
#[inline(always)]
pub(crate) fn above(card: Card) -> CardSet {
    CardSet::of_suit(card.suit()) - CardSet::up_to(card)
}

/// The cards of `hand` that none of `rivals` outranks in its suit.
#[inline(always)]
pub(crate) fn winners(hand: CardSet, rivals: CardSet) -> CardSet {
    // Each rival's card spreads down to the two of its suit.
    const SUITS: u64 = 1 | 1 << 13 | 1 << 26 | 1 << 39;
    let mut beaten = rivals.bits();
    for step in [1, 2, 4, 8] {
        beaten |= beaten >> step & (SUITS * (0x1FFF >> step));
    }
    hand - CardSet::from_bits(beaten).unwrap_or(CardSet::DECK)
}
