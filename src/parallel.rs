//! Work on all cores where the `parallel` feature allows it, with the same results without.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Maps every item, keeping their order.
pub(crate) fn map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "parallel")]
    return items.into_par_iter().with_max_len(1).map(work).collect();
    #[cfg(not(feature = "parallel"))]
    return items.into_iter().map(work).collect();
}

/// Runs two jobs, side by side if a core is free.
pub(crate) fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rayon::join(a, b);
    #[cfg(not(feature = "parallel"))]
    return (a(), b());
}
