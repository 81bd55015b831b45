//! Keyed BLAKE3 of eight short inputs side by side, with AVX2. The `blake3` crate does that only for whole blocks, and in
//! a hidden module. It writes every hash, and checks them where this cannot.

use std::arch::x86_64::*;

use super::Hash;
use super::hash::{LANES, Link};

const BLOCK: usize = 64;
const IV: [u32; 4] = [0x6A09_E667, 0xBB67_AE85, 0x3C6E_F372, 0xA54F_F53A];
const CHUNK_START: i32 = 1;
const CHUNK_END: i32 = 2;
const ROOT: i32 = 8;
const KEYED_HASH: i32 = 16;
/// The order in which each round takes the message's words. Each follows from the last as the second does from the first.
const SCHEDULE: [[usize; 16]; 7] = {
    let second = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
    let (mut all, mut at) = ([[0; 16]; 7], 0);
    while at < 7 * 16 {
        all[at / 16][at % 16] = if at < 16 { at } else { all[at / 16 - 1][second[at % 16]] };
        at += 1;
    }
    all
};

/// The hash of what each link holds, without any tail. None without AVX2.
#[allow(unsafe_code, reason = "a hash then costs a quarter, which halves an audit's time")]
pub(super) fn hashes(key: &[u8; 32], links: &[Link<'_>; LANES]) -> Option<[Hash; LANES]> {
    // It is safe, since the processor has the one feature that the function enables.
    is_x86_feature_detected!("avx2").then(|| unsafe { side_by_side(key, links) })
}

#[target_feature(enable = "avx2")]
fn side_by_side(key: &[u8; 32], links: &[Link<'_>; LANES]) -> [Hash; LANES] {
    let every = |word: i32| _mm256_set1_epi32(word);
    let (mut chain, mut lengths) = ([every(0); 8], [0; LANES]);
    for place in 0..8 {
        chain[place] = every(i32::from_le_bytes(key.as_chunks().0[place]));
        lengths[place] = links[place].length as i32;
    }
    let [a, b, c, d, e, f, g, h] = lengths;
    let mut left = _mm256_setr_epi32(a, b, c, d, e, f, g, h);
    let longest = lengths.into_iter().max().unwrap_or(0) as usize;
    for block in 0..longest.div_ceil(BLOCK) {
        let mut message = [every(0); 16];
        for half in 0..2 {
            let mut rows = [every(0); 8];
            for lane in 0..LANES {
                rows[lane] = load(&links[lane].input.as_chunks().0[2 * block + half]);
            }
            message[8 * half..][..8].copy_from_slice(&transposed(rows));
        }
        let goes_on = _mm256_cmpgt_epi32(left, every(BLOCK as i32));
        let flags = _mm256_or_si256(
            every(KEYED_HASH | if block == 0 { CHUNK_START } else { 0 }),
            _mm256_andnot_si256(goes_on, every(CHUNK_END | ROOT)),
        );
        let next = compress(&chain, &message, _mm256_min_epi32(left, every(BLOCK as i32)), flags);
        // A lane whose input has ended keeps its hash.
        let has_block = _mm256_cmpgt_epi32(left, every(0));
        for place in 0..8 {
            chain[place] = _mm256_blendv_epi8(chain[place], next[place], has_block);
        }
        left = _mm256_sub_epi32(left, every(BLOCK as i32));
    }
    let mut hashes = [Hash::ZERO; LANES];
    for (hash, row) in hashes.iter_mut().zip(transposed(chain)) {
        let quarters = [
            _mm256_extract_epi64::<0>(row),
            _mm256_extract_epi64::<1>(row),
            _mm256_extract_epi64::<2>(row),
            _mm256_extract_epi64::<3>(row),
        ];
        for (bytes, quarter) in hash.0.as_chunks_mut().0.iter_mut().zip(quarters) {
            *bytes = quarter.to_le_bytes();
        }
    }
    hashes
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8; 32]) -> __m256i {
    let quarter = |place: usize| i64::from_le_bytes(bytes.as_chunks().0[place]);
    _mm256_setr_epi64x(quarter(0), quarter(1), quarter(2), quarter(3))
}

/// From eight words of each lane to each word of eight lanes, or back.
#[inline]
#[target_feature(enable = "avx2")]
fn transposed(rows: [__m256i; 8]) -> [__m256i; 8] {
    let (mut pairs, mut fours, mut out) = (rows, rows, rows);
    for at in [0, 2, 4, 6] {
        pairs[at] = _mm256_unpacklo_epi32(rows[at], rows[at + 1]);
        pairs[at + 1] = _mm256_unpackhi_epi32(rows[at], rows[at + 1]);
    }
    for (to, from) in [(0, 0), (2, 1), (4, 4), (6, 5)] {
        fours[to] = _mm256_unpacklo_epi64(pairs[from], pairs[from + 2]);
        fours[to + 1] = _mm256_unpackhi_epi64(pairs[from], pairs[from + 2]);
    }
    for at in 0..4 {
        out[at] = _mm256_permute2x128_si256::<0x20>(fours[at], fours[at + 4]);
        out[at + 4] = _mm256_permute2x128_si256::<0x31>(fours[at], fours[at + 4]);
    }
    out
}

/// The inputs have one chunk each, so the counter is 0.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn compress(
    chain: &[__m256i; 8],
    message: &[__m256i; 16],
    length: __m256i,
    flags: __m256i,
) -> [__m256i; 8] {
    let mut state = [_mm256_setzero_si256(); 16];
    state[..8].copy_from_slice(chain);
    for place in 0..4 {
        state[8 + place] = _mm256_set1_epi32(IV[place] as i32);
    }
    (state[14], state[15]) = (length, flags);
    // Turns by whole bytes are one shuffle each. The compiler would make two of it, if it could see these.
    let [by_one, by_two] = std::hint::black_box([
        _mm256_broadcastsi128_si256(_mm_setr_epi8(
            1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12,
        )),
        _mm256_broadcastsi128_si256(_mm_setr_epi8(
            2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13,
        )),
    ]);
    // Macros, since the state stays in registers only if every place is a constant.
    macro_rules! step {
        ($round:literal, $bits:literal, $word:expr; $([$a:literal $b:literal $c:literal $d:literal $at:literal])*) => {$(
            let added = match $word {
                Some(odd) => _mm256_add_epi32(state[$a], message[SCHEDULE[$round][2 * $at + odd]]),
                None => state[$a],
            };
            state[$a] = _mm256_add_epi32(added, state[$b]);
            let mixed = _mm256_xor_si256(state[$d], state[$a]);
            state[$d] = match $bits {
                8 => _mm256_shuffle_epi8(mixed, by_one),
                16 => _mm256_shuffle_epi8(mixed, by_two),
                _ => _mm256_or_si256(_mm256_srli_epi32::<$bits>(mixed), _mm256_slli_epi32::<{ 32 - $bits }>(mixed)),
            };
        )*};
    }
    macro_rules! mix {
        ($round:literal $([$a:literal $b:literal $c:literal $d:literal $at:literal])*) => {
            step!($round, 16, Some(0); $([$a $b $c $d $at])*);
            step!($round, 12, None::<usize>; $([$c $d $a $b $at])*);
            step!($round, 8, Some(1); $([$a $b $c $d $at])*);
            step!($round, 7, None::<usize>; $([$c $d $a $b $at])*);
        };
    }
    macro_rules! rounds {
        ($($number:literal)*) => {$(
            mix!($number [0 4 8 12 0] [1 5 9 13 1] [2 6 10 14 2] [3 7 11 15 3]);
            mix!($number [0 5 10 15 4] [1 6 11 12 5] [2 7 8 13 6] [3 4 9 14 7]);
        )*};
    }
    rounds!(0 1 2 3 4 5 6);
    let mut out = *chain;
    for place in 0..8 {
        out[place] = _mm256_xor_si256(state[place], state[place + 8]);
    }
    out
}
