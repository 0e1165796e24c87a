//! Moves boards between the store, where each lies whole, and the lanes.
//!
//! Shuffles between a vector's blocks of four lanes are slow, so loads and stores do that part:
//! each moves four words of one board. What is left is a four-by-four transposition in each block.

use fearless_simd::{prelude::*, u16x8, u32x4};

use super::board::{Board, WORDS};
use super::memory::{PLACES, Store};
use super::vector::{Boards, MAX_LANES, Words};

/// A vector seen as one, two or four blocks of four lanes.
pub trait Blocks<S: Simd>: Words<S, Block = u32x4<S>> {
    /// Joins as many of the blocks as fit.
    fn join(blocks: [u32x4<S>; 4]) -> Self;
    fn block(self, index: usize) -> u32x4<S>;
    /// Interleaves the low halves of each block, and the high halves, in pieces of 8, 16 or 32 bits.
    fn riffle<const BITS: u32>(self, other: Self) -> [Self; 2];
}

/// Puts the board that each lane of `places` names into that lane.
#[inline(always)]
pub fn gather<S: Simd, V: Blocks<S>>(simd: S, store: &Store, places: V, boards: &mut Boards<V>) {
    let sources = unroll!(lane in 16 => &store[places[lane % V::LEN] as usize % PLACES]);
    if V::LEN == MAX_LANES {
        // There are registers for all the words, but not for so many addresses.
        let rows = unroll!(row in 4 => unroll!(group in 7 => get(simd, &sources, row, group)));
        unroll!(group in 7 => by_word(unroll!(row in 4 => rows[row][group]), group, boards));
    } else {
        unroll!(group in 7 => by_word(unroll!(row in 4 => get(simd, &sources, row, group)), group, boards));
    }
}

/// A group of four words from each board that has the lane `row` of its block.
#[inline(always)]
fn get<S: Simd, V: Blocks<S>>(simd: S, sources: &[&Board; 16], row: usize, group: usize) -> V {
    V::join(
        unroll!(block in 4 => u32x4::from_slice(simd, &sources[4 * block + row].0[4 * group..][..4])),
    )
}

/// The reverse of [`by_board`].
#[inline(always)]
fn by_word<S: Simd, V: Blocks<S>>(rows: [V; 4], group: usize, boards: &mut Boards<V>) {
    let words = transpose(rows);
    unroll!(i in 4 => if let Some(word) = boards.get_mut(4 * group + i) {
        *word = words[i];
    });
}

/// The reverse of [`gather`].
#[inline(always)]
pub fn scatter<S: Simd, V: Blocks<S>>(boards: &Boards<V>, places: V, store: &mut Store) {
    // From memory, the places of so many lanes cost no shuffles.
    let places = if V::LEN == MAX_LANES { std::hint::black_box(&places) } else { &places };
    let targets = unroll!(lane in 16 => places[lane % V::LEN] as usize % PLACES);
    if V::LEN == MAX_LANES {
        let groups = unroll!(group in 7 => by_board(boards, group));
        unroll!(lane in 16 => unroll!(group in 7 => {
            put(groups[group], lane, &mut store[targets[lane]].0[4 * group..]);
        }));
    } else {
        unroll!(group in 7 => {
            let rows = by_board(boards, group);
            unroll!(lane in 16 => if lane < V::LEN {
                put(rows, lane, &mut store[targets[lane]].0[4 * group..]);
            });
        });
    }
}

/// A group of four words, with each board's in a block.
#[inline(always)]
fn by_board<S: Simd, V: Blocks<S>>(boards: &Boards<V>, group: usize) -> [V; 4] {
    transpose(unroll!(i in 4 => boards[(4 * group + i).min(WORDS - 1)]))
}

#[inline(always)]
fn put<S: Simd, V: Blocks<S>>(rows: [V; 4], lane: usize, words: &mut [u32]) {
    rows[lane % 4].block(lane / 4).store_slice(&mut words[..4]);
}

/// Within each block.
#[inline(always)]
pub fn transpose<S: Simd, V: Blocks<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    riffle_twice::<S, V, 32, 32>([a, c, b, d])
}

/// Within each block, the first bytes of all four vectors, then their second bytes, and so on.
#[inline(always)]
pub fn interleave_bytes<S: Simd, V: Blocks<S>>(vectors: [V; 4]) -> [V; 4] {
    riffle_twice::<S, V, 8, 16>(vectors)
}

#[inline(always)]
fn riffle_twice<S: Simd, V: Blocks<S>, const FIRST: u32, const SECOND: u32>(
    [a, b, c, d]: [V; 4],
) -> [V; 4] {
    let ([ab_low, ab_high], [cd_low, cd_high]) = (a.riffle::<FIRST>(b), c.riffle::<FIRST>(d));
    let ([first, second], [third, fourth]) =
        (ab_low.riffle::<SECOND>(cd_low), ab_high.riffle::<SECOND>(cd_high));
    [first, second, third, fourth]
}

