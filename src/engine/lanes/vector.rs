//! Boards side by side: one vector holds the same word of 4, 8 or 16 of them.

use fearless_simd::{prelude::*, u32x4};

use super::board::{DIGITS, GUARDS, ONES, WORDS};

pub const MAX_LANES: usize = 16;

/// Word `i` of every lane's board is in vector `i`.
pub type Boards<V> = [V; WORDS];

/// A vector with one word in each lane, and the questions to ask of a word's three cells at once.
pub trait Words<S: Simd>: SimdInt<S, Element = u32> {
    /// Sets the guard of each cell that has a candidate, and clears all else.
    #[inline(always)]
    fn occupied(self) -> Self {
        (self + DIGITS) & GUARDS
    }

    /// The same, in each cell's lowest bit.
    #[inline(always)]
    fn one_if_occupied(self) -> Self {
        (self + DIGITS) >> 9 & ONES
    }

    /// Removes each cell's lowest candidate.
    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & (self + DIGITS)
    }

    /// Turns each guard into all nine candidates of its cell.
    #[inline(always)]
    fn spread(self) -> Self {
        self - (self >> 9)
    }

    /// Gives each empty cell all nine candidates, and leaves the others' guards dirty. Taking one from
    /// every cell does the first, and the guards tell which cells get it back.
    #[inline(always)]
    fn or_any_digit(self) -> Self {
        self + DIGITS + self.one_if_occupied()
    }

    /// Brings the cell `bands` further down the column into each cell's place, wrapping around.
    /// The two bits above the cells are left dirty.
    #[inline(always)]
    fn rotate_bands(self, bands: u32) -> Self {
        self >> (10 * bands) | self << (30 - 10 * bands)
    }

    /// What `choose` makes of each cell, in the upper three bytes:
    ///
    /// | Candidates | 1 | 2   | 3   | more |
    /// |------------|---|-----|-----|------|
    /// | Weight     | 0 | 2   | 1   | 1    |
    /// | Rank       | 0 | 192 | 128 | 64   |
    #[inline(always)]
    fn weight_and_rank(self) -> [Self; 2] {
        let (mut left, one) = (self, Self::ByteVector::splat(self.token(), 1));
        // Each guard is in a byte of its own.
        let [two, three, four] = unroll!(_time in 3 => {
            left = left.without_lowest();
            Self::from_bytes(left.occupied().to_bytes().min(one))
        });
        let weight = two + two - three;
        [weight, (weight + two - four) << 6]
    }

    /// Moves the lanes whose bits are set to the front. The others mean nothing.
    #[inline(always)]
    fn packed(self, lanes: u64) -> Self {
        self.compress(Self::Mask::from_bitmask(self.token(), lanes))
    }

    /// Any logic of three vectors, if one instruction can do it. See `fused!`.
    #[inline(always)]
    fn ternary<const TRUTH_TABLE: i32>(self, _: Self, _: Self) -> Option<Self> {
        None
    }
}

impl<S: Simd> Words<S> for u32x4<S> {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::x86::{Avx2, Avx512};
    use fearless_simd::{kernel, prelude::*, u8x32, u32x8, u32x16};

    use super::Words;

    kernel!(
        #[inline(always)]
        fn ternary<const TRUTH_TABLE: i32>(
            avx512: Avx512,
            a: __m512i,
            b: __m512i,
            c: __m512i,
        ) -> u32x16<Avx512> {
            _mm512_ternarylogic_epi32::<TRUTH_TABLE>(a, b, c).simd_into(avx512)
        }
    );

    kernel!(
        #[inline(always)]
        fn rotate_bands(avx512: Avx512, words: __m512i, bands: u32) -> u32x16<Avx512> {
            let below = _mm512_slli_epi32::<2>(words);
            _mm512_shldv_epi32(words, below, _mm512_set1_epi32(30 - 10 * bands as i32))
                .simd_into(avx512)
        }
    );

