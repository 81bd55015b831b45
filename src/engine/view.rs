use super::{Legal, Phase, Table};
use crate::cards::CardSet;
use crate::rules::Seat;

/// What one seat, or a spectator, knows of a game. It is all that a bot gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub(super) table: Table,
    pub(super) seat: Option<Seat>,
    pub(super) hand: CardSet,
    pub(super) discard: CardSet,
}

impl View {
    /// What everybody knows.
    #[inline]
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Whose view this is. A spectator has no seat.
    #[inline]
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// The seat's own cards.
    #[inline]
    pub fn hand(&self) -> CardSet {
        self.hand
    }

    /// What the seat itself discarded in this round.
    #[inline]
    pub fn discard(&self) -> CardSet {
        self.discard
    }

    /// Whether the game waits for this seat.
    #[inline]
    pub fn is_to_act(&self) -> bool {
        self.seat.is_some() && self.seat == self.table.turn
    }

    /// The view of a game that was stopped from outside.
    #[cfg(feature = "store")]
    pub(crate) fn without_turn(mut self) -> View {
        self.table.turn = None;
        self
    }

    /// The seat's legal actions, when the game waits for it.
    pub fn legal(&self) -> Option<Legal> {
        self.is_to_act().then(|| self.table.legal(self.hand, self.discard))
    }

    /// The cards that the seat may play now: none, unless the game waits for its card.
    #[inline]
    pub fn legal_cards(&self) -> CardSet {
        if self.is_to_act() && self.table.phase == Phase::Play {
            self.table.legal_cards(self.hand)
        } else {
            CardSet::EMPTY
        }
    }
}
