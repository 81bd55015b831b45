//! The few bit operations that some processors do in one instruction, and the choice between them.
//! The search is compiled once for each, and both give the same answers from the same nodes.

use super::node::{LANE, Node, Proof, TOPS, lane_of, lowest_bit};
use super::order::Weights;
use super::ranking::{Moves, Scores};
use super::search::{Place, Search};

/// Holding a value of such a type proves that this processor can run its code.
pub(super) trait Cpu: Copy {
    /// Closes the gaps that the `played` cards leave. `before` and `after` are all cards in play.
    fn squeeze(self, hand: u64, played: u64, before: u64, after: u64) -> u64;

    /// Undoes [`Cpu::squeeze`].
    fn widen(self, cards: u64, played: u64, before: u64, after: u64) -> u64;

    /// The first `count` of these bits.
    fn first_bits(self, bits: u64, count: u32) -> u64;

    /// The top eight cards of each suit, a byte for each.
    fn top_bytes(self, cards: u64) -> u32;

    /// The inverse of [`Cpu::top_bytes`].
    fn top_cards(self, bytes: u32) -> u64;

    /// Bit n is set if the n-th pattern has these owners wherever its mask asks, and its bound answers `need`.
    fn matches(self, patterns: &super::table::Block, owners: [u32; 2], need: u8) -> u32;

    /// [`Moves::rank`], compiled for this processor. Inlined, it would crowd the search out of the registers.
    fn rank<P: Place, const N: usize>(
        self,
        moves: &Moves<'_, N>,
        weights: &Weights,
        scores: &mut Scores,
    ) -> u64;

    /// [`Search::node`], compiled for this processor.
    fn node<const N: usize>(self, search: &mut Search, node: &Node<N>, need: i32) -> Proof;

    /// [`Search::root`], compiled for this processor.
    fn root<const N: usize>(self, search: &mut Search, node: &Node<N>, need: i32) -> Proof;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn rank<P: Place, const N: usize>(
        self,
        moves: &Moves<'_, N>,
        weights: &Weights,
        scores: &mut Scores,
    ) -> u64 {
        moves.rank(P::INDEX % N, weights, scores)
    }

    #[inline(always)]
    fn squeeze(self, mut hand: u64, mut played: u64, _: u64, _: u64) -> u64 {
        // From the lowest rank up, so that the gaps still to close stay where they are.
        while let Some(bit) = played.checked_ilog2() {
            let card = 1 << bit;
            let below = lane_of(card) & !(card - 1);
            hand = hand & !below | (hand & below & !card) >> 1;
            played ^= card;
        }
        hand
    }

    #[inline(always)]
    fn widen(self, mut cards: u64, mut played: u64, _: u64, _: u64) -> u64 {
        while played != 0 {
            let card = lowest_bit(played);
            cards += cards & lane_of(card) & !(card - 1);
            played ^= card;
        }
        cards
    }

    #[inline(always)]
    fn first_bits(self, bits: u64, count: u32) -> u64 {
        bits ^ (0..count).fold(bits, |rest, _| rest & rest.wrapping_sub(1))
    }

    #[inline(always)]
    fn top_bytes(self, cards: u64) -> u32 {
        let bytes = cards & (0xFF * TOPS);
        let pairs = (bytes | bytes >> 8) & (LANE << 32 | LANE);
        (pairs | pairs >> 16) as u32
    }

    #[inline(always)]
    fn top_cards(self, bytes: u32) -> u64 {
        let pairs = (u64::from(bytes) | u64::from(bytes) << 16) & (LANE << 32 | LANE);
        (pairs | pairs << 8) & (0xFF * TOPS)
    }

    #[inline(always)]
    fn matches(self, block: &super::table::Block, owners: [u32; 2], need: u8) -> u32 {
        (0..8).fold(0, |found, at| {
            let differs = ((block.owners[0][at] ^ owners[0]) | (block.owners[1][at] ^ owners[1]))
                & block.masks[at];
            found | u32::from((differs == 0) & (block.bounds[at].wrapping_sub(need) < 32)) << at
        })
    }

    #[inline(never)]
    fn node<const N: usize>(self, search: &mut Search, node: &Node<N>, need: i32) -> Proof {
        search.node(self, node, need)
    }

