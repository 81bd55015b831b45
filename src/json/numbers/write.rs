use super::{AMERIKANER, HALF_DECK, NULL, PASS, SOLO};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::Deals;
use crate::engine::{Action, Call, Event, Events, Game, Legal, Phase, RoundResult};
use crate::engine::{Table, Trick, View};
use crate::json::names::{AMERIKANERS, FIRST_BIDS, PHASES, WINNER_RULES};
use crate::rules::{Bid, PerSeat, Points, Rules, Seat};

/// The largest state with its events takes under 400.
const CAPACITY: usize = 512;

/// A buffer that values are written to.
pub struct Numbers {
    /// All of the buffer, also what is not written.
    pub room: [i32; CAPACITY],
    length: usize,
}

/// A value that is one number.
trait Number: Copy {
    fn number(self) -> i32;
}

macro_rules! numbers {
    ($($($type:ty),*: |$value:ident| $number:expr;)*) => {
        $($(impl Number for $type {
            #[inline(always)]
            fn number(self) -> i32 {
                let $value = self;
                $number
            }
        })*)*
    };
}

numbers! {
    i32: |number| number;
    bool, u8, u16: |small| small.into();
    usize: |count| count as i32;
    Seat, Suit: |listed| listed.index() as i32;
    Card: |card| Card::number(card).into();
    Points: |points| points.quarters();
    Phase: |phase| place(&PHASES, phase);
    Bid: |bid| match bid {
        Bid::Pass => PASS,
        Bid::Tricks(tricks) => tricks.into(),
        Bid::Amerikaner => AMERIKANER,
        Bid::Solo => SOLO,
    };
}

impl<T: Number> Number for Option<T> {
    #[inline(always)]
    fn number(self) -> i32 {
        self.map_or(NULL, T::number)
    }
}

fn place<T: PartialEq>(names: &[(&str, T)], value: T) -> i32 {
    names.iter().position(|(_, known)| *known == value).number()
}

macro_rules! put {
    ($out:ident: $($value:expr),*) => {{ $($out.put($value);)* }};
}

impl Numbers {
    /// Nothing is written.
    pub const EMPTY: Numbers = Numbers { room: [0; CAPACITY], length: 0 };

    /// Starts again.
    pub fn clear(&mut self) -> &mut Numbers {
        self.length = 0;
        self
    }

    /// Whether exactly these are written. `==` would call `memcmp`, which here goes byte by byte.
    pub fn are(&self, numbers: &[i32]) -> bool {
        self.length == numbers.len()
            && self.room.iter().zip(numbers).all(|(own, other)| own == other)
    }

    /// Writes what another buffer has.
    pub fn extend(&mut self, other: &Numbers) {
        self.room[self.length..][..other.length].copy_from_slice(&other.room[..other.length]);
        self.length += other.length;
    }

    #[inline(always)]
    fn put(&mut self, value: impl Number) {
        self.room[self.length] = value.number();
        self.length += 1;
    }

    fn list(&mut self, values: &[impl Number]) {
        self.put(values.len());
        values.iter().for_each(|&value| self.put(value));
    }

    /// Writes a set of cards.
    pub fn cards(&mut self, cards: CardSet) {
        self.put(cards.len());
        cards.iter().for_each(|card| self.put(card));
    }

    fn trick(&mut self, trick: Trick) {
        self.put(trick.cards().len());
        trick.plays().for_each(|(seat, card)| put!(self: seat, card));
    }

    fn taken(&mut self, (trick, winner): (Trick, Seat)) {
        self.trick(trick);
        self.put(winner);
    }

    fn rules(&mut self, rules: &Rules) {
        let it = rules.switches();
        put!(self: it.seats, it.kitty, it.target, it.rounds, it.lowest_bid, it.declarer_factor);
        put!(self: place(&AMERIKANERS, it.amerikaner), place(&FIRST_BIDS, it.first_bid));
        self.put(place(&WINNER_RULES, it.winner));
    }

    fn result(&mut self, result: &RoundResult) {
        self.list(&result.points);
        put!(self: result.made, result.side_tricks, result.contract.bid);
        put!(self: result.contract.declarer, result.partner);
        self.list(&result.tricks_won);
    }

