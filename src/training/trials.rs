use std::io;

use rayon::prelude::*;

use super::Entrant;

const BATCH: u32 = 1024;

/// Plays trials `0..count` on all threads, and hands their outcomes to `take` in order.
pub(super) fn run_trials<T: Send>(
    count: u32,
    entrants: &[&Entrant],
    play: impl Fn(u32) -> io::Result<T> + Sync,
    mut take: impl FnMut(T),
) -> io::Result<()> {
    let batch = if entrants.iter().any(|entrant| entrant.needs_all_threads()) { 1 } else { BATCH };
    for first in (0..count).step_by(batch as usize) {
        let numbers = first..count.min(first.saturating_add(batch));
        // Some deals take far longer than others, so each is a job of its own.
        let outcomes = numbers.into_par_iter().with_max_len(1).map(&play);
        outcomes.collect::<io::Result<Vec<T>>>()?.into_iter().for_each(&mut take);
    }
    Ok(())
}
