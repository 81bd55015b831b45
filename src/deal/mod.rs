//! Where the cards come from: seeds, shuffles and deals given by hand.

mod draw;
mod seed;
mod shuffle;

pub(crate) use draw::Draws;
pub use seed::{ParseSeedError, Seed};

use std::fmt;

use crate::cards::{Card, CardSet};
use crate::rules::{PerSeat, Rules, Seat};

/// The source of a game's deals.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deals {
    /// Shuffled from a secret 256-bit seed.
    Seeded(Seed),
    /// Shuffled as `amerikaneren-motor` does. Any player can find such a seed from one hand
    /// in minutes, so it is for auditing that engine's games, never for real play.
    Original(u32),
    /// Shuffled by hand. The game waits for each deal.
    Given,
}

impl Deals {
    /// The deal of this round, unless it is given by hand.
    pub(crate) fn deal(&self, rules: &Rules, round: u16) -> Option<Deal> {
        match self {
            Deals::Seeded(seed) => Some(shuffle::seeded(rules, seed, round)),
            Deals::Original(seed) => Some(shuffle::original(rules, *seed, round)),
            Deals::Given => None,
        }
    }

    pub(crate) fn check(&self, rules: &Rules) -> Result<(), DealError> {
        match self {
            Deals::Original(_) if rules.deck() != CardSet::DECK => Err(DealError::NumericSeed),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Deals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Deals::Seeded(_) => "Seeded(secret)",
            Deals::Original(_) => "Original(secret)",
            Deals::Given => "Given",
        })
    }
}

/// Why cards cannot be dealt so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DealError {
    /// The original never played with a shortened deck, so its shuffle is not defined for one.
    #[error(
        "a numeric seed needs all 52 cards, and these rules drop twos: use a seed of 64 hex digits"
    )]
    NumericSeed,
    #[error("the deal has {given} hands, and the table {seats} seats")]
    HandCount { given: usize, seats: usize },
    #[error("seat {seat} is dealt {given} cards, not {expected}")]
    HandSize { seat: Seat, given: usize, expected: usize },
    #[error("{0} is dealt twice")]
    DealtTwice(Card),
    #[error("{0} is not in the deck under these rules")]
    NotInDeck(Card),
}

/// One round's hands and kitty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Deal {
    hands: PerSeat<CardSet>,
    kitty: CardSet,
}

impl Deal {
    /// A deal with these hands, clockwise from seat 0. The rest of the deck is the kitty.
    pub fn new(rules: &Rules, hands: &[CardSet]) -> Result<Deal, DealError> {
        let (seats, expected, deck) = (rules.seat_count(), rules.tricks(), rules.deck());
        if hands.len() != seats {
            return Err(DealError::HandCount { given: hands.len(), seats });
        }
        let mut kitty = deck;
        for (seat, &hand) in rules.seats().zip(hands) {
            if let Some(card) = (hand - deck).lowest() {
                return Err(DealError::NotInDeck(card));
            }
            if let Some(card) = (hand - kitty).lowest() {
                return Err(DealError::DealtTwice(card));
            }
            if hand.len() != expected {
                return Err(DealError::HandSize { seat, given: hand.len(), expected });
            }
            kitty -= hand;
        }
        Ok(Deal { hands: PerSeat::from_fn(seats, |seat| hands[seat.index()]), kitty })
    }

    /// The hands, clockwise from seat 0.
    pub fn hands(&self) -> PerSeat<CardSet> {
        self.hands
    }

    /// The cards that no seat was dealt.
    pub fn kitty(&self) -> CardSet {
        self.kitty
    }
}

impl fmt::Debug for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Deal(secret)")
    }
}
