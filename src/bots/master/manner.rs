//! What sets the versions of `master`, and the levels that are made of them, apart.

use super::bidding::Style;
use super::network::Network;
use super::round::Round;
use super::trails::Trails;
use super::weights::{CARDS_2, SHIPPED};
use super::{card_play, card_play_2};
use crate::bots::greedy::suits_by_strength;
use crate::cards::{Card, CardSet};
use crate::engine::{RoundResult, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Version {
    First,
    /// It has a larger card network, reads the others better, and drops a move as soon as it has clearly lost.
    Second,
}

impl Version {
    /// The styles of bidding that it expects of a stranger, each as often as it is listed.
    pub(super) fn field(self) -> &'static [Style] {
        use Style::{Careful, Direct, Shrewd};
        match self {
            Version::First => &Style::FIELD,
            Version::Second => {
                &[Shrewd, Shrewd, Shrewd, Shrewd, Shrewd, Shrewd, Shrewd, Shrewd, Direct, Careful]
            }
        }
    }

    pub(super) fn play_out(self, round: Round, trails: &mut Trails) -> RoundResult {
        match self {
            Version::First => card_play::play_out(&SHIPPED.cards, round, trails),
            Version::Second => card_play_2::play_out(&CARDS_2, round, trails),
        }
    }

    /// The network's score of each card.
    pub(super) fn rate(self, round: &Round, choices: CardSet) -> Vec<(Card, i32)> {
        let scores = match self {
            Version::First => {
                let mut menu = card_play::CardMenu::default();
                card_play::describe(round, choices, &mut menu);
                Network::scores(&SHIPPED.cards, &menu)
            }
            Version::Second => {
                let mut menu = card_play_2::CardMenu::default();
                card_play_2::describe(round, choices, &mut menu);
                Network::scores(&CARDS_2, &menu)
            }
        };
        choices.iter().zip(scores).collect()
    }
}

/// What a player keeps in mind of the tricks before the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Memory {
    All,
    /// The trumps, the cards from the jack up, and who has run out of a suit.
    Honours,
    /// The aces and kings alone.
    Aces,
}

impl Memory {
    /// The hand as such a player values it. One who minds only aces and kings underrates a long suit by a card.
    pub(super) fn appraise(self, hand: CardSet) -> CardSet {
        let longest = hand.in_suit(suits_by_strength(hand)[0]);
        match longest.lowest() {
            Some(small) if self == Memory::Aces && longest.len() > 4 => hand - small,
            _ => hand,
        }
    }

    /// The round as such a player believes it to be: a forgotten card may still come.
    pub(super) fn recall(self, table: &Table, mut round: Round) -> Round {
        let earlier = table.tricks().rev().skip(1);
        let mut fallen: CardSet =
            earlier.map(|(trick, _)| trick.cards().iter().copied().collect::<CardSet>()).collect();
        let lowest_kept = match self {
            Memory::All => return round,
            Memory::Honours => {
                fallen -= round.trumps;
                11
            }
            Memory::Aces => {
                round.void = [0; 4];
                13
            }
        };
        round.unplayed |=
            fallen.iter().filter(|card| card.rank() < lowest_kept).collect::<CardSet>();
        round
    }
}
