use super::auction::Auction;
use super::{RoundResult, Trick};
use crate::cards::{Card, CardSet, Suit};
use crate::rules::{Bid, FirstBid, PerSeat, Points, Rules, Seat};

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// `GIVING`: a deal given by hand.
    Dealing,
    /// `BUDRUNDE`: a bid.
    Auction,
    /// `VRAK`: the declarer's discard.
    Discard,
    /// `VELG`: trump and the call.
    Choose,
    /// `SPILL`: a card.
    Play,
    /// `RUNDE_SLUTT`: the word to deal again.
    RoundOver,
    /// `FERDIG`: nothing more.
    Finished,
}

/// The outcome of an auction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contract {
    /// The seat that won the auction.
    pub declarer: Seat,
    /// Its bid, which is never a pass.
    pub bid: Bid,
}

/// All that is public in a game: what a spectator knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    pub(super) rules: Rules,
    pub(super) phase: Phase,
    pub(super) turn: Option<Seat>,
    pub(super) round: u16,
    pub(super) rounds_played: u16,
    pub(super) scores: PerSeat<Points>,
    pub(super) winner: Option<Seat>,
    pub(super) auction: Auction,
    pub(super) contract: Option<Contract>,
    pub(super) trump: Option<Suit>,
    pub(super) called: Option<Card>,
    /// The seat that played the called card, once it has fallen.
    pub(super) called_from: Option<Seat>,
    /// This round's cards in the order of play.
    pub(super) plays: [Card; 52],
    pub(super) on_table: u8,
    pub(super) tricks_played: u8,
    /// The leader of each trick, which is the winner of the one before.
    pub(super) leaders: [Seat; 18],
    pub(super) tricks_won: PerSeat<u8>,
}

impl Table {
    /// The table before the cards of `round` are dealt.
    pub(super) fn new(rules: Rules, round: u16) -> Table {
        Table {
            rules,
            phase: Phase::Dealing,
            turn: None,
            round,
            rounds_played: 0,
            scores: PerSeat::new(rules.seat_count()),
            winner: None,
            auction: Auction::NEW,
            contract: None,
            trump: None,
            called: None,
            called_from: None,
            plays: [Card::FILLER; 52],
            on_table: 0,
            tricks_played: 0,
            leaders: [Seat::default(); 18],
            tricks_won: PerSeat::new(rules.seat_count()),
        }
    }

    /// The rules of this game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What the game is waiting for.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The seat to act. There is none between rounds or after the game.
    #[inline]
    pub fn turn(&self) -> Option<Seat> {
        self.turn
    }

    /// The number of this deal, from 0. Deals that all passed are counted too.
    pub fn round(&self) -> u16 {
        self.round
    }

    /// The rounds that were played out and scored.
    pub fn rounds_played(&self) -> u16 {
        self.rounds_played
    }

    /// The seat that deals this round.
    pub fn dealer(&self) -> Seat {
        let seats = self.rules.seat_count();
        Seat::default().after(usize::from(self.round) % seats, seats)
    }

    pub(crate) fn first_bidder(&self) -> Seat {
        match self.rules.switches().first_bid {
            FirstBid::Forehand => self.dealer().after(1, self.rules.seat_count()),
            FirstBid::Dealer => self.dealer(),
        }
    }

    /// Each seat's total.
    pub fn scores(&self) -> PerSeat<Points> {
        self.scores
    }

    /// The winner of a finished game.
    pub fn winner(&self) -> Option<Seat> {
        self.winner
    }

    /// How this round came out, once its last trick is played.
    pub fn result(&self) -> Option<RoundResult> {
        let contract = self.contract.filter(|_| self.tricks_played() == self.rules.tricks())?;
        Some(RoundResult::new(&self.rules, contract, self.partner(), self.tricks_won))
    }

    /// Whether the seat has left this round's auction.
    pub fn has_passed(&self, seat: Seat) -> bool {
        self.auction.passed & seat.bit() != 0
    }

    /// The standing bid and its seat.
    pub fn highest_bid(&self) -> Option<(Seat, Bid)> {
        self.auction.highest
    }

    /// This round's bids and passes in order. A round resumed from one of the original's saved
    /// states has no such record.
    pub fn bids(&self) -> Option<impl Iterator<Item = (Seat, Bid)> + Clone + '_> {
        self.auction.history()
    }

    /// The declarer and his bid, once the auction is over.
    #[inline]
    pub fn contract(&self) -> Option<Contract> {
        self.contract
    }

    /// The trump suit, once it is named.
    #[inline]
    pub fn trump(&self) -> Option<Suit> {
        self.trump
    }

    /// The called card.
    #[inline]
    pub fn called(&self) -> Option<Card> {
        self.called
    }

    /// The seat that played the called card, once it has fallen.
    pub(crate) fn called_from(&self) -> Option<Seat> {
        self.called_from
    }

    /// The declarer's partner, once the called card has fallen.
    #[inline]
    pub fn partner(&self) -> Option<Seat> {
        self.called_from.filter(|_| !self.is_alone())
    }

    /// Whether there is a contract, and it is played without a partner.
    #[inline]
    pub(crate) fn is_alone(&self) -> bool {
        self.contract.is_some_and(|contract| self.rules.is_alone(contract.bid))
    }

    /// The tricks that each seat has taken in this round.
    pub fn tricks_won(&self) -> PerSeat<u8> {
        self.tricks_won
    }

    /// The number of whole tricks in this round.
    #[inline]
    pub fn tricks_played(&self) -> usize {
        self.tricks_played.into()
    }

    /// This round's whole tricks, each with its winner.
    pub fn tricks(&self) -> impl DoubleEndedIterator<Item = (Trick, Seat)> + Clone + '_ {
        let seats = self.rules.seat_count();
        (0..self.tricks_played())
            .map(move |index| (self.trick_at(index, seats), self.leaders[index + 1]))
    }

    /// The trick in progress. It has no cards before the lead, or outside card play.
    #[inline]
    pub fn current_trick(&self) -> Trick {
        self.trick_at(self.tricks_played(), self.on_table.into())
    }

    #[inline]
    fn trick_at(&self, index: usize, cards: usize) -> Trick {
        let seats = self.rules.seat_count();
        Trick::new(self.leaders[index], seats, &self.plays[index * seats..][..cards])
    }

    /// The suit led to the trick in progress.
    #[inline]
    pub(crate) fn led_suit(&self) -> Option<Suit> {
        (self.on_table > 0)
            .then(|| self.plays[self.tricks_played() * self.rules.seat_count()].suit())
    }

    #[inline]
    pub(super) fn play_count(&self) -> usize {
        self.tricks_played() * self.rules.seat_count() + usize::from(self.on_table)
    }

    /// The cards played in this round, those on the table included.
    pub fn played(&self) -> CardSet {
        self.plays[..self.play_count()].iter().copied().collect()
    }

    /// How many cards each seat holds.
    pub fn hand_sizes(&self) -> PerSeat<u8> {
        let seats = self.rules.seat_count();
        let (left, leader) =
            (self.rules.tricks() - self.tricks_played(), self.leaders[self.tricks_played()]);
        PerSeat::from_fn(seats, |seat| match self.phase {
            Phase::Dealing => 0,
            Phase::Discard if self.turn == Some(seat) => (left + self.rules.kitty_size()) as u8,
            _ => left as u8 - u8::from(seat.counted_from(leader, seats) < self.on_table.into()),
        })
    }
}