    fn table(&mut self, table: &Table) {
        self.rules(table.rules());
        put!(self: table.phase(), table.turn(), table.round(), table.rounds_played(), table.dealer());
        self.list(&table.scores());
        self.put(table.winner());
        self.list(&PerSeat::from_fn(table.rules().seat_count(), |seat| table.has_passed(seat)));
        match table.highest_bid() {
            Some((seat, bid)) => put!(self: seat, bid),
            None => self.put(NULL),
        }
        self.put(table.bids().map(Iterator::count));
        table.bids().into_iter().flatten().for_each(|(seat, bid)| put!(self: seat, bid));
        put!(self: table.contract().map(|it| it.declarer), table.contract().map(|it| it.bid));
        put!(self: table.trump(), table.called());
        self.trick(table.current_trick());
        self.list(&table.tricks_won());
        self.put(table.tricks_played());
        match table.tricks().next_back() {
            Some(last) => self.taken(last),
            None => self.put(NULL),
        }
        self.put(table.tricks_played());
        table.tricks().for_each(|taken| self.taken(taken));
        match table.result() {
            Some(result) => self.result(&result),
            None => self.put(NULL),
        }
    }

    /// Writes a view.
    pub fn view(&mut self, view: &View) {
        self.table(view.table());
        self.put(view.seat());
        self.cards(view.hand());
        self.list(&view.table().hand_sizes());
        self.put(view.table().partner());
        self.cards(view.discard());
        self.cards(view.legal_cards());
    }

    /// Writes a state.
    pub fn game(&mut self, game: &Game) {
        let (table, rules) = (game.table(), game.table().rules());
        self.table(table);
        put!(self: rules.tricks(), rules.kitty_size(), rules.tricks(), rules.seat_count());
        match game.deals() {
            Deals::Given => self.put(NULL),
            Deals::Original(seed) => put!(self: 1, *seed as i32),
            Deals::Seeded(seed) => {
                self.put(8);
                let bytes = seed.to_bytes();
                bytes.as_chunks().0.iter().for_each(|&four| self.put(i32::from_be_bytes(four)));
            }
        }
        self.put(rules.seat_count());
        game.hands().iter().for_each(|&hand| self.cards(hand));
        let is_kitty = table.contract().is_none();
        self.cards(if is_kitty { game.face_down() } else { CardSet::EMPTY });
        self.cards(if is_kitty { CardSet::EMPTY } else { game.face_down() });
        let has_lead = table.phase() == Phase::Play || table.tricks_played() > 0;
        put!(self: game.secret_partner(), table.called_from().is_some());
        self.put(has_lead.then(|| table.current_trick().leader()));
    }

    /// Writes an action, which always takes four numbers.
    pub fn action(&mut self, action: Action) {
        match action {
            Action::Bid { seat, bid } => put!(self: 0, seat, bid, 0),
            Action::Discard { seat, cards } => {
                let (low, high) = (cards.bits() % (1 << HALF_DECK), cards.bits() >> HALF_DECK);
                put!(self: 1, seat, low as i32, high as i32);
            }
            Action::Choose { seat, trump, called } => put!(self: 2, seat, trump, called),
            Action::Play { seat, card } => put!(self: 3, seat, card, 0),
            Action::Next => put!(self: 4, 0, 0, 0),
        }
    }

    /// Writes an action's events.
    pub fn events(&mut self, events: &Events) {
        self.put(events.len());
        for event in events {
            match *event {
                Event::Dealt { round } => put!(self: 0, round),
                Event::Bid { seat, bid } => put!(self: 1, seat, bid),
                Event::Passed { seat } => put!(self: 2, seat),
                Event::AllPassed => self.put(3),
                Event::AuctionWon { seat, bid } => put!(self: 4, seat, bid),
                Event::Discarded { seat, count } => put!(self: 5, seat, count),
                Event::TrumpChosen { trump, called } => put!(self: 6, trump, called),
                Event::Played { seat, card } => put!(self: 7, seat, card),
                Event::CalledCardFell { seat } => put!(self: 8, seat),
                Event::TrickWon { winner, trick } => {
                    put!(self: 9, winner);
                    self.trick(trick);
                }
                Event::RoundOver { result, scores } => {
                    self.put(10);
                    self.result(&result);
                    self.list(&scores);
                }
                Event::NewRound { round, dealer } => put!(self: 11, round, dealer),
                Event::GameOver { winner } => put!(self: 12, winner),
            }
        }
    }

    /// Writes the legal actions.
    pub fn legal(&mut self, legal: &Legal) {
        match *legal {
            Legal::Dealing => self.put(Phase::Dealing),
            Legal::Bid { seat, ref bids } => {
                put!(self: Phase::Auction, seat);
                self.list(bids);
            }
            Legal::Discard { seat, hand, count } => {
                put!(self: Phase::Discard, seat, count);
                self.cards(hand);
            }
            Legal::Choose { seat, ref trumps, call, .. } => {
                put!(self: Phase::Choose, seat);
                self.list(trumps);
                put!(self: call == Call::Required, call != Call::Forbidden);
            }
            Legal::Play { seat, cards } => {
                put!(self: Phase::Play, seat);
                self.cards(cards);
            }
            Legal::Next => self.put(Phase::RoundOver),
            Legal::Finished => self.put(Phase::Finished),
        }
    }
}
