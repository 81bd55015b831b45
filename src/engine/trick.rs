use crate::cards::{Card, Suit};
use crate::rules::{MAX_SEATS, Seat};

/// The cards of one trick, whole or begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trick {
    cards: [Card; MAX_SEATS],
    played: u8,
    leader: Seat,
    seats: u8,
}

impl Trick {
    #[inline]
    pub(super) fn new(leader: Seat, seats: usize, played: &[Card]) -> Trick {
        let cards = std::array::from_fn(|place| played.get(place).copied().unwrap_or(Card::FILLER));
        Trick { cards, played: played.len() as u8, leader, seats: seats as u8 }
    }

    /// The seat that led, or is to lead.
    pub fn leader(&self) -> Seat {
        self.leader
    }

    /// The cards in the order of play.
    #[inline]
    pub fn cards(&self) -> &[Card] {
        &self.cards[..usize::from(self.played)]
    }

    /// Each card with the seat that played it, in the order of play.
    #[inline]
    pub fn plays(&self) -> impl Iterator<Item = (Seat, Card)> + Clone + use<> {
        let Trick { cards, played, leader, seats } = *self;
        (0..usize::from(played)).map(move |place| (leader.after(place, seats.into()), cards[place]))
    }

    /// The seat and card that hold the trick so far (REGLER.md § 7).
    #[inline]
    pub fn best(&self, trump: Option<Suit>) -> Option<(Seat, Card)> {
        self.plays().reduce(|best, play| if play.1.beats(best.1, trump) { play } else { best })
    }
}
