//! The bid.

use super::Declaration;
use crate::bots::Candidate;
use crate::bots::greedy::{discard_for, suits_by_strength};
use crate::bots::knowledge::Knowledge;
use crate::bots::playout::Judge;
use crate::bots::sampler::World;
use crate::bots::study::Question;
use crate::deal::Draws;
use crate::engine::Action;
use crate::rules::{Bid, Rules, Seat};
use crate::solver::{Position, Stopped};

/// A decision that the clock cut shorter than this cannot tell 99% from luck.
pub(crate) const WORLDS_FOR_BIG_BID: u32 = 8;

/// The share of the worlds in which AMERIKANER or SOLO must be made.
pub(crate) fn percent_for_big_bid(bid: Bid) -> u32 {
    if bid == Bid::Solo { 99 } else { 85 }
}

struct WhichBid {
    rules: Rules,
    seat: Seat,
    /// The legal raises, rising.
    raises: Vec<Bid>,
}

pub(super) fn question(known: &Knowledge<'_>) -> Result<Box<dyn Question>, Action> {
    let raises: Vec<Bid> = known.table.legal_bids().skip(1).collect();
    if raises.is_empty() {
        return Err(Action::Bid { seat: known.seat, bid: Bid::Pass });
    }
    Ok(Box::new(WhichBid { rules: *known.rules(), seat: known.seat, raises }))
}

impl WhichBid {
    /// The first card of this contract, with the kitty taken and the longest suit as trump.
    fn opening(&self, world: &World, bid: Bid) -> Position {
        let mut hands = world.hands;
        hands[self.seat.index()] |= world.face_down;
        let (hand, alone) = (hands[self.seat.index()], self.rules.is_alone(bid));
        let call = |suit| (self.rules.deck() - hand).in_suit(suit).highest();
        let trump = suits_by_strength(hand)
            .into_iter()
            .find(|&suit| alone || call(suit).is_some())
            .filter(|_| self.rules.has_trump(bid));
        let called = trump.and_then(call).filter(|_| !alone || bid == Bid::Solo);
        Declaration { discard: discard_for(hand, trump, self.rules.kitty_size(), 3), trump, called }
            .position(hands, self.seat, alone)
    }
}

impl Question for WhichBid {
    /// The side's tricks, then whether each raise is made.
    fn judge(
        &self,
        world: &World,
        _: &mut Draws,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped> {
        let all = self.rules.tricks();
        let tricks = judge.tricks(self.opening(world, Bid::Tricks(1)))?;
        let mut numbers = vec![tricks as i64];
        for &bid in &self.raises {
            numbers.push(i64::from(match bid {
                // Open hands flatter the declarer by about a trick.
                Bid::Tricks(needed) => tricks > needed.into(),
                _ if self.rules.is_alone(bid) => {
                    tricks == all && judge.tricks(self.opening(world, bid))? == all
                }
                _ => tricks == all,
            }));
        }
        Ok(numbers)
    }

    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>) {
        let count = i64::from(worlds);
        let candidate = |bid, millipoints| Candidate {
            action: Action::Bid { seat: self.seat, bid },
            millipoints,
            millitricks: Some(sums[0] * 1000 / count),
            trump: None,
        };
        let (mut candidates, mut best) = (vec![candidate(Bid::Pass, 0)], (Bid::Pass, 0));
        for (&bid, &made) in self.raises.iter().zip(&sums[1..]) {
            let quarters = i64::from(self.rules.stakes(bid).0.quarters()) * (2 * made - count);
            let is_better = match bid {
                Bid::Tricks(_) => quarters > best.1,
                _ => {
                    worlds >= WORLDS_FOR_BIG_BID
                        && 100 * made >= count * i64::from(percent_for_big_bid(bid))
                }
            };
            if is_better {
                best = (bid, quarters);
            }
            candidates.push(candidate(bid, quarters * 250 / count));
        }
        (Action::Bid { seat: self.seat, bid: best.0 }, candidates)
    }
}
