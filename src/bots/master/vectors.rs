//! Runs the networks with AVX2 where the processor has it. The results are the same without. The `unsafe` calls here make
//! `master` at least 1.3 times as fast, and are safe since [`has_vectors`] has found every feature that the functions enable.
//! AVX-512 measures no faster: a playout waits on working out the facts, and not on their sums.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::network::{Menu, Network, Scores};

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has_vectors() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

/// `work` and all that it calls must be inlined, since only this function's own code is compiled anew.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn with_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        if has_vectors() {
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

impl<const WIDTH: usize> Network<WIDTH> {
    /// The score of each choice. It is spelt out in vectors, since the compiler gives up on them in a large function.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn scores<T, const S: usize, const O: usize, const G: usize>(
        &self,
        menu: &Menu<T, S, O, G>,
    ) -> Scores {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return unsafe { self.scores_in_vectors(menu) };
        }
        self.plain_scores(menu)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    #[target_feature(enable = "avx2")]
    fn scores_in_vectors<T, const S: usize, const O: usize, const G: usize>(
        &self,
        menu: &Menu<T, S, O, G>,
    ) -> Scores {
        let load = |row: &[i16; WIDTH], part: usize| {
            let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = row.as_chunks().0[part];
            _mm256_setr_epi16(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
        };
        // A closure of this size would be called, and its sums would go through memory.
        macro_rules! add {
            ($sum:expr, $facts:expr) => {{
                let mut sum: [__m256i; 8] = $sum;
                for &fact in $facts {
                    let row = &self.rows[usize::from(fact)].0;
                    for part in 0..WIDTH / 16 {
                        sum[part] = _mm256_add_epi16(sum[part], load(row, part));
                    }
                }
                sum
            }};
        }
        let (zero, output, mut scores) = (_mm256_setzero_si256(), self.output(), Scores::new());
        let shared = add!([zero; 8], &menu.shared);
        let (mut group, mut of_group) = ([u16::MAX; G], shared);
        for (_, own) in &menu.choices {
            if own[..G] != group {
                group.copy_from_slice(&own[..G]);
                of_group = add!(shared, &group);
            }
            let mut total = zero;
            for (part, &sum) in add!(of_group, &own[G..])[..WIDTH / 16].iter().enumerate() {
                total = _mm256_add_epi32(
                    total,
                    _mm256_madd_epi16(_mm256_max_epi16(sum, zero), load(output, part)),
                );
            }
            let four =
                _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
            let one = _mm_add_epi32(two, _mm_shuffle_epi32::<1>(two));
            scores.push(Self::scaled(_mm_cvtsi128_si32(one)));
        }
        scores
    }
}
