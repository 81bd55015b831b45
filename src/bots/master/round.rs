//! The card play of an imagined round: small enough to copy, and with what the players have shown.

use std::hint::select_unpredictable;

use crate::bots::greedy::{discard_for, suits_by_strength};
use crate::bots::knowledge::{above, winners};
use crate::bots::pimc::Declaration;
use crate::bots::sampler::World;
use crate::cards::{Card, CardSet, Suit};
use crate::engine::{Contract, RoundResult, Table, playable};
use crate::rules::{Bid, PerSeat, Rules, Seat};

#[derive(Clone, Copy)]
pub(crate) struct Round {
    pub(super) rules: Rules,
    pub(super) contract: Contract,
    pub(super) trump: Option<Suit>,
    /// What follows from the three above, since every card asks: the trumps, all the tricks, those that make the contract, and
    /// whether it is played alone.
    pub(super) trumps: CardSet,
    tricks: usize,
    pub(super) needed: usize,
    is_alone: bool,
    /// The called card, until it falls.
    pub(super) called: Option<Card>,
    pub(super) hands: PerSeat<CardSet>,
    pub(super) discard: CardSet,
    pub(super) partner: Option<Seat>,
    /// A seat of the declaring side that wants the contract to fail. Only it knows.
    pub(crate) spoiler: Option<Seat>,
    /// The cards that nobody has played.
    pub(super) unplayed: CardSet,
    /// For each suit, the seats that have shown that they lack it.
    pub(super) void: [u8; 4],
    /// For each suit, the seat that led it last.
    pub(super) last_led_by: [Option<Seat>; 4],
    /// For each suit, how often it was led, and the seats that have played it to a trick of another.
    pub(super) times_led: [u8; 4],
    pub(super) thrown: [u8; 4],
    pub(super) tricks_won: PerSeat<u8>,
    pub(super) tricks_left: usize,
    pub(crate) turn: Seat,
    /// The number of cards on the table.
    pub(super) place: usize,
    /// The suit led, and the seat and card that hold the trick.
    pub(super) trick: Option<(Suit, Seat, Card)>,
}

impl Round {
    /// The round before its first card. The hands are dealt by [`Round::in_world`].
    pub(super) fn declared(
        rules: &Rules,
        contract: Contract,
        trump: Option<Suit>,
        called: Option<Card>,
    ) -> Round {
        Round {
            rules: *rules,
            contract,
            trump,
            trumps: trump.map_or(CardSet::EMPTY, CardSet::of_suit),
            tricks: rules.tricks(),
            needed: rules.tricks_needed(contract.bid),
            is_alone: rules.is_alone(contract.bid),
            called,
            hands: PerSeat::new(rules.seat_count()),
            discard: CardSet::EMPTY,
            partner: None,
            spoiler: None,
            unplayed: rules.deck(),
            void: [0; 4],
            last_led_by: [None; 4],
            times_led: [0; 4],
            thrown: [0; 4],
            tricks_won: PerSeat::new(rules.seat_count()),
            tricks_left: rules.tricks(),
            turn: contract.declarer,
            place: 0,
            trick: None,
        }
    }

    /// What everybody knows of a table in card play.
    pub(crate) fn of(table: &Table) -> Round {
        let contract = table.contract().expect("cards are played under a contract");
        let mut round = Round::declared(table.rules(), contract, table.trump(), table.called());
        for trick in table.tricks().map(|(trick, _)| trick).chain([table.current_trick()]) {
            trick.cards().iter().for_each(|&card| round.play(card));
        }
        round
    }

    /// The round of a contract in a world where the kitty is still face down, declared by rule of thumb.
    pub(crate) fn after_auction(rules: &Rules, contract: Contract, mut world: World) -> Round {
        let hand = world.hands[contract.declarer.index()] | world.face_down;
        let Declaration { discard, trump, called } = usual_declaration(rules, contract.bid, hand);
        (world.hands[contract.declarer.index()], world.face_down) = (hand - discard, discard);
        Round::declared(rules, contract, trump, called).in_world(&world)
    }

    pub(crate) fn in_world(mut self, world: &World) -> Round {
        (self.hands, self.discard) = (world.hands, world.face_down);
        if let Some(called) = self.called.filter(|_| !self.is_alone()) {
            self.partner =
                self.rules.seats().find(|seat| world.hands[seat.index()].contains(called));
        }
        self
    }

    #[inline(always)]
    pub(super) fn is_alone(&self) -> bool {
        self.is_alone
    }

    #[inline(always)]
    pub(super) fn is_first_trick(&self) -> bool {
        self.tricks_left == self.tricks
    }

