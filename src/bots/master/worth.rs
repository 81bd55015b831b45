//! What the outcome of a round is worth to one seat, in thousandths of a point.

use super::Master;
use super::manner::Version;
use super::network::{DOUBLING, odds};
use super::round::Round;
use crate::bots::knowledge::Knowledge;
use crate::engine::{RoundResult, Table};
use crate::rules::{PerSeat, Points, Seat};

/// The seat's points, less the mean of the others'.
pub(crate) fn lead(points: &[Points], seat: Seat) -> i64 {
    let quarters = |points: &Points| i64::from(points.quarters());
    let (own, seats) = (quarters(&points[seat.index()]), points.len() as i64);
    250 * (own * seats - points.iter().map(quarters).sum::<i64>()) / (seats - 1)
}

/// Values an outcome by the lead that it gives, and by what it does to the chance of winning the game.
pub(super) struct Worth {
    table: Table,
    seat: Seat,
    minds_score: bool,
    spoils: bool,
    /// Whether it knows that a partner may spoil a contract too.
    expects_spoiling: bool,
    /// The chance before this round, in millionths.
    chance: i64,
    /// What a whole game is worth, in points: so much that on a level score both parts weigh alike.
    game: i64,
}

impl Worth {
    pub(super) fn new(known: &Knowledge<'_>, master: &Master) -> Worth {
        let (table, spoils) = (known.table, master.spoils);
        let mut worth = Worth {
            table: *table,
            seat: known.seat,
            minds_score: master.plays_for_game(known),
            spoils,
            expects_spoiling: spoils && master.version != Version::First,
            chance: 0,
            game: 0,
        };
        worth.chance = worth.chance(&table.scores(), table.rounds_played());
        worth.game = worth.spread(&table.scores(), table.rounds_played()).0 * 3 / 2;
        worth
    }

    pub(super) fn of(&self, result: &RoundResult) -> i64 {
        let lead = lead(&result.points, self.seat);
        if !self.minds_score {
            return lead;
        }
        let (scores, played) = (self.scores_after(result), self.table.rounds_played() + 1);
        let chance = match self.table.rules().winner(&scores, played, result) {
            Some(winner) => 1_000_000 * i64::from(winner == self.seat),
            None => self.chance(&scores, played),
        };
        (lead + 3 * (chance - self.chance) * self.game / 1000) / 4
    }

    /// `round`, with this seat as the spoiler if its own side's contract would win the game for its
    /// ally, and it is better off with the loss. Or with the partner as one, if the declarer would win.
    pub(super) fn aim(&self, mut round: Round) -> Round {
        let Round { rules, contract, partner, .. } = round;
        let attacks = self.seat == contract.declarer || Some(self.seat) == partner;
        if !(self.minds_score && self.spoils && (attacks || self.expects_spoiling)) {
            return round;
        }
        let outcome = |tricks| {
            let mut tricks_won = PerSeat::new(rules.seat_count());
            tricks_won[contract.declarer.index()] = tricks;
            RoundResult::new(&rules, contract, partner, tricks_won)
        };
        let (made, played) = (outcome(rules.tricks() as u8), self.table.rounds_played() + 1);
        let winner = rules.winner(&self.scores_after(&made), played, &made);
        let ally = if self.seat == contract.declarer { partner } else { Some(contract.declarer) };
        if attacks && ally.is_some() && winner == ally {
            round.spoiler = Some(self.seat).filter(|_| self.of(&outcome(0)) > self.of(&made));
        } else if self.expects_spoiling && winner == Some(contract.declarer) {
            round.spoiler = partner.filter(|_| rules.switches().rounds.is_none());
        }
        round
    }

    fn scores_after(&self, result: &RoundResult) -> PerSeat<Points> {
        let scores = self.table.scores();
        PerSeat::from_fn(scores.len(), |seat| scores[seat.index()] + result.points[seat.index()])
    }

    /// The lead that doubles a seat's odds of winning, and the points that this seat expects to gain on
    /// the others in the rounds that are left. Both are in quarters.
    fn spread(&self, scores: &[Points], played: u16) -> (i64, i64) {
        let (rules, switches) = (self.table.rules(), self.table.rules().switches());
        // About what the leader gains in a round, and also how much a round moves a score.
        let step = (i64::from(switches.declarer_factor) + 1) * rules.tricks() as i64;
        let top = i64::from(scores.iter().max().map_or(0, |top| top.quarters()));
        let hundredths_of_rounds = match switches.rounds {
            Some(rounds) => 100 * i64::from(rounds.saturating_sub(played)).max(1),
            None => 100 + 100 * (4 * i64::from(switches.target) - top).max(0) / step,
        };
        let root = hundredths_of_rounds.isqrt();
        (step * root * 7 / 100, (step * hundredths_of_rounds / 400).min(step * root / 10))
    }

    /// In millionths.
    fn chance(&self, scores: &[Points], played: u16) -> i64 {
        let (doubling, gain) = self.spread(scores, played);
        let standing = |seat: usize| {
            i64::from(scores[seat].quarters()) + if seat == self.seat.index() { gain } else { 0 }
        };
        let top = (0..scores.len()).map(standing).max().unwrap_or(0);
        let odds = |seat| {
            i64::from(odds(
                ((top - standing(seat)) * i64::from(DOUBLING) / doubling).min(1 << 20) as i32
            ))
        };
        1_000_000 * odds(self.seat.index()) / (0..scores.len()).map(odds).sum::<i64>()
    }
}
