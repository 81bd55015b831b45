//! Moves that race through the worlds: one that has clearly lost is dropped, so that the work goes to
//! the close ones. Frozen: decisions depend on it.
//!
//! A world gives each move its worth and its tricks. After those come the squares of the differences
//! in worth between each two moves, which say how far the sums can be trusted.

/// The moves are compared after this many worlds, and again at each doubling.
const FIRST_REVIEW: u32 = 32;
/// A difference that has not shown yet may still come, so each pair begins with one of this size.
const UNSEEN_DIFFERENCE: i64 = 10_000;
/// A move that cannot gain more than this in a world is not worth the work. Worth is in thousandths.
const NEGLIGIBLE: i64 = 40;

pub(super) struct Race {
    /// What each move's sum must make up for.
    doubts: Vec<i64>,
    /// For a dropped move, how far it was behind in each world, and its tricks in thousandths.
    last_seen: Vec<Option<(i64, i64)>>,
}

impl Race {
    pub(super) fn new(doubts: Vec<i64>) -> Race {
        Race { last_seen: vec![None; doubts.len()], doubts }
    }

    /// The count of worlds at the first review after `worlds`.
    pub(super) fn next_review(worlds: u32) -> u32 {
        (worlds + 1).next_power_of_two().max(FIRST_REVIEW)
    }

    /// The dropped moves, as a mask.
    pub(super) fn dropped(&self) -> u32 {
        self.last_seen.iter().rev().fold(0, |mask, seen| mask << 1 | u32::from(seen.is_some()))
    }

    pub(super) fn is_settled(&self) -> bool {
        self.running().count() == 1
    }

    /// Adds the squares to a world's numbers.
    pub(super) fn add_squares(numbers: &mut Vec<i64>) {
        let moves = numbers.len() / 2;
        numbers.reserve(moves * moves / 2);
        for later in 1..moves {
            for earlier in 0..later {
                // The cap keeps the sum in range under any target and any count of worlds.
                let difference = (numbers[2 * later] - numbers[2 * earlier]).abs().min(1 << 22);
                numbers.push(difference * difference);
            }
        }
    }

    /// Drops each move that would not gain even if it has had one and a half standard errors of bad luck.
    pub(super) fn review(&mut self, sums: &[i64], worlds: u32) {
        let (leader, worlds) = (self.leader(sums), i64::from(worlds));
        for other in self.running().filter(|&other| other != leader).collect::<Vec<_>>() {
            let (earlier, later) = (leader.min(other), leader.max(other));
            let squares = sums[2 * self.doubts.len() + later * (later - 1) / 2 + earlier];
            let luck = 3 * (squares + UNSEEN_DIFFERENCE.pow(2)).isqrt() / 2;
            let behind = self.total(sums, leader) - self.total(sums, other);
            if luck - behind < NEGLIGIBLE * worlds {
                self.last_seen[other] =
                    Some((behind / worlds, 1000 * sums[2 * other + 1] / worlds));
            }
        }
    }

    /// Each move's worth and tricks, with a dropped move as far behind the leader as when it was dropped.
    pub(super) fn completed(&self, sums: &[i64], worlds: u32) -> Vec<i64> {
        let (best, worlds) = (self.total(sums, self.leader(sums)), i64::from(worlds));
        let whole = |(place, seen): (usize, &Option<(i64, i64)>)| match *seen {
            None => [sums[2 * place], sums[2 * place + 1]],
            // Two thousandths more keep it behind after any rounding.
            Some((behind, tricks)) => {
                [best + self.doubts[place] - (behind + 2) * worlds, tricks * worlds / 1000]
            }
        };
        self.last_seen.iter().enumerate().flat_map(whole).collect()
    }

    fn running(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.doubts.len()).filter(|&place| self.last_seen[place].is_none())
    }

    fn total(&self, sums: &[i64], place: usize) -> i64 {
        sums[2 * place] - self.doubts[place]
    }

    /// The first of the best.
    fn leader(&self, sums: &[i64]) -> usize {
        let best = self.running().rev().max_by_key(|&place| self.total(sums, place));
        best.expect("the leader is never dropped")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_loser_is_dropped_and_stays_behind_while_an_unsteady_one_runs_on() {
        let (mut race, mut sums) = (Race::new(vec![0; 3]), vec![0; 9]);
        for world in 0..32 {
            let unsteady = if world % 2 == 0 { 19_000 } else { -21_000 };
            let mut numbers = vec![-1000, 5, 0, 6, unsteady, 6];
            Race::add_squares(&mut numbers);
            sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
        }
        race.review(&sums, 32);
        assert_eq!((race.dropped(), race.is_settled()), (0b001, false));
        (sums[2], sums[4]) = (-640_000, -1_280_000);
        assert_eq!(race.completed(&sums, 64)[..3], [-640_000 - 64 * 1002, 64 * 5, -640_000]);
    }
}
