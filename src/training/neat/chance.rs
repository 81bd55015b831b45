//! The random choices of evolution.

use crate::deal::Draws;

pub(super) trait Chance {
    fn percent(&mut self, chance: usize) -> bool;

    /// `items` must not be empty.
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T;

    /// A bell-shaped number around 0, with about this standard deviation.
    fn noise(&mut self, deviation: i32) -> i32;
}

impl Chance for Draws {
    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    fn noise(&mut self, deviation: i32) -> i32 {
        (0..3).map(|_| self.below(2 * deviation as usize + 1) as i32 - deviation).sum()
    }
}