    #[inline(always)]
    pub(crate) fn is_over(&self) -> bool {
        self.tricks_left == 0
    }

    #[cfg(feature = "cli")]
    pub(crate) fn partner(&self) -> Option<Seat> {
        self.partner
    }

    /// The cards that the seat to play has not seen.
    #[inline(always)]
    pub(super) fn unseen(&self) -> CardSet {
        let seen =
            select_unpredictable(self.turn == self.contract.declarer, self.discard, CardSet::EMPTY);
        self.unplayed - self.hands[self.turn.index()] - seen
    }

    /// The cards that take a trick from this one.
    #[inline(always)]
    pub(super) fn beating(&self, best: Card) -> CardSet {
        above(best) | (self.trumps - CardSet::of_suit(best.suit()))
    }

    /// The lowest legal card of each run that neither an unseen card nor the trick's best divides.
    #[inline(always)]
    pub(crate) fn choices(&self) -> CardSet {
        const TWOS: u64 = 1 | 1 << 13 | 1 << 26 | 1 << 39;
        let duties = self.is_first_trick().then_some((self.trump, self.called));
        let led = self.trick.map(|(led, ..)| led);
        let legal = playable(self.hands[self.turn.index()], led, duties);
        let best = self.trick.map_or(CardSet::EMPTY, |(.., best)| best.into());
        let gone = (CardSet::DECK - legal - self.unseen() - best).bits() & !TWOS;
        // A carry runs from each legal card, over the cards that are gone, to the next of its suit.
        let next_above = ((legal.bits() << 1 & !TWOS) + gone) & !TWOS;
        CardSet::from_bits(legal.bits() & !next_above).unwrap_or(legal)
    }

    #[inline(always)]
    pub(crate) fn play(&mut self, card: Card) {
        let (seat, seats) = (self.turn, self.rules.seat_count());
        self.hands[seat.index()] -= card;
        self.unplayed -= card;
        if self.called == Some(card) {
            (self.called, self.partner) = (None, Some(seat).filter(|_| !self.is_alone()));
        }
        let (led, holder, best) = self.trick.unwrap_or((card.suit(), seat, card));
        if self.place == 0 {
            self.last_led_by[led.index()] = Some(seat);
            self.times_led[led.index()] += 1;
        }
        let shows_out = seat.bit() * u8::from(card.suit() != led);
        self.void[led.index()] |= shows_out;
        self.thrown[card.suit().index()] |= shows_out;
        let (holder, best) =
            select_unpredictable(self.beating(best).contains(card), (seat, card), (holder, best));
        self.place += 1;
        if self.place < seats {
            (self.turn, self.trick) = (seat.after(1, seats), Some((led, holder, best)));
        } else {
            (self.turn, self.trick, self.place) = (holder, None, 0);
            self.tricks_won[holder.index()] += 1;
            self.tricks_left -= 1;
        }
    }

    /// Between tricks: the tricks that the round ends with, if one seat takes the rest whatever anybody plays.
    #[inline(always)]
    pub(super) fn claim(&self) -> Option<PerSeat<u8>> {
        let (live, trumps) = (self.unplayed - self.discard, self.trumps);
        let takes_all = |seat: Seat| {
            let (hand, others) = (self.hands[seat.index()], live - self.hands[seat.index()]);
            let is_safe =
                (hand - trumps).is_empty() || (seat == self.turn && (others & trumps).is_empty());
            is_safe && winners(hand, others) == hand
        };
        let taker =
            [self.contract.declarer, self.turn].into_iter().find(|&seat| takes_all(seat))?;
        let mut tricks_won = self.tricks_won;
        tricks_won[taker.index()] += self.tricks_left as u8;
        Some(tricks_won)
    }

    /// The outcome, once the last card is played.
    pub(crate) fn result(&self) -> RoundResult {
        RoundResult::new(&self.rules, self.contract, self.partner, self.tricks_won)
    }
}

/// The longest suit as trump, its highest missing card, and a discard that makes voids.
pub(crate) fn usual_declaration(rules: &Rules, bid: Bid, hand: CardSet) -> Declaration {
    let call = |suit| (rules.deck() - hand).in_suit(suit).highest();
    let mut suits = suits_by_strength(hand).into_iter();
    let trump = suits
        .find(|&suit| rules.is_alone(bid) || call(suit).is_some())
        .filter(|_| rules.has_trump(bid));
    let called = trump.and_then(call).filter(|_| !rules.is_alone(bid) || bid == Bid::Solo);
    Declaration { discard: discard_for(hand, trump, rules.kitty_size(), 8), trump, called }
}
