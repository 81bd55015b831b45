use std::ops::Deref;

use arrayvec::ArrayVec;

use super::{RoundResult, Trick};
use crate::cards::{Card, Suit};
use crate::rules::{Bid, PerSeat, Points, Seat};

/// Something that happened. Every event is public, and its JSON is the original's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// `KORT_GITT`: the cards were dealt.
    Dealt { round: u16 },
    /// `BUD`: a seat raised.
    Bid { seat: Seat, bid: Bid },
    /// `PASS`: a seat left the auction.
    Passed { seat: Seat },
    /// `ALLE_PASSET`: nobody bid.
    AllPassed,
    /// `BUDVINNER`: the auction is over.
    AuctionWon { seat: Seat, bid: Bid },
    /// `VRAKET`: the declarer put cards away, face down.
    Discarded { seat: Seat, count: u8 },
    /// `TRUMF_VALGT`: trump was named.
    TrumpChosen { trump: Suit, called: Option<Card> },
    /// `KORT_SPILT`: a card was played.
    Played { seat: Seat, card: Card },
    /// `MAKKER_AVSLØRT`: the called card fell. On SOLO that makes no partner.
    CalledCardFell { seat: Seat },
    /// `STIKK_FERDIG`: a trick was taken.
    TrickWon { winner: Seat, trick: Trick },
    /// `RUNDE_SLUTT`: the round was scored.
    RoundOver { result: RoundResult, scores: PerSeat<Points> },
    /// `NY_RUNDE`: the deal moved on.
    NewRound { round: u16, dealer: Seat },
    /// `KAMP_SLUTT`: the game is over. Only the limit of 10,000 deals ends it without a winner.
    GameOver { winner: Option<Seat> },
}

/// The events of one action, in order. It is used as a slice, and needs no heap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Events(ArrayVec<Event, 5>);

impl Events {
    /// The last card of a game gives the most: five.
    #[inline]
    pub(crate) fn push(&mut self, event: Event) {
        self.0.push(event);
    }
}

impl Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Events {
    type Item = &'a Event;
    type IntoIter = std::slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
