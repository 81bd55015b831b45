//! A bid, seen from the tricks that the network expects.

use super::{flag, ratio, times};
use crate::bots::knowledge::Knowledge;
use crate::bots::neat::head::Head;
use crate::bots::neat::network::{ONE, Probe};
use crate::bots::neat::player::Question;
use crate::rules::Bid;

pub(crate) const BID_INPUTS: usize = 28;
/// The points that a bid's rating of 1 stands for.
pub(crate) const POINTS_PER_UNIT: i32 = 16;

/// `expected` is the hand's tricks as declarer, in units of [`ONE`].
pub(crate) fn bids(known: &Knowledge<'_>, expected: i32) -> impl Question<Bid> {
    let (table, rules) = (known.table, known.rules());
    let (seats, tricks) = (rules.seat_count(), rules.tricks());
    let standing = table.highest_bid().map(|(_, bid)| bid);
    let rivals = rules.seats().filter(|&seat| !table.has_passed(seat)).count() - 1;
    // How a number of tricks compares with three quarters of them, in quarters of them.
    let level = move |number: i32| 4 * number / tricks as i32 - 3 * ONE;
    let strength = level(expected);
    let honours = known.hand.iter().map(|card| usize::from(card.rank().saturating_sub(12))).sum();
    let least_raise = table.legal_bids().nth(1);

    table.legal_bids().map(move |bid| {
        let head = match bid {
            Bid::Pass => Head::PASS,
            Bid::Tricks(_) => Head::NUMBER,
            _ if rules.is_alone(bid) => Head::ALONE,
            _ => Head::AMERIKANER,
        };
        // A pass is described by the contract that it lets stand.
        let contract = if bid == Bid::Pass { standing } else { Some(bid) };
        let needed = contract.map_or(0, |bid| ONE * rules.tricks_needed(bid) as i32);
        let quarters = contract.map_or(0, |bid| rules.stakes(bid).0.quarters().min(4 * 100));
        let stake = ONE * quarters / (4 * POINTS_PER_UNIT);
        let spare = (expected - needed).clamp(-4 * ONE, 3 * ONE);
        let with_spare = |tricks: i32| times(stake, (ONE - (spare - tricks * ONE).abs()).max(0));
        let level = level(needed).max(-ONE);
        let room = times((-level).max(0), ratio(rivals, seats - 1));
        let inputs: [i32; BID_INPUTS] = [
            ONE,
            with_spare(-4),
            with_spare(-3),
            with_spare(-2),
            with_spare(-1),
            with_spare(0),
            with_spare(1),
            with_spare(2),
            with_spare(3),
            level,
            level.max(0),
            (level + ONE / 3).min(0),
            room,
            times(room, strength),
            strength,
            times(level, strength),
            ratio(rivals, seats - 1),
            times(level, ratio(rivals, seats - 1)),
            flag(rivals == 0),
            flag(standing.is_none()),
            flag(Some(bid) == least_raise),
            flag(needed == ONE * tricks as i32),
            ratio(honours, 4) - ratio(3, seats),
            flag(seats == 3),
            flag(seats == 5),
            flag(seats == 6),
            flag(!rules.switches().kitty),
            flag(rules.switches().declarer_factor == 1),
        ];
        (bid, Probe::new(head, inputs))
    })
}
