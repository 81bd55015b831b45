//! Would the others have bid and played as they did, if they held the cards of this world?

use super::bidding::{Auction, Style};
use super::card_play::{CardMenu, describe};
use super::network::{CERTAIN, DOUBLING, odds};
use super::round::Round;
use super::vectors::with_vectors;
use super::weights::SHIPPED;
use crate::bots::knowledge::{Knowledge, above};
use crate::bots::sampler::World;
use crate::cards::Card;
use crate::rules::{Bid, Seat};

/// The odds of a move that the networks would never make. People do make them.
const SLIP: u32 = CERTAIN / 64;
/// What it costs a world that a seat played a higher card than an equal one.
const NOT_THE_LOWEST: i32 = 4 * DOUBLING;

pub(super) struct Hindsight {
    seat: Seat,
    /// The round before its first card.
    start: Round,
    /// Not the declarer's: the hand that he bid on is lost among the kitty.
    bids: Vec<(Auction, Bid)>,
    plays: Vec<(Seat, Card)>,
}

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
        Hindsight {
            seat,
            start: Round::declared(table.rules(), contract, table.trump(), table.called()),
            bids,
            plays: tricks.flat_map(|trick| trick.plays().collect::<Vec<_>>()).collect(),
        }
    }

    /// How well the world explains their moves, as a network would score it. The weights of bids and
    /// cards are those that best told the real world from imagined ones.
    pub(super) fn score(&self, mut world: World) -> i32 {
        self.plays.iter().for_each(|&(seat, card)| world.hands[seat.index()] |= card);
        with_vectors(
            #[inline(always)]
            || self.of_bids(&world) * 3 / 2 + self.of_cards(&world) * 7 / 8,
        )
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
    fn of_cards(&self, dealt: &World) -> i32 {
        let (mut round, mut menu, mut total) = (self.start.in_world(dealt), CardMenu::default(), 0);
        for &(seat, card) in &self.plays {
            if seat != self.seat {
                let choices = round.choices();
                total -= if choices.contains(card) { 0 } else { NOT_THE_LOWEST };
                if choices.len() > 1 {
                    describe(&round, choices, &mut menu);
                    let equal = (choices.in_suit(card.suit()) - above(card)).highest();
                    let place = menu.choices.iter().position(|&(other, _)| Some(other) == equal);
                    // A player who looks ahead strays further from the network's favourite.
                    let mut scores = SHIPPED.cards.scores(&menu);
                    scores.iter_mut().for_each(|score| *score = *score * 2 / 3);
                    total += fit(&scores, place);
                }
            }
            round.play(card);
        }
        total
    }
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
