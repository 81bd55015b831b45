//! Points and the winner (REGLER.md §§ 8 and 9).

use std::cmp::Reverse;

use super::Contract;
use crate::rules::{Bid, PerSeat, Points, Rules, Seat, WinnerRule};

/// How a round came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundResult {
    /// The declarer and his bid.
    pub contract: Contract,
    /// The declarer's partner, unless he played alone.
    pub partner: Option<Seat>,
    /// The tricks that each seat took.
    pub tricks_won: PerSeat<u8>,
    /// The tricks of the declarer and his partner together.
    pub side_tricks: u8,
    /// Whether the contract was made.
    pub made: bool,
    /// What each seat won or lost.
    pub points: PerSeat<Points>,
}

/// All that is known of a table whose cards are not recorded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scoreboard {
    pub(crate) scores: PerSeat<Points>,
    pub(crate) round: u16,
    pub(crate) rounds_played: u16,
    /// Once the game is over, its winner.
    pub(crate) end: Option<Option<Seat>>,
}

impl RoundResult {
    pub(crate) fn new(
        rules: &Rules,
        contract: Contract,
        partner: Option<Seat>,
        tricks_won: PerSeat<u8>,
    ) -> RoundResult {
        RoundResult::out_of(rules.tricks() as u8, rules, contract, partner, tricks_won)
    }

    /// A table with jokers has another number of tricks than the rules give.
    #[inline]
    pub(crate) fn out_of(
        tricks: u8,
        rules: &Rules,
        contract: Contract,
        partner: Option<Seat>,
        tricks_won: PerSeat<u8>,
    ) -> RoundResult {
        let side_tricks = tricks_won[contract.declarer.index()]
            + partner.map_or(0, |seat| tricks_won[seat.index()]);
        let made = side_tricks >= contract.bid.tricks_needed(tricks);
        let (declarer_stake, partner_stake) = rules.stakes(contract.bid);
        let signed = |stake: Points| if made { stake } else { -stake };
        let points = PerSeat::from_fn(rules.seat_count(), |seat| {
            if seat == contract.declarer {
                signed(declarer_stake)
            } else if Some(seat) == partner {
                signed(partner_stake)
            } else {
                Points::whole(tricks_won[seat.index()].into())
            }
        });
        RoundResult { contract, partner, tricks_won, side_tricks, made, points }
    }
}

impl Rules {
    /// What the declarer and the partner win or lose on a contract.
    pub(crate) fn stakes(&self, contract: Bid) -> (Points, Points) {
        let switches = self.switches();
        let target = i32::from(switches.target);
        match contract {
            Bid::Tricks(tricks) => (
                Points::whole(i32::from(tricks * switches.declarer_factor)),
                Points::whole(tricks.into()),
            ),
            _ if self.is_alone(contract) => (Points::whole(target), Points::ZERO),
            _ => (Points::from_quarters(2 * target), Points::from_quarters(target)),
        }
    }

    /// The winner, if a round with this result ends the game. `scores` and `rounds_played` include it.
    pub(crate) fn winner(
        &self,
        scores: &[Points],
        rounds_played: u16,
        result: &RoundResult,
    ) -> Option<Seat> {
        self.winner_beside(scores, rounds_played, Some(result.contract.declarer), result.partner)
    }

    /// The same, where no more is known of the round than its declaring side, if that.
    pub(crate) fn winner_beside(
        &self,
        scores: &[Points],
        rounds_played: u16,
        declarer: Option<Seat>,
        partner: Option<Seat>,
    ) -> Option<Seat> {
        let switches = self.switches();
        let score = |seat: Seat| scores[seat.index()];
        let side = |seat: Seat| (Some(seat) == declarer, Some(seat) == partner);
        let by_score = |&seat: &Seat| (score(seat), side(seat), Reverse(seat));
        let at_target =
            self.seats().filter(|&seat| score(seat) >= Points::whole(switches.target.into()));
        match (switches.rounds, switches.winner) {
            (Some(rounds), _) if rounds_played < rounds => None,
            (Some(_), _) => self.seats().max_by_key(by_score),
            (None, WinnerRule::Highest) => at_target.max_by_key(by_score),
            (None, WinnerRule::DeclaringSide) => {
                at_target.max_by_key(|seat| (side(*seat), by_score(seat)))
            }
        }
    }
}
