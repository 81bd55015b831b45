//! All that `master` has learned.

use std::sync::LazyLock;

use super::network::Network;
use super::{beliefs, bidding, card_play, card_play_2, traces};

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
        Weights {
            bidders: std::array::from_fn(|_| Network::from_fn(bidding::FACTS, &mut next)),
            cards: Network::from_fn(card_play::FACTS, &mut next),
            beliefs: Network::from_fn(beliefs::FACTS, &mut next),
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let bidders = self.bidders.iter().flat_map(Network::weights);
        let all = bidders.chain(self.cards.weights()).chain(self.beliefs.weights());
        all.flat_map(i16::to_le_bytes).collect()
    }
}

/// What `bot train master --bot-version 2` writes: the rows of the card network and then of the belief
/// network, as `i8` in steps of [`STEP`].
pub(crate) const SECOND_BYTES: &[u8] = include_bytes!("weights-2.bin");
const STEP: i16 = 12;

pub(crate) static CARDS_2: LazyLock<Network<128>> =
    LazyLock::new(|| from_steps(card_play_2::FACTS, SECOND_BYTES));

pub(crate) static BELIEFS_2: LazyLock<Network<32>> =
    LazyLock::new(|| from_steps(traces::FACTS, &SECOND_BYTES[128 * (card_play_2::FACTS + 1)..]));

pub(crate) fn from_steps<const WIDTH: usize>(facts: usize, bytes: &[u8]) -> Network<WIDTH> {
    let mut steps = bytes.iter().map(|&byte| i16::from(byte as i8));
    Network::from_fn(facts, || STEP * steps.next().expect("the weights are whole"))
}

#[cfg(feature = "cli")]
pub(crate) fn in_steps<const WIDTH: usize>(network: &Network<WIDTH>) -> Vec<u8> {
    let nearest = |weight: i16| (weight + STEP / 2).div_euclid(STEP).clamp(-127, 127) as u8;
    network.weights().map(nearest).collect()
}
