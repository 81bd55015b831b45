use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::Seed;

/// Unbiased draws from ChaCha20's raw output.
///
/// Frozen: stored games and bot decisions depend on every draw. `rand`'s own ranges and
/// shuffles change between versions, so they are not used.
pub(crate) struct Draws(ChaCha20Rng);

impl Draws {
    pub(crate) fn new(seed: &Seed) -> Draws {
        Draws(ChaCha20Rng::from_seed(seed.to_bytes()))
    }

    /// A number below `bound`, which must not be zero.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        loop {
            if let Some(number) = scale(self.0.next_u32(), bound as u32) {
                return number as usize;
            }
        }
    }

    /// The next 32 bits.
    #[cfg(feature = "bots")]
    #[inline]
    pub(crate) fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// [`Draws::below`] for a bound of up to 128 bits.
    #[cfg(feature = "bots")]
    pub(crate) fn wide_below(&mut self, bound: u128) -> u128 {
        loop {
            let number = (u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64()))
                >> bound.leading_zeros();
            if number < bound {
                return number;
            }
        }
    }

    /// Fisher–Yates, from the last place down.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Lemire's method: rejects the few words that would make some numbers likelier than others.
#[inline]
fn scale(word: u32, bound: u32) -> Option<u32> {
    let product = u64::from(word) * u64::from(bound);
    let low = product as u32;
    (low >= bound || low >= bound.wrapping_neg() % bound).then_some((product >> 32) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_chacha20_with_a_zero_nonce() {
        // RFC 8439, appendix A.1, test vector 1.
        let mut draws = Draws::new(&Seed::from_bytes([0; 32]));
        assert_eq!([draws.0.next_u32(), draws.0.next_u32()], [0xade0_b876, 0x903d_f1a0]);
    }

    #[test]
    fn every_number_is_reached_by_equally_many_words() {
        for bound in 2..=52u64 {
            for number in 0..bound {
                // The words that scale to `number` are a range, and only its first can be rejected.
                let first = (number << 32).div_ceil(bound);
                let end = ((number + 1) << 32).div_ceil(bound);
                let accepted = |word: u64| scale(word as u32, bound as u32) == Some(number as u32);
                assert!(accepted(first + 1) && accepted(end - 1));
                assert_eq!(end - first - u64::from(!accepted(first)), (1 << 32) / bound);
            }
        }
    }
}