impl<S: Simd> Blocks<S> for u32x4<S> {
    #[inline(always)]
    fn join([block, ..]: [u32x4<S>; 4]) -> Self {
        block
    }

    #[inline(always)]
    fn block(self, _: usize) -> u32x4<S> {
        self
    }

    #[inline(always)]
    fn riffle<const BITS: u32>(self, other: Self) -> [Self; 2] {
        match BITS {
            8 => {
                let (low, high) = self.to_bytes().interleave(other.to_bytes());
                [low.bitcast(), high.bitcast()]
            }
            16 => {
                let (low, high) =
                    self.bitcast::<u16x8<S>>().interleave(other.bitcast::<u16x8<S>>());
                [low.bitcast(), high.bitcast()]
            }
            _ => self.interleave(other).into(),
        }
    }
}

/// fearless_simd has no interleaving within blocks, so these name the instructions.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::x86::{Avx2, Avx512};
    use fearless_simd::{kernel, prelude::*, u32x4, u32x8, u32x16};

    use super::Blocks;

    /// An AVX2 shuffle, which the compiler may not swap for its floating-point twin. Intel runs those at half
    /// the rate.
    macro_rules! exactly {
        ($instruction:literal, $a:ident, $b:ident) => {{
            let result: __m256i;
            // SAFETY: it touches only these registers, and is used only in kernels that have AVX2.
            unsafe {
                std::arch::asm!(
                    concat!($instruction, " {}, {}, {}"),
                    lateout(ymm_reg) result, in(ymm_reg) $a, in(ymm_reg) $b,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            result
        }};
    }

    kernel!(
        #[inline(always)]
        fn riffle_256<const BITS: u32>(avx2: Avx2, a: __m256i, b: __m256i) -> [u32x8<Avx2>; 2] {
            let (low, high) = match BITS {
                8 => (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)),
                16 => (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)),
                _ => (exactly!("vpunpckldq", a, b), exactly!("vpunpckhdq", a, b)),
            };
            [low.simd_into(avx2), high.simd_into(avx2)]
        }
    );

    kernel!(
        #[inline(always)]
        fn riffle_512<const BITS: u32>(
            avx512: Avx512,
            a: __m512i,
            b: __m512i,
        ) -> [u32x16<Avx512>; 2] {
            let (low, high) = match BITS {
                8 => (_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)),
                16 => (_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)),
                _ => (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)),
            };
            [low.simd_into(avx512), high.simd_into(avx512)]
        }
    );

    impl Blocks<Avx2> for u32x8<Avx2> {
        #[inline(always)]
        fn join([low, high, ..]: [u32x4<Avx2>; 4]) -> Self {
            low.combine(high)
        }

        #[inline(always)]
        fn block(self, index: usize) -> u32x4<Avx2> {
            <[_; 2]>::from(self.split())[index]
        }

        #[inline(always)]
        fn riffle<const BITS: u32>(self, other: Self) -> [Self; 2] {
            riffle_256::<BITS>(self.simd, self.into(), other.into())
        }
    }

    impl Blocks<Avx512> for u32x16<Avx512> {
        #[inline(always)]
        fn join([a, b, c, d]: [u32x4<Avx512>; 4]) -> Self {
            a.combine(b).combine(c.combine(d))
        }

        #[inline(always)]
        fn block(self, index: usize) -> u32x4<Avx512> {
            <[_; 2]>::from(<[_; 2]>::from(self.split())[index / 2].split())[index % 2]
        }

        #[inline(always)]
        fn riffle<const BITS: u32>(self, other: Self) -> [Self; 2] {
            riffle_512::<BITS>(self.simd, self.into(), other.into())
        }
    }

    #[cfg(test)]
    impl Blocks<Avx2> for u32x16<Avx2> {
        #[inline(always)]
        fn join([a, b, c, d]: [u32x4<Avx2>; 4]) -> Self {
            a.combine(b).combine(c.combine(d))
        }

        #[inline(always)]
        fn block(self, index: usize) -> u32x4<Avx2> {
            <[_; 2]>::from(self.split())[index / 2].block(index % 2)
        }

        #[inline(always)]
        fn riffle<const BITS: u32>(self, other: Self) -> [Self; 2] {
            let (low, high) = (
                self.split().0.riffle::<BITS>(other.split().0),
                self.split().1.riffle::<BITS>(other.split().1),
            );
            [low[0].combine(high[0]), low[1].combine(high[1])]
        }
    }
}
