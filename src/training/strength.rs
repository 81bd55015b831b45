//! The original's test of card play, on the original's deals.

use std::io;

use super::estimate::Samples;
use super::round::{play_round, seat_all};
use super::trials::run_trials;
use super::{Entrant, Estimate, Forfeit};
use crate::cards::Suit;
use crate::deal::{Deals, Seed};
use crate::engine::{Action, Game};
use crate::rules::{Bid, Rules, Seat};

const RULES: Rules = Rules::STANDARD;
const DECLARER: Seat = Seat::new(0).unwrap();
const PARTNER: Seat = Seat::new(2).unwrap();

/// The tricks that seats 0 and 2 take of 12, when the seats that the entrant lacks play at random.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strength {
    /// With the entrant in seats 0 and 2. More is better.
    pub attack: Estimate,
    /// With the entrant in seats 1 and 3. Fewer is better.
    pub defence: Estimate,
    /// With the entrant in no seat.
    pub random: Estimate,
    /// The rounds that it forfeited. Its opponents get every trick of those.
    pub forfeits: u64,
    /// The first of them.
    pub first_forfeit: Option<Forfeit>,
}

/// Measures card play alone, in a contract of 7 that is fixed for each deal. `progress` is called
/// after each deal. It fails only if the system cannot start a process.
pub fn strength(entrant: &Entrant, deals: u32, progress: impl Fn() + Sync) -> io::Result<Strength> {
    let random: Entrant = "random".parse().expect("random is a bot");
    let play = |index: u32| {
        let seed = (index + 1).wrapping_mul(13).wrapping_add(3);
        let outcomes = [
            play_cards(seed, entrant, &random)?,
            play_cards(seed, &random, entrant)?,
            play_cards(seed, &random, &random)?,
        ];
        progress();
        Ok(outcomes)
    };
    let (mut samples, mut forfeits, mut first_forfeit) = (<[Samples; 3]>::default(), 0, None);
    run_trials(deals, &[entrant], play, |outcomes| {
        for (samples, outcome) in samples.iter_mut().zip(outcomes) {
            let tricks = outcome.unwrap_or_else(|forfeit| {
                let tricks = if attacks(forfeit.seat) { 0 } else { RULES.tricks() as u8 };
                forfeits += 1;
                first_forfeit.get_or_insert(forfeit);
                tricks
            });
            samples.add(tricks.into(), 1);
        }
    })?;
    let [attack, defence, random] = samples.map(|samples| samples.estimate());
    Ok(Strength { attack, defence, random, forfeits, first_forfeit })
}

fn attacks(seat: Seat) -> bool {
    seat == DECLARER || seat == PARTNER
}

/// The attack's tricks.
fn play_cards(seed: u32, attack: &Entrant, defence: &Entrant) -> io::Result<Result<u8, Forfeit>> {
    let keys = Seed::for_simulation(seed.into());
    let mut seats =
        seat_all(&RULES, &keys, None, |seat| if attacks(seat) { attack } else { defence })?;
    let outcome = play_round(&mut at_first_lead(seed), &mut seats);
    Ok(outcome.map(|result| result.expect("the round has a contract").side_tricks))
}

fn at_first_lead(seed: u32) -> Game {
    let mut game = Game::new(RULES, Deals::Original(seed)).expect("the deck is whole");
    let (hands, kitty) = (game.hands(), game.face_down());
    let partners = hands[PARTNER.index()];
    let pair = hands[DECLARER.index()] | partners;
    // Of equals the last is taken, so the suits go backwards.
    let called = (Suit::ALL.into_iter().rev())
        .filter_map(|suit| partners.in_suit(suit).highest())
        .max_by_key(|card| pair.in_suit(card.suit()).len())
        .expect("the partner has cards");

    while let (None, Some(seat)) = (game.table().contract(), game.table().turn()) {
        let bid = if seat == DECLARER { Bid::Tricks(7) } else { Bid::Pass };
        game.advance(Action::Bid { seat, bid }).expect("no other seat bids");
    }
    game.advance(Action::Discard { seat: DECLARER, cards: kitty }).expect("he took the kitty");
    let choice = Action::Choose { seat: DECLARER, trump: called.suit(), called: Some(called) };
    game.advance(choice).expect("the partner holds the card");
    game
}
