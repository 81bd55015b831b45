//! Fits the card network of version 2 by self-play. It begins as that of version 1, twice as wide.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::learner::{Gradient, Learner};
use super::lessons::{any_game, points, world_of};
use crate::bots::master::bidding::{Auction, Bidder, Style};
use crate::bots::master::card_play_2::{CardMenu, FACTS, describe, play_out};
use crate::bots::master::network::{Network, all_odds, best, luck, pick};
use crate::bots::master::round::Round;
use crate::bots::master::vectors::with_vectors;
use crate::bots::master::weights::{SHIPPED, in_steps};
use crate::cards::Card;
use crate::deal::{Deals, Draws, Seed};
use crate::engine::{Game, RoundResult};
use crate::rules::{PerSeat, Rules, Seat};

/// A batch is split in this many parts whatever the threads, so that its sums do not depend on them.
const PARTS: u64 = 2;
const ROUNDS_IN_PART: u64 = 256;
/// The size of the first step. It falls evenly to nothing.
const RATE: f32 = 0.003;
/// The points by which a card must be better to be twice as likely.
const CARD_POINTS: f32 = 0.04;
/// A contract is made or lost by one trick in few deals, which makes a noisy lesson. So its points count
/// in part, and each trick of the side counts for the rest.
const SHARE_OF_POINTS: f32 = 0.45;

/// Gives the file of the network. `progress` is called after each step.
pub(super) fn fit(seed: Seed, steps: u32, mut progress: impl FnMut()) -> Vec<u8> {
    let mut network = widened(&mut Draws::new(&seed.derive("weights", 0)));
    let mut parts: Vec<_> = (0..PARTS).map(|_| Gradient::new(&network)).collect();
    let mut learner = Learner::new(&network);
    for step in 0..steps {
        let seed = seed.derive("step", step.into());
        parts.par_iter_mut().enumerate().for_each(|(part, gradient)| {
            for number in 0..ROUNDS_IN_PART {
                let seed = seed.derive("deal", number * PARTS + part as u64);
                let mut draws = Draws::new(&seed);
                if let Some(round) = declared(seed, &mut draws) {
                    with_vectors(
                        #[inline(always)]
                        || learn(gradient, &network, round, &mut draws),
                    );
                }
            }
        });
        learner.step(&mut network, parts.iter_mut(), RATE * (steps - step) as f32 / steps as f32);
        progress();
    }
    in_steps(&network)
}

/// Version 1's rows in the first half, where the new facts begin with no say, and chance in the second.
fn widened(draws: &mut Draws) -> Network<128> {
    let mut network = Network::from_fn(FACTS, || draws.below(61) as i16 - 30);
    let (output, facts) = SHIPPED.cards.rows.split_last().expect("it has rows");
    for (place, row) in network.rows.iter_mut().enumerate() {
        let old = if place == FACTS { Some(output) } else { facts.get(place) };
        row.0[..64].copy_from_slice(&old.map_or([0; 64], |old| old.0));
    }
    network
}

/// A round before its first card, unless all pass. Most have the standard rules and bold bidders.
fn declared(seed: Seed, draws: &mut Draws) -> Option<Round> {
    let game = match draws.below(3) {
        0 => Game::new(Rules::STANDARD, Deals::Seeded(seed)).expect("a full seed fits all rules"),
        _ => any_game(seed, draws),
    };
    let styles = if draws.below(4) == 0 { &Style::FIELD[..] } else { &[Style::Shrewd] };
    let bidders = PerSeat::from_fn(game.hands().len(), |seat| Bidder {
        hand: game.hands()[seat.index()],
        style: styles[draws.below(styles.len())],
        luck: luck(draws),
    });
    let auction = Auction::of(game.table());
    let first = bidders[auction.turn.index()];
    let menu = auction.describe(first.hand);
    // An odd bid now and then brings contracts that the networks would never meet.
    let place = match draws.below(100) {
        0 => draws.below(menu.choices.len()),
        _ => pick(&all_odds(&SHIPPED.bidders[first.style as usize].scores(&menu)), first.luck),
    };
    let contract = auction.conclude(menu.choices[place].0, &SHIPPED, &bidders)?;
    let mut round = Round::after_auction(game.table().rules(), contract, world_of(&game));
    round.spoiler = match draws.below(40) {
        0 | 1 => round.partner(),
        2 => Some(round.turn),
        _ => None,
    };
    Some(round)
}

/// Plays a round. At each turn the likely cards are played out on the real cards.
#[inline(always)]
fn learn(
    gradient: &mut Gradient<128>,
    network: &Network<128>,
    mut round: Round,
    draws: &mut Draws,
) {
    let mut menu = CardMenu::default();
    // How the round ends if each seat plays its best card from here, where a playout has shown it.
    let mut foreseen: Option<RoundResult> = None;
    while !round.is_over() {
        let (seat, choices) = (round.turn, round.choices());
        let mut card = choices.lowest().expect("the seat has a card");
        if choices.len() > 1 {
            describe(&round, choices, &mut menu);
            let scores = network.scores(&menu);
            let favourite = menu.choices[best(&scores)].0;
            let mut results: ArrayVec<(Card, RoundResult), 21> =
                foreseen.map(|it| (favourite, it)).into_iter().collect();
            gradient.reinforce(network, &menu, CARD_POINTS, draws, |card| {
                let result = foreseen.filter(|_| card == favourite).unwrap_or_else(|| {
                    let mut next = round;
                    next.play(card);
                    results.push((card, play_out(network, next, &mut Default::default())));
                    results[results.len() - 1].1
                });
                match round.spoiler == Some(seat) {
                    true => -reward(&result, result.contract.declarer),
                    false => reward(&result, seat),
                }
            });
            let place = match draws.below(40) {
                0 => draws.below(menu.choices.len()),
                _ => pick(&all_odds(&scores), luck(draws)),
            };
            card = menu.choices[place].0;
            foreseen = results.iter().find(|(tried, _)| *tried == card).map(|&(_, result)| result);
        }
        round.play(card);
    }
}

/// A trick is worth about this many points to each role, on average.
fn reward(result: &RoundResult, seat: Seat) -> f32 {
    let side = f32::from(result.side_tricks);
    let by_tricks = match () {
        () if seat == result.contract.declarer => 7.0 * side,
        () if Some(seat) == result.partner => 2.0 * side,
        () => f32::from(result.tricks_won[seat.index()]) - 4.0 * side,
    };
    SHARE_OF_POINTS * points(result, seat) + (1.0 - SHARE_OF_POINTS) * by_tricks
}
