//! All that `master` has learned.

use std::sync::LazyLock;

use super::network::Network;
use super::{beliefs, bidding, card_play};

/// What `bot train master` writes: the rows of each network in turn, as little-endian `i16`.
pub(crate) const SHIPPED_BYTES: &[u8] = include_bytes!("weights.bin");

pub(crate) static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
    let mut numbers = SHIPPED_BYTES.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
    Weights::from_fn(|| numbers.next().expect("the shipped weights are whole"))
});

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Weights {
    /// One for each of [`bidding::Style`].
    pub(crate) bidders: [Network<32>; 3],
    pub(crate) cards: Network<64>,
    pub(crate) beliefs: Network<32>,
}

impl Weights {
    /// Takes each weight in the order of the file.
    pub(crate) fn from_fn(mut next: impl FnMut() -> i16) -> Weights {
        fn network<const W: usize>(facts: usize, next: &mut impl FnMut() -> i16) -> Network<W> {
            Network { rows: (0..=facts).map(|_| std::array::from_fn(|_| next())).collect() }
        }
        Weights {
            bidders: std::array::from_fn(|_| network(bidding::FACTS, &mut next)),
            cards: network(card_play::FACTS, &mut next),
            beliefs: network(beliefs::FACTS, &mut next),
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let bidders = self.bidders.iter().flat_map(|bidder| bidder.rows.as_flattened());
        let all =
            bidders.chain(self.cards.rows.as_flattened()).chain(self.beliefs.rows.as_flattened());
        all.flat_map(|weight| weight.to_le_bytes()).collect()
    }
}
