//! Would the others have bid and played as they did, if they held the cards of this world?

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

use super::bidding::{Auction, Style};
use super::card_play::{CardMenu, describe};
use super::network::{CERTAIN, DOUBLING, odds};
use super::round::Round;
use super::vectors::with_vectors;
use super::weights::SHIPPED;
use crate::bots::knowledge::{Knowledge, above, winners};
use crate::bots::sampler::World;
use crate::cards::{Card, CardSet};
use crate::rules::{Bid, MAX_SEATS};

/// The odds of a move that the networks would never make. People do make them.
const SLIP: u32 = CERTAIN / 64;
/// What it costs a world that a seat played a higher card than an equal one.
const NOT_THE_LOWEST: i32 = 4 * DOUBLING;

pub(super) struct Hindsight {
    /// Tells its answers from those of other decisions, in a thread's memory.
    number: u64,
    /// Not the declarer's: the hand that he bid on is lost among the kitty.
    bids: Vec<(Auction, Bid)>,
    /// The others' cards, each with what everybody knew then.
    plays: Vec<(Round, Card)>,
    /// What each seat has played.
    played: [CardSet; MAX_SEATS],
}

/// What a card's fit depends on. One who follows suit minds only that suit, the trumps and her number of sure tricks, so
/// many worlds ask the same.
#[derive(Clone, Copy, Default, PartialEq)]
struct Asked {
    hand: u64,
    discard: u64,
    /// The decision's number, the card's place and those sure tricks.
    rest: u64,
}

const REMEMBERED: usize = 1 << 13;
type Answers = [(Asked, i32)];

impl Hindsight {
    pub(super) fn new(known: &Knowledge<'_>) -> Hindsight {
        let (table, seat) = (known.table, known.seat);
        let contract = table.contract().expect("cards are played under a contract");
        let (mut then, mut bids) = (Auction::opening(table), Vec::new());
        for (speaker, bid) in table.bids().into_iter().flatten() {
            bids.extend((speaker != seat && speaker != contract.declarer).then_some((then, bid)));
            then.say(bid);
        }
        let tricks = table.tricks().map(|(trick, _)| trick).chain([table.current_trick()]);
        let mut round = Round::declared(table.rules(), contract, table.trump(), table.called());
        let (mut plays, mut played) = (Vec::new(), [CardSet::EMPTY; MAX_SEATS]);
        for (player, card) in tricks.flat_map(|trick| trick.plays().collect::<Vec<_>>()) {
            plays.extend((player != seat).then_some((round, card)));
            played[player.index()] |= card;
            round.play(card);
        }
        static COUNT: AtomicU64 = AtomicU64::new(1);
        Hindsight { number: COUNT.fetch_add(1, Ordering::Relaxed), bids, plays, played }
    }

    /// How well the world explains their moves, as a network would score it. The weights of bids and
    /// cards are those that best told the real world from imagined ones.
    pub(super) fn score(&self, mut world: World) -> i32 {
        thread_local!(static ANSWERS: RefCell<Box<Answers>> = RefCell::new(vec![Default::default(); REMEMBERED].into()));
        world.hands.iter_mut().zip(self.played).for_each(|(hand, played)| *hand |= played);
        ANSWERS.with_borrow_mut(|answers| {
            with_vectors(
                #[inline(always)]
                || self.of_bids(&world) * 3 / 2 + self.of_cards(&world, answers) * 7 / 8,
            )
        })
    }

    #[inline(always)]
    fn of_bids(&self, dealt: &World) -> i32 {
        let mut total = 0;
        for (auction, bid) in &self.bids {
            let menu = auction.describe(dealt.hands[auction.turn.index()]);
            let place = menu.choices.iter().position(|(other, _)| other == bid);
            total += fit(&SHIPPED.bidders[Style::Shrewd as usize].scores(&menu), place);
        }
        total
    }

    #[inline(always)]
    fn of_cards(&self, dealt: &World, answers: &mut Answers) -> i32 {
        let (mut menu, mut total) = (CardMenu::default(), 0);
        for (place, (then, card)) in self.plays.iter().enumerate() {
            let hand = dealt.hands[then.turn.index()] & then.unplayed;
            let discard =
                if then.turn == then.contract.declarer { dealt.face_down } else { CardSet::EMPTY };
            let minded = match then.trick {
                Some((led, ..)) if led == card.suit() => {
                    CardSet::of_suit(led)
                        | then.trumps
                        | then.called.map_or(CardSet::EMPTY, CardSet::from)
                }
                _ => CardSet::DECK,
            };
            let sure = winners(hand, then.unplayed - hand - discard).len();
            let rest = self.number << 16 | (place << 8 | sure) as u64;
            let asked =
                Asked { hand: (hand & minded).bits(), discard: (discard & minded).bits(), rest };
            let mix = |hash: u64, word: u64| {
                (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            };
            let slot = &mut answers[(mix(mix(mix(0, rest), asked.discard), asked.hand)
                >> (64 - REMEMBERED.ilog2())) as usize];
            if slot.0 != asked {
                let mut round = *then;
                (round.hands[then.turn.index()], round.discard) = (hand, discard);
                if then.called.is_some_and(|called| hand.contains(called)) && !then.is_alone() {
                    round.partner = Some(then.turn);
                }
                *slot = (asked, fit_of_card(&round, *card, &mut menu));
            }
            total += slot.1;
        }
        total
    }
}

#[inline(always)]
fn fit_of_card(round: &Round, card: Card, menu: &mut CardMenu) -> i32 {
    let choices = round.choices();
    let cost = if choices.contains(card) { 0 } else { NOT_THE_LOWEST };
    if choices.len() < 2 {
        return -cost;
    }
    describe(round, choices, menu);
    let equal = (choices.in_suit(card.suit()) - above(card)).highest();
    let place = menu.choices.iter().position(|&(other, _)| Some(other) == equal);
    // A player who looks ahead strays further from the network's favourite.
    let mut scores = SHIPPED.cards.scores(menu);
    scores.iter_mut().for_each(|score| *score = *score * 2 / 3);
    fit(&scores, place) - cost
}

/// The chance of the choice at `place`, as a score: 0 if it is certain, and a doubling less for each halving.
#[inline(always)]
fn fit(scores: &[i32], place: Option<usize>) -> i32 {
    let top = scores.iter().copied().max().unwrap_or(0);
    let all: u32 = scores.iter().map(|score| odds(top - score)).sum();
    doublings(SLIP + place.map_or(0, |place| odds(top - scores[place]))) - doublings(SLIP + all)
}

/// The logarithm, by a straight line between whole doublings.
#[inline(always)]
fn doublings(number: u32) -> i32 {
    let whole = number.ilog2();
    (whole as i32 - 1) * DOUBLING + ((u64::from(number) * DOUBLING as u64) >> whole) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fit_is_the_logarithm_of_the_chance_and_has_a_floor() {
        let in_doublings =
            |scores: &[i32], place| f64::from(fit(scores, place)) / f64::from(DOUBLING);
        assert_eq!(in_doublings(&[7], Some(0)), 0.0);
        assert!((in_doublings(&[5, 5, 5, 5], Some(2)) + 2.0).abs() < 0.1);
        assert!((in_doublings(&[0, 99 * DOUBLING], Some(0)) + 6.0).abs() < 0.1);
        assert_eq!(fit(&[0, 99 * DOUBLING], None), fit(&[0, 99 * DOUBLING], Some(0)));
    }
}