    #[inline(never)]
    fn root<const N: usize>(self, search: &mut Search, node: &Node<N>, need: i32) -> Proof {
        search.root(self, node, need)
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use x86::Bmi2;

/// `docs/benchmarks.md` has the gain that this `unsafe` buys.
///
/// Proof, for every block below: its only condition is that the processor has AVX2, BMI1, BMI2,
/// LZCNT and POPCNT. Each runs with a `Bmi2` in hand, and `detect`, the only maker of one, has
/// checked just that. No pointer is used.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Cpu, Moves, Node, Place, Proof, Scores, Search, TOPS, Weights};
    use crate::solver::table::Block;

    #[derive(Clone, Copy)]
    pub(in crate::solver) struct Bmi2(());

    impl Bmi2 {
        pub(in crate::solver) fn detect() -> Option<Bmi2> {
            let has_all = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            has_all.then_some(Bmi2(()))
        }

        #[inline(always)]
        fn extract(self, bits: u64, mask: u64) -> u64 {
            unsafe { _pext_u64(bits, mask) }
        }

        #[inline(always)]
        fn deposit(self, bits: u64, mask: u64) -> u64 {
            unsafe { _pdep_u64(bits, mask) }
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    #[inline(never)]
    fn node<const N: usize>(cpu: Bmi2, search: &mut Search, node: &Node<N>, need: i32) -> Proof {
        search.node(cpu, node, need)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn root<const N: usize>(cpu: Bmi2, search: &mut Search, node: &Node<N>, need: i32) -> Proof {
        search.root(cpu, node, need)
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    fn matches(block: &Block, owners: [u32; 2], need: u8) -> u32 {
        let vector = |words: &[u32; 8]| {
            let [a, b, c, d, e, f, g, h] = words.map(|word| word as i32);
            _mm256_setr_epi32(a, b, c, d, e, f, g, h)
        };
        let differs = |plane: usize| {
            _mm256_xor_si256(vector(&block.owners[plane]), _mm256_set1_epi32(owners[plane] as i32))
        };
        let wrong_owners =
            _mm256_and_si256(_mm256_or_si256(differs(0), differs(1)), vector(&block.masks));
        let bounds = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(block.bounds)));
        let wrong_bound =
            _mm256_srli_epi32::<5>(_mm256_sub_epi32(bounds, _mm256_set1_epi32(need.into())));
        let fits =
            _mm256_cmpeq_epi32(_mm256_or_si256(wrong_owners, wrong_bound), _mm256_setzero_si256());
        _mm256_movemask_ps(_mm256_castsi256_ps(fits)) as u32
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    #[inline(never)]
    fn rank<P: Place, const N: usize>(
        moves: &Moves<'_, N>,
        weights: &Weights,
        scores: &mut Scores,
    ) -> u64 {
        moves.rank(P::INDEX % N, weights, scores)
    }

    impl Cpu for Bmi2 {
        #[inline(always)]
        fn rank<P: Place, const N: usize>(
            self,
            moves: &Moves<'_, N>,
            weights: &Weights,
            scores: &mut Scores,
        ) -> u64 {
            unsafe { rank::<P, N>(moves, weights, scores) }
        }

        #[inline(always)]
        fn squeeze(self, hand: u64, played: u64, before: u64, after: u64) -> u64 {
            self.deposit(self.extract(hand, before ^ played), after)
        }

        #[inline(always)]
        fn widen(self, cards: u64, played: u64, before: u64, after: u64) -> u64 {
            self.deposit(self.extract(cards, after), before ^ played)
        }

        #[inline(always)]
        fn first_bits(self, bits: u64, count: u32) -> u64 {
            self.deposit((1 << count) - 1, bits)
        }

        #[inline(always)]
        fn top_bytes(self, cards: u64) -> u32 {
            self.extract(cards, 0xFF * TOPS) as u32
        }

        #[inline(always)]
        fn top_cards(self, bytes: u32) -> u64 {
            self.deposit(bytes.into(), 0xFF * TOPS)
        }

        #[inline(always)]
        fn matches(self, block: &Block, owners: [u32; 2], need: u8) -> u32 {
            unsafe { matches(block, owners, need) }
        }

        #[inline(always)]
        fn node<const N: usize>(self, search: &mut Search, start: &Node<N>, need: i32) -> Proof {
            unsafe { node(self, search, start, need) }
        }

        fn root<const N: usize>(self, search: &mut Search, start: &Node<N>, need: i32) -> Proof {
            unsafe { root(self, search, start, need) }
        }
    }
}
