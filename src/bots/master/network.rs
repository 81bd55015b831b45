//! A small network in integers. Each fact about a situation picks one row of weights; the rows are
//! summed, cut off at zero, and weighed into a score.

use arrayvec::ArrayVec;

use crate::deal::Draws;

/// The weight that stands for 1.
pub(crate) const UNIT: i32 = 512;
/// The difference in score that makes a choice twice as likely.
pub(crate) const DOUBLING: i32 = 256;
/// The odds of the best choice.
pub(crate) const CERTAIN: u32 = 1 << 16;
/// No situation has more cards or bids to choose from.
const MOST_CHOICES: usize = 20;

pub(crate) type Scores = ArrayVec<i32, MOST_CHOICES>;

/// It is aligned so that no vector of it lies in two cache lines.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Row<T, const WIDTH: usize>(pub(crate) [T; WIDTH]);

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Network<const WIDTH: usize> {
    /// The rows of the facts, and last the weights of the score.
    pub(crate) rows: Vec<Row<i16, WIDTH>>,
}

/// The facts that hold for a situation, and those of each choice in it. Choices that follow each
/// other often have the same first `GROUP` facts, which are then summed once.
pub(crate) struct Menu<T, const SHARED: usize, const OWN: usize, const GROUP: usize = 0> {
    pub(crate) shared: [u16; SHARED],
    pub(crate) choices: ArrayVec<(T, [u16; OWN]), MOST_CHOICES>,
}

impl<T, const S: usize, const O: usize, const G: usize> Default for Menu<T, S, O, G> {
    fn default() -> Self {
        Menu { shared: [0; S], choices: ArrayVec::new() }
    }
}

/// Gives each kind of fact its own block of rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Blocks(usize);

impl Blocks {
    /// Blocks that come after those of an older network.
    pub(super) const fn after(facts: usize) -> Blocks {
        Blocks(facts)
    }

    /// The row of a fact whose parts are each a value and its number of values. The last value
    /// stands for all greater ones too.
    #[inline(always)]
    pub(super) fn row<const N: usize>(&mut self, parts: [(usize, usize); N]) -> u16 {
        let (mut index, mut size) = (0, 1);
        for (value, values) in parts {
            (index, size) = (index * values + value.min(values - 1), size * values);
        }
        self.0 += size;
        (self.0 - size + index) as u16
    }

    /// Shows that a network of `facts` rows has exactly these blocks.
    #[inline(always)]
    pub(super) fn end(self, facts: usize) {
        debug_assert_eq!(self.0, facts);
    }
}

/// A part of a fact that is true or false.
#[inline(always)]
pub(super) fn flag(is_so: bool) -> (usize, usize) {
    (is_so.into(), 2)
}

impl<const WIDTH: usize> Network<WIDTH> {
    /// Takes each weight in turn, row by row.
    pub(crate) fn from_fn(facts: usize, mut next: impl FnMut() -> i16) -> Self {
        Network { rows: (0..=facts).map(|_| Row(std::array::from_fn(|_| next()))).collect() }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn weights(&self) -> impl Iterator<Item = i16> {
        self.rows.iter().flat_map(|row| row.0)
    }

    /// `sum` with the rows of these facts. Training keeps weights too small to wrap.
    #[inline(always)]
    pub(crate) fn add(&self, mut sum: [i16; WIDTH], facts: &[u16]) -> [i16; WIDTH] {
        for &fact in facts {
            let row = &self.rows[usize::from(fact)].0;
            for at in 0..WIDTH {
                sum[at] = sum[at].wrapping_add(row[at]);
            }
        }
        sum
    }

    #[inline(always)]
    pub(crate) fn output(&self) -> &[i16; WIDTH] {
        &self.rows[self.rows.len() - 1].0
    }

    #[inline(always)]
    pub(crate) fn score(&self, sum: [i16; WIDTH]) -> i32 {
        let (output, mut total) = (self.output(), 0i32);
        for at in 0..WIDTH {
            total = total.wrapping_add(i32::from(sum[at].max(0)) * i32::from(output[at]));
        }
        Self::scaled(total)
    }

    #[inline(always)]
    pub(super) fn scaled(total: i32) -> i32 {
        total / (UNIT * UNIT / DOUBLING)
    }

    /// [`Network::scores`] on any processor.
    #[inline(never)]
    pub(super) fn plain_scores<T, const S: usize, const O: usize, const G: usize>(
        &self,
        menu: &Menu<T, S, O, G>,
    ) -> Scores {
        let (shared, mut scores) = (self.add([0; WIDTH], &menu.shared), Scores::new());
        let (mut group, mut of_group) = ([u16::MAX; G], shared);
        for (_, own) in &menu.choices {
            if own[..G] != group {
                group.copy_from_slice(&own[..G]);
                of_group = self.add(shared, &group);
            }
            scores.push(self.score(self.add(of_group, &own[G..])));
        }
        scores
    }
}

/// The place of the first of the highest scores.
#[inline(always)]
pub(crate) fn best(scores: &[i32]) -> usize {
    let ranked = (0..).zip(scores).map(|(at, &score): (i64, _)| (i64::from(score) << 8) + 255 - at);
    ranked.max().map_or(0, |top| 255 - top as u8 as usize)
}

/// The odds of a choice that scores `gap` less than the best: 2 to the power of minus the doublings,
/// by a parabola between whole ones.
#[inline]
pub(crate) fn odds(gap: i32) -> u32 {
    let (whole, part) = ((gap / DOUBLING) as u32, (gap % DOUBLING) as u32);
    (CERTAIN - 172 * part + 11 * part * part / 64) >> whole.min(31)
}

/// The odds of each score.
#[inline(always)]
pub(crate) fn all_odds(scores: &[i32]) -> ArrayVec<u32, MOST_CHOICES> {
    let top = scores[best(scores)];
    let mut all = ArrayVec::new();
    for score in scores {
        all.push(odds(top - score));
    }
    all
}

/// Picks a place by its odds, with `luck` below [`CERTAIN`].
pub(crate) fn pick(odds: &[u32], luck: u32) -> usize {
    let total: u64 = odds.iter().copied().map(u64::from).sum();
    let mut left = total * u64::from(luck) / u64::from(CERTAIN);
    let is_it = |&odds: &u32| left.checked_sub(odds.into()).map(|rest| left = rest).is_none();
    odds.iter().position(is_it).unwrap_or(0)
}

/// Luck for [`pick`].
pub(crate) fn luck(draws: &mut Draws) -> u32 {
    draws.word() % CERTAIN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_halve_with_each_doubling() {
        for gap in 0..8 * DOUBLING {
            let exact = f64::from(CERTAIN) * (-f64::from(gap) / f64::from(DOUBLING)).exp2();
            assert!((f64::from(odds(gap)) / exact - 1.0).abs() < 0.008, "{gap}");
        }
        assert_eq!((odds(0), odds(i32::MAX)), (CERTAIN, 0));
    }

    #[test]
    fn a_place_is_picked_as_often_as_its_odds_say() {
        let mut counts = [0; 3];
        (0..CERTAIN).for_each(|luck| counts[pick(&[1, 0, 3], luck)] += 1);
        assert_eq!(counts, [CERTAIN / 4, 0, CERTAIN / 4 * 3]);
    }
}
