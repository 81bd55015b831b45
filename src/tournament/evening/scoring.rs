//! What one game is worth to each seat. Frozen, and specified in `docs/format.md`.

use std::cmp::Ordering;
use std::fmt;

use crate::log::Status;
use crate::log::outcome::Outcome;
use crate::rules::Points;

/// A score in the standings. It is exact, so that an audit gets the same ties on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i64);

impl Score {
    /// Twice the least common multiple of 1 to 16, so that shares among up to 17 need no rounding.
    const ONE: i64 = 1_441_440;
    /// What a game gives that says nothing of its players.
    pub(super) const AVERAGE: Score = Score(50 * Score::ONE);

    /// The score, rounded to two decimals.
    pub fn to_f64(self) -> f64 {
        (self.0 as f64 * 100.0 / Score::ONE as f64).round() / 100.0 + 0.0
    }

    pub(super) fn of_points(points: Points) -> Score {
        Score(i64::from(points.quarters()) * (Score::ONE / 4))
    }

    /// From 0 to 100: the share of the others that one is ahead of, where a tie counts half.
    pub(super) fn share(against_others: impl Iterator<Item = Ordering>) -> Score {
        let (halves, others) = against_others
            .fold((0, 0), |(halves, others), order| (halves + order as i64 + 1, others + 1));
        if others == 0 { Score::AVERAGE } else { Score(Score::AVERAGE.0 * halves / others) }
    }
}

impl std::ops::AddAssign for Score {
    fn add_assign(&mut self, other: Score) {
        self.0 += other.0;
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

impl serde::Serialize for Score {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_f64(self.to_f64())
    }
}

impl Outcome {
    /// A game's winner need not have its highest score, so she counts as having it, and wins a tie.
    fn merit(&self, seat: usize) -> (Points, bool) {
        let own = &self.seats[seat];
        match self.winner.filter(|winner| winner.index() == seat) {
            Some(_) => (
                self.seats.iter().map(|seat| seat.score).fold(own.score, Points::max)
                    + own.adjustment,
                true,
            ),
            None => (own.points(), false),
        }
    }

    fn against_table(&self, seat: usize) -> impl Iterator<Item = Ordering> {
        (0..self.seats.len())
            .filter(move |&other| other != seat)
            .map(move |other| self.merit(seat).cmp(&self.merit(other)))
    }

    /// From 1. Seats that are level share a place.
    pub(super) fn place(&self, seat: usize) -> usize {
        1 + self.against_table(seat).filter(|order| order.is_lt()).count()
    }

    pub(super) fn placement(&self, seat: usize) -> Score {
        Score::share(self.against_table(seat))
    }

    /// A game that was ended early is won by a seat that leads alone.
    pub(crate) fn is_won_by(&self, seat: usize) -> bool {
        match self.status {
            Status::Ended => self.against_table(seat).all(Ordering::is_gt),
            _ => self.winner.is_some_and(|winner| winner.index() == seat),
        }
    }

    /// The seat's share against the same seat at other tables, and its lead over their mean.
    pub(super) fn duplicate<'a>(
        &self,
        seat: usize,
        others: impl Iterator<Item = &'a Outcome>,
    ) -> (Score, Score) {
        let alike = others
            .filter(|other| other.status.gives_scores() && other.seats.len() == self.seats.len());
        let theirs: Vec<Points> = alike.map(|other| other.seats[seat].points()).collect();
        let own = self.seats[seat].points();
        let lead: i64 =
            theirs.iter().map(|&theirs| Score::of_points(own).0 - Score::of_points(theirs).0).sum();
        (
            Score::share(theirs.iter().map(|theirs| own.cmp(theirs))),
            Score(lead / theirs.len().max(1) as i64),
        )
    }
}
