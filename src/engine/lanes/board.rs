//! The candidates of one puzzle, packed so that every deduction is plain word arithmetic.
//!
//! Word `9r + c` holds column `c` of rows `r`, `r + 3` and `r + 6`, one cell from each band:
//!
//! ```text
//!  29  28 ...... 20   19  18 ...... 10    9  8 ....... 0
//! [ g | 987654321 ] [ g | 987654321 ] [ g | 987654321 ]
//!      row r + 6         row r + 3           row r
//! ```
//!
//! The guard bits `g` are clear on a board. They catch the carry of an addition, which is how one
//! instruction asks the same question of three cells.

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16, u32x16};

use crate::grid::{CELLS, Grid, are_peers};

pub const WORDS: usize = 27;
/// The candidates of a cell about which nothing is known.
pub const ANY_DIGIT: u32 = 0x1ff;
/// The lowest bit of each cell of a word.
pub const ONES: u32 = 1 | 1 << 10 | 1 << 20;
pub const GUARDS: u32 = ONES << 9;
pub const DIGITS: u32 = ONES * ANY_DIGIT;

/// One puzzle's words, padded to two cache lines. The padding means nothing.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Board(pub [u32; 32]);

/// For each cell, a board with every candidate of that cell, and one with those of its peers.
static CELL: [Board; CELLS] = masks().0;
static PEERS: [Board; CELLS] = masks().1;

const fn masks() -> ([Board; CELLS], [Board; CELLS]) {
    let (mut own, mut peers) = ([Board::EMPTY; CELLS], [Board::EMPTY; CELLS]);
    let mut pair = 0;
    while pair < CELLS * CELLS {
        let (cell, other) = (pair / CELLS, pair % CELLS);
        own[cell].0[cell % WORDS] = ANY_DIGIT << shift(cell);
        if are_peers(cell, other) {
            peers[cell].0[other % WORDS] |= ANY_DIGIT << shift(other);
        }
        pair += 1;
    }
    (own, peers)
}

const fn shift(cell: usize) -> usize {
    cell / WORDS * 10
}

impl Board {
    pub const EMPTY: Self = Self([0; 32]);

    #[inline(always)]
    pub fn candidates(&self, cell: usize) -> u32 {
        self.0[cell % WORDS] >> shift(cell) & ANY_DIGIT
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: usize, digits: u32) {
        self.0[cell % WORDS] &= !(digits << shift(cell));
    }

    /// Splits the board on `cell`: the result has its lowest candidate, and `self` keeps the others.
    ///
    /// A digit so placed leaves its peers here, for a few vector operations. Left to the sweep, that
    /// would take a whole pass.
    #[inline(always)]
    pub fn split<S: Simd>(&mut self, simd: S, cell: usize) -> Self {
        let candidates = self.candidates(cell);
        let others = candidates & candidates.wrapping_sub(1);
        let lowest = candidates ^ others;
        let last = if others & others.wrapping_sub(1) == 0 { others } else { 0 };
        let mut child = Self::EMPTY;
        unroll!(half in 2 => {
            let range = 16 * half..16 * half + 16;
            let words = u32x16::from_slice(simd, &self.0[range.clone()]);
            let peers = u32x16::from_slice(simd, &PEERS[cell].0[range.clone()]);
            let own = u32x16::from_slice(simd, &CELL[cell].0[range.clone()]);
            (words & !(peers & (lowest * ONES) | own & (others * ONES))).store_slice(&mut child.0[range.clone()]);
            (words & !(peers & (last * ONES) | own & (lowest * ONES))).store_slice(&mut self.0[range]);
        });
        child
    }

    /// Sets each given's bit and leaves the blanks empty, for `sweep::open_blanks` to fill.
    #[inline(always)]
    pub fn set_givens<S: Simd>(&mut self, simd: S, puzzle: &Grid) {
        let one = u32x16::splat(simd, 1);
        unroll!(half in 2 => {
            let [top, middle, bottom] = unroll!(band in 3 => {
                let start = WORDS * band + 16 * half;
                let digits = match puzzle.0.get(start..start + 16) {
                    Some(digits) => u8x16::from_slice(simd, digits),
                    None => u8x16::from_slice(simd, &puzzle.0[CELLS - 16..]).shift_elements_left::<5>(0),
                };
                one << u32x16::simd_from(simd, unroll!(i in 16 => u32::from(digits[i])))
            });
            let words = (top >> 1 | middle << 9 | bottom << 19) & DIGITS;
            words.store_slice(&mut self.0[16 * half..][..16]);
        });
    }

    /// Writes the digits of a board that has one candidate in each cell.
    #[inline(always)]
    pub fn write_solution<S: Simd>(&self, simd: S, solution: &mut Grid) {
        // Two overlapping vectors cover the words.
        const SECOND: usize = WORDS - 16;
        let words = unroll!(half in 2 => u32x16::from_slice(simd, &self.0[SECOND * half..][..16]));
        unroll!(band in 3 => {
            // As a float, digit `d`'s bit has the exponent `126 + d`.
            let [first, second] = unroll!(half in 2 => {
                let bits: i32x16<S> = (words[half] >> (10 * band as u32) & ANY_DIGIT).bitcast();
                bits.to_float::<f32x16<S>>().bitcast::<u32x16<S>>() >> 23
            });
            let (first, second) = first.relaxed_narrow(second).split();
            let (first, second) = (first.relaxed_narrow(second) - 126).split();
            first.store_slice(&mut solution.0[WORDS * band..][..16]);
            second.store_slice(&mut solution.0[WORDS * band + SECOND..][..16]);
        });
    }
}