    kernel!(
        #[inline(always)]
        fn weight_and_rank(avx512: Avx512, without_lowest: __m512i) -> [u32x16<Avx512>; 2] {
            // A cell without its lowest candidate has no 1, and so fits a byte.
            let first_bits = _mm512_set1_epi64(i64::from_le_bytes([0, 1, 11, 21, 0, 33, 43, 53]));
            let cells = _mm512_maskz_multishift_epi64_epi8(
                0xeeee_eeee_eeee_eeee,
                first_bits,
                without_lowest,
            );
            let spare = _mm512_popcnt_epi8(cells);
            let weights = _mm512_broadcast_i32x4(_mm_set_epi64x(
                1,
                i64::from_le_bytes([0, 2, 1, 1, 1, 1, 1, 1]),
            ));
            let ranks = _mm512_broadcast_i32x4(_mm_set_epi64x(
                64,
                i64::from_le_bytes([0, 192, 128, 64, 64, 64, 64, 64]),
            ));
            [
                _mm512_shuffle_epi8(weights, spare).simd_into(avx512),
                _mm512_shuffle_epi8(ranks, spare).simd_into(avx512),
            ]
        }
    );

    impl Words<Avx512> for u32x16<Avx512> {
        #[inline(always)]
        fn weight_and_rank(self) -> [Self; 2] {
            weight_and_rank(self.simd, self.without_lowest().into())
        }

        #[inline(always)]
        fn rotate_bands(self, bands: u32) -> Self {
            rotate_bands(self.simd, self.into(), bands)
        }

        #[inline(always)]
        fn ternary<const TRUTH_TABLE: i32>(self, b: Self, c: Self) -> Option<Self> {
            Some(ternary::<TRUTH_TABLE>(self.simd, self.into(), b.into(), c.into()))
        }
    }

    kernel!(
        #[inline(always)]
        fn look_up_guards(avx2: Avx2, guards: __m256i) -> [u32x8<Avx2>; 2] {
            // Shifting the halves apart leaves a count in each byte: as it is, or times four.
            // The odd bits add nothing, but keep the compiler from making six instructions of this.
            let counts = _mm256_mulhi_epu16(guards, _mm256_set1_epi32(0x2001_8001));
            let [weights, ranks] = const { [by_count([0, 2, 1, 1]), by_count([0, 192, 128, 64])] };
            [
                _mm256_shuffle_epi8(u8x32::simd_from(avx2, weights).into(), counts).simd_into(avx2),
                _mm256_shuffle_epi8(u8x32::simd_from(avx2, ranks).into(), counts).simd_into(avx2),
            ]
        }
    );

    const fn by_count(values: [u8; 4]) -> [u8; 32] {
        let (mut table, mut i) = ([0; 32], 0);
        while i < 32 {
            table[i] = values[(i % 4) | (i / 4 % 4)];
            i += 1;
        }
        table
    }

    kernel!(
        #[inline(always)]
        fn permute(avx2: Avx2, words: __m256i, order: i64) -> u32x8<Avx2> {
            _mm256_permutevar8x32_epi32(words, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(order)))
                .simd_into(avx2)
        }
    );

    /// For each byte, the numbers of its set bits, each in a byte of its own.
    static SET_BITS: [i64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1_usize);
        while bits < 256 {
            table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as i64;
            bits += 1;
        }
        table
    };

    impl Words<Avx2> for u32x8<Avx2> {
        #[inline(always)]
        fn packed(self, lanes: u64) -> Self {
            permute(self.simd, self.into(), SET_BITS[lanes as usize % 256])
        }

        #[inline(always)]
        fn weight_and_rank(self) -> [Self; 2] {
            let mut left = self;
            let [two, three, four] = unroll!(_time in 3 => {
                left = left.without_lowest();
                left.occupied()
            });
            look_up_guards(self.simd, (two + three + four).into())
        }
    }

    #[cfg(test)]
    impl Words<Avx2> for u32x16<Avx2> {}
}
