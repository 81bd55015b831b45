//! What cannot be seen through the public API. `tests/solver` checks the answers.

use super::{Position, Solver};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::{Draws, Seed};
use crate::rules::{PerSeat, Seat};

/// A deal in which seat 0 has the trumps that he would choose, mostly with a partner.
pub(super) fn random_position(draws: &mut Draws, seats: usize, cards: usize) -> Position {
    let mut deck: Vec<Card> = CardSet::DECK.iter().collect();
    draws.shuffle(&mut deck);
    let hands: PerSeat<CardSet> = PerSeat::from_fn(seats, |seat| {
        deck[seat.index() * cards..][..cards].iter().copied().collect()
    });
    let longest = Suit::ALL.into_iter().max_by_key(|&suit| hands[0].in_suit(suit).len());
    let trump = [None, Some(Suit::Spades), Some(Suit::Hearts)]
        .get(draws.below(12))
        .copied()
        .unwrap_or(longest);
    let team = if draws.below(12) == 0 { 1 } else { 1 | 2 << draws.below(seats - 1) };
    let leader = Seat::new(draws.below(seats) * draws.below(2)).unwrap();
    Position {
        hands,
        trump,
        leader,
        team,
        trick: Default::default(),
        first_trick: false,
        called: None,
    }
}

#[test]
fn memory_stays_under_its_cap_and_changes_no_answer() {
    const CAP: usize = 100_000;
    let mut draws = Draws::new(&Seed::for_simulation(1));
    let (mut small, mut large) = (Solver::with_memory(CAP), Solver::new());
    for (seats, cards) in [(3, 11), (4, 9), (5, 8), (6, 7)].repeat(5) {
        let position = random_position(&mut draws, seats, cards);
        assert_eq!(small.cards(&position), large.cards(&position));
        assert!(small.search.table.bytes() <= CAP);
    }
    assert!(large.search.table.bytes() > 4 * CAP, "the positions must overflow the small table");
}
