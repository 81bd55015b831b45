//! The two shuffles. Both are frozen, and specified in `docs/format.md`.

use arrayvec::ArrayVec;

use super::{Deal, Draws, Seed};
use crate::cards::Card;
use crate::rules::{PerSeat, Rules};

type Deck = ArrayVec<Card, 52>;

pub(super) fn seeded(rules: &Rules, seed: &Seed, round: u16) -> Deal {
    let mut deck: Deck = rules.deck().iter().collect();
    Draws::new(&seed.derive("deal", round.into())).shuffle(&mut deck);
    hand_out(rules, &deck)
}

pub(super) fn original(rules: &Rules, seed: u32, round: u16) -> Deal {
    let mut state = seed.wrapping_add((u32::from(round) + 1).wrapping_mul(2_654_435_761));
    let mut deck: Deck = rules.deck().iter().collect();
    for last in (1..deck.len()).rev() {
        let other = (u64::from(mulberry32(&mut state)) * (last as u64 + 1)) >> 32;
        deck.swap(last, other as usize);
    }
    hand_out(rules, &deck)
}

fn mulberry32(state: &mut u32) -> u32 {
    *state = state.wrapping_add(0x6D2B_79F5);
    let mut mixed = (*state ^ *state >> 15).wrapping_mul(*state | 1);
    mixed ^= mixed.wrapping_add((mixed ^ mixed >> 7).wrapping_mul(mixed | 61));
    mixed ^ mixed >> 14
}

fn hand_out(rules: &Rules, deck: &[Card]) -> Deal {
    let (seats, each) = (rules.seat_count(), rules.tricks());
    Deal {
        hands: PerSeat::from_fn(seats, |seat| {
            deck[seat.index() * each..][..each].iter().copied().collect()
        }),
        kitty: deck[seats * each..].iter().copied().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pearson's statistic for how often each card ends in each place of the deck.
    fn chi_squared(shuffle: impl Fn(&mut Draws, &mut [usize])) -> f64 {
        const SHUFFLES: u64 = 52_000;
        let mut counts = [[0.0; 52]; 52];
        for round in 0..SHUFFLES {
            let mut deck: Vec<usize> = (0..52).collect();
            shuffle(&mut Draws::new(&Seed::for_simulation(1).derive("deal", round)), &mut deck);
            deck.iter().enumerate().for_each(|(place, &card)| counts[place][card] += 1.0);
        }
        let expected = SHUFFLES as f64 / 52.0;
        counts.iter().flatten().map(|count| (count - expected).powi(2) / expected).sum()
    }

    /// A fair shuffle gives 2,652 on average, with a deviation of 74.
    const FAIR: std::ops::Range<f64> = 2350.0..2950.0;

    #[test]
    fn every_card_is_equally_likely_in_every_place() {
        let statistic = chi_squared(|draws, deck| draws.shuffle(deck));
        assert!(FAIR.contains(&statistic), "{statistic}");
    }

    #[test]
    fn the_test_of_fairness_fails_the_classic_biased_shuffle() {
        let statistic =
            chi_squared(|draws, deck| (0..52).for_each(|place| deck.swap(place, draws.below(52))));
        assert!(statistic > FAIR.end, "{statistic}");
    }
}
