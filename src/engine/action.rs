use super::Phase;
use crate::cards::{Card, CardSet, Suit};
use crate::rules::{Bid, Seat};

/// A move. Its JSON is the original's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Action {
    /// `BUD`: a bid or a pass.
    Bid { seat: Seat, bid: Bid },
    /// `VRAK`: the declarer's discard. It is the one action that other seats must not see.
    Discard { seat: Seat, cards: CardSet },
    /// `VELG`: the declarer names trump and calls a card.
    Choose { seat: Seat, trump: Suit, called: Option<Card> },
    /// `SPILL`: a card to the trick.
    Play { seat: Seat, card: Card },
    /// `NESTE`: on to the next round. Any seat may ask for it.
    Next,
}

impl Action {
    /// The seat that acts. [`Action::Next`] has none.
    pub fn seat(&self) -> Option<Seat> {
        match *self {
            Action::Bid { seat, .. }
            | Action::Discard { seat, .. }
            | Action::Choose { seat, .. }
            | Action::Play { seat, .. } => Some(seat),
            Action::Next => None,
        }
    }

    pub(super) fn phase(&self) -> Phase {
        match self {
            Action::Bid { .. } => Phase::Auction,
            Action::Discard { .. } => Phase::Discard,
            Action::Choose { .. } => Phase::Choose,
            Action::Play { .. } => Phase::Play,
            Action::Next => Phase::RoundOver,
        }
    }
}
