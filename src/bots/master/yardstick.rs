//! A fixed player to measure others by: the networks of `expert`, with no search, and with no thought of the score.
//!
//! It has one move for each view, so a deal has one outcome with it in every seat. A move is worth what it changes in that outcome.

use super::bidding::{Auction, Style};
use super::manner::Version;
use super::network::best;
use super::reader::Reader;
use super::round::{Round, usual_declaration};
use super::trails::Trails;
use super::vectors::with_vectors;
use super::weights::SHIPPED;
use super::which_bid::Rivals;
use super::which_card::{distinct_cards, own_round};
use crate::bots::knowledge::{Knowledge, above};
pub(crate) use crate::bots::pimc::Declaration;
use crate::bots::sampler::{Sampler, World};
use crate::cards::{Card, CardSet};
use crate::deal::{Draws, Seed};
use crate::engine::Phase;
use crate::rules::{Bid, PerSeat, Points, Rules};

/// A discard is worth nothing apart from the trump that was meant with it, so the two are one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    Bid(Bid),
    Declare(Declaration),
    Play(Card),
}

pub(crate) fn favourite(known: &Knowledge<'_>) -> Move {
    match known.table.contract() {
        None => Move::Bid(favourite_bid(&Auction::of(known.table), known.hand)),
        Some(contract) if known.table.phase() != Phase::Play => {
            Move::Declare(usual_declaration(known.rules(), contract.bid, known.hand))
        }
        Some(_) => {
            let round = own_round(&Round::of(known.table), known);
            let (cards, scores): (Vec<_>, Vec<_>) = match round.choices() {
                one if one.len() == 1 => (one.iter().collect(), vec![0]),
                choices => Version::Second.rate(&round, choices).into_iter().unzip(),
            };
            Move::Play(cards[best(&scores)])
        }
    }
}

fn favourite_bid(auction: &Auction, hand: CardSet) -> Bid {
    with_vectors(
        #[inline(always)]
        || {
            let menu = auction.describe(hand);
            menu.choices[best(&SHIPPED.bidders[Style::Shrewd as usize].scores(&menu))].0
        },
    )
}

/// Whether two legal moves differ at most in cards that the seat knows to be equal.
pub(crate) fn are_alike(known: &Knowledge<'_>, moves: [Move; 2]) -> bool {
    let lowest_equal =
        |card: Card| (distinct_cards(known).in_suit(card.suit()) - above(card)).highest();
    match moves {
        [Move::Play(one), Move::Play(other)] => {
            one == other || lowest_equal(one) == lowest_equal(other)
        }
        [one, other] => one == other,
    }
}

/// Deals that fit the view, each as likely as the others' bids and cards make it.
pub(crate) fn likely_deals(
    known: &Knowledge<'_>,
    key: &Seed,
) -> impl Iterator<Item = World> + use<> {
    let (phase, hand, sampler, mut draws) =
        (known.table.phase(), known.hand, Sampler::new(known), Draws::new(key));
    // The first version expects more kinds of bidder, as a club has.
    let rivals = (phase == Phase::Auction).then(|| Rivals::new(known, Version::First, true));
    let reader = (phase == Phase::Play).then(|| Reader::new(known, Version::Second));
    std::iter::repeat_with(move || match (&rivals, &reader) {
        (Some(rivals), _) => rivals.deal(hand, &mut draws).1,
        (_, Some(reader)) => reader.likely(sampler.draw(&mut draws), &mut draws),
        _ => sampler.draw(&mut draws),
    })
}

/// Gives for a deal the points that each of two moves ends in.
pub(crate) fn outcomes(
    known: &Knowledge<'_>,
    moves: [Move; 2],
) -> impl Fn(&World) -> [PerSeat<Points>; 2] + use<> {
    let (table, rules) = (*known.table, *known.rules());
    let played = (table.phase() == Phase::Play).then(|| Round::of(&table));
    let auction = table.contract().is_none().then(|| Auction::of(&table));
    move |world| {
        let (mut trails, mut first) = (Trails::default(), None);
        moves.map(|chosen| match (chosen, auction, table.contract(), played) {
            (Move::Bid(bid), Some(auction), ..) => {
                let contract = conclude(auction, bid, world);
                let known = first.filter(|&(other, _)| other == contract).map(|(_, points)| points);
                first
                    .insert((contract, known.unwrap_or_else(|| points_of(&rules, contract, world))))
                    .1
            }
            (Move::Declare(Declaration { discard, trump, called }), _, Some(contract), _) => {
                let mut world = *world;
                world.hands[contract.declarer.index()] -= discard;
                world.face_down |= discard;
                let round = Round::declared(&rules, contract, trump, called).in_world(&world);
                Version::Second.play_out(round, &mut Trails::default()).points
            }
            (Move::Play(card), .., Some(round)) => {
                let mut round = round.in_world(world);
                round.play(card);
                Version::Second.play_out(round, &mut trails).points
            }
            _ => unreachable!("a move is of its table's phase"),
        })
    }
}

fn conclude(mut auction: Auction, mut bid: Bid, world: &World) -> Option<crate::Contract> {
    while auction.say(bid) {
        bid = favourite_bid(&auction, world.hands[auction.turn.index()]);
    }
    auction.highest
}

fn points_of(rules: &Rules, contract: Option<crate::Contract>, world: &World) -> PerSeat<Points> {
    contract.map_or(PerSeat::new(rules.seat_count()), |contract| {
        Version::Second
            .play_out(Round::after_auction(rules, contract, *world), &mut Trails::default())
            .points
    })
}

/// A seat's mean points for a deal, with the yardstick in every seat.
#[cfg(feature = "server")]
pub(crate) fn par(rules: &Rules) -> f64 {
    const DEALS: u64 = 8192;
    let quarters = |number| {
        let seed = Seed::for_simulation(0).derive("par", number);
        let game = crate::Game::new(*rules, crate::Deals::Seeded(seed))
            .expect("a full seed fits all rules");
        let (auction, world) = (Auction::of(game.table()), World::of(&game));
        let contract =
            conclude(auction, favourite_bid(&auction, world.hands[auction.turn.index()]), &world);
        points_of(rules, contract, &world)
            .iter()
            .map(|points| i64::from(points.quarters()))
            .sum::<i64>()
    };
    (0..DEALS).map(quarters).sum::<i64>() as f64 / (4 * DEALS * rules.seat_count() as u64) as f64
}
