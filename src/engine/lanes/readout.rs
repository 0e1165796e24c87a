//! Reads the digits off one board that is solved. `digits` does the same for a vector of them.

use std::array;

use fearless_simd::{f32x16, i32x16, prelude::*, u8x64, u32x16};

use super::board::{Board, DIGITS, STRETCHES, WORDS};
use crate::puzzle::{ANY_DIGIT, Grid};

impl Board {
    /// Writes both solutions of a board whose undecided cells are a rectangle of two digits. With no
    /// such cell, both are its one solution.
    #[inline(always)]
    pub fn write_twins<S: Simd>(&self, simd: S, twins: &mut [Grid; 2]) {
        let mut open = [0; 3];
        unroll!(stretch in 2 => {
            let first = STRETCHES[stretch];
            let words = u32x16::from_slice(simd, &self.0[first..][..16]);
            let higher = words & (words + DIGITS);
            write_digits(words ^ higher, first, twins);
            unroll!(band in 3 => {
                open[band] |= (!(higher & ANY_DIGIT << (10 * band)).simd_eq(0)).to_bitmask() << first;
            });
        });
        let open = u128::from(open[0] | open[1] << WORDS) | u128::from(open[2]) << (2 * WORDS);
        // With no rectangle, its four corners are the first cell.
        let (first, last) = (open.trailing_zeros() as usize % 128, (open | 1).ilog2() as usize);
        let higher = self.candidates(first).ilog2() as u8 + 1;
        let width = last % 9 - first % 9;
        for (twin, corner) in [(0, first + width), (0, last - width), (1, first), (1, last)] {
            twins[twin].0[corner] = higher;
        }
    }

    /// Writes the digits of a board that has one candidate in each cell.
    #[inline(always)]
    pub fn write_solution<S: Simd>(&self, simd: S, solution: &mut Grid) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = simd.level().as_avx512() {
            return x86::write_solution(avx512, self, solution);
        }
        unroll!(stretch in 2 => {
            let first = STRETCHES[stretch];
            write_digits(u32x16::from_slice(simd, &self.0[first..][..16]), first, array::from_mut(solution));
        });
    }
}

/// Writes the cells of sixteen words, from the `first` on, to each of `grids`.
#[inline(always)]
fn write_digits<S: Simd, const N: usize>(words: u32x16<S>, first: usize, grids: &mut [Grid; N]) {
    // As a float, bit `n` has the exponent `127 + n`. Each band's goes to a byte of its own.
    let [top, middle, bottom] = unroll!(band in 3 => {
        let bit: i32x16<S> = (words & ANY_DIGIT << (10 * band)).bitcast();
        bit.to_float::<f32x16<S>>().bitcast::<u32x16<S>>() >> (23 - 8 * band as u32)
    });
    let digits = ((top | middle | bottom) - u32::from_le_bytes([126, 136, 146, 0])).to_bytes();
    let by_band = digits.swizzle_dyn(u8x64::simd_from(words.simd, BY_BAND));
    for grid in grids {
        unroll!(band in 3 => {
            grid.0[WORDS * band + first..][..16].copy_from_slice(&by_band.as_slice()[16 * band..][..16]);
        });
    }
}

/// Puts the first bytes of sixteen words together, then the second bytes, and so on.
const BY_BAND: [u8; 64] = {
    let (mut order, mut i) = ([0; 64], 0);
    while i < 64 {
        order[i] = (i % 16 * 4 + i / 16) as u8;
        i += 1;
    }
    order
};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{kernel, prelude::*, u8x64, u32x16};

    use super::{Board, WORDS};
    use crate::puzzle::{CELLS, Grid};

    /// Where each of the first 64 cells is, and of the last 64, once every word has a byte for each band.
    const BYTES_OF_CELLS: [[u8; 64]; 2] = {
        let (mut bytes, mut i) = ([[0; 64]; 2], 0);
        while i < 128 {
            let cell = i / 64 * (CELLS - 64) + i % 64;
            bytes[i / 64][i % 64] = (cell % WORDS * 4 + cell / WORDS) as u8;
            i += 1;
        }
        bytes
    };

    /// The matrix over single bits that takes the byte with only bit `n` to `(n + 1) ^ 9`.
    const DIGITS_OF_BITS: i64 = {
        let (mut matrix, mut i) = (0, 0);
        while i < 32 {
            let (row, n) = (i / 8, i % 8);
            matrix |= (((n + 1) ^ 9) >> row & 1) << (8 * (7 - row) + n);
            i += 1;
        }
        matrix
    };

    kernel!(
        #[inline(always)]
        pub fn write_solution(avx512: Avx512, board: &Board, solution: &mut Grid) {
            // A cell's first eight candidates fit a byte, and with none of them it is a nine.
            let first_bits = _mm512_set1_epi64(i64::from_le_bytes([0, 10, 20, 0, 32, 42, 52, 0]));
            let [low, high] = unroll!(half in 2 => {
                _mm512_multishift_epi64_epi8(first_bits, u32x16::from_slice(avx512, &board.0[16 * half..][..16]).into())
            });
            unroll!(part in 2 => {
                let cells = _mm512_permutex2var_epi8(low, u8x64::simd_from(avx512, BYTES_OF_CELLS[part]).into(), high);
                let digits = _mm512_gf2p8affine_epi64_epi8::<9>(cells, _mm512_set1_epi64(DIGITS_OF_BITS));
                u8x64::simd_from(avx512, digits).store_slice(&mut solution.0[part * (CELLS - 64)..][..64]);
            });
        }
    );
}
