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

use std::array;

use fearless_simd::{f32x16, i32x16, prelude::*, u8x64, u32x16};

use crate::puzzle::{ANY_DIGIT, CELLS, Candidates, Grid, are_peers};

pub const WORDS: usize = 27;
/// The first words of two stretches of sixteen, which overlap and cover a board.
pub const STRETCHES: [usize; 2] = [0, WORDS - 16];
/// The lowest bit of each cell of a word.
pub const ONES: u32 = 1 | 1 << 10 | 1 << 20;
pub const GUARDS: u32 = ONES << 9;
pub const DIGITS: u32 = ONES * ANY_DIGIT;

/// One puzzle's words, padded to two cache lines. The padding means nothing.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Board(pub [u32; 32]);

/// What it takes to guess at a cell.
struct Site {
    /// Every candidate of the cell, and of it and its peers.
    reach: [Board; 2],
    /// Where the cell is. To work that out would take a division.
    word: u8,
    shift: u8,
}

static SITES: [Site; CELLS] = {
    const NOWHERE: Site = Site { reach: [Board::EMPTY; 2], word: 0, shift: 0 };
    let (mut sites, mut pair) = ([NOWHERE; CELLS], 0);
    while pair < CELLS * CELLS {
        let (cell, other) = (pair / CELLS, pair % CELLS);
        let site = &mut sites[cell];
        (site.word, site.shift) = ((cell % WORDS) as u8, shift(cell) as u8);
        site.reach[0].0[cell % WORDS] = ANY_DIGIT << shift(cell);
        if cell == other || are_peers(cell, other) {
            site.reach[1].0[other % WORDS] |= ANY_DIGIT << shift(other);
        }
        pair += 1;
    }
    sites
};

/// For each set of candidates, in all cells of a word: the lowest, and the others.
static SIDES: [[u32; 2]; 512] = {
    let (mut sides, mut candidates) = ([[0; 2]; 512], 1);
    while candidates <= ANY_DIGIT {
        let others = candidates & (candidates - 1);
        sides[candidates as usize] = [(candidates ^ others) * ONES, others * ONES];
        candidates += 1;
    }
    sides
};

const fn shift(cell: usize) -> usize {
    cell / WORDS * 10
}

impl Board {
    pub const EMPTY: Self = Self([0; 32]);

    #[inline(always)]
    pub fn of(puzzle: &Candidates) -> Self {
        let mut board = Self::EMPTY;
        for word in 0..WORDS {
            let band = |band: usize| u32::from(puzzle.0[WORDS * band + word]) << (10 * band);
            board.0[word] = band(0) | band(1) | band(2);
        }
        board
    }

    pub fn marks(&self) -> Candidates {
        let mut marks = Candidates([0; CELLS]);
        for (band, cells) in marks.0.chunks_exact_mut(WORDS).enumerate() {
            for (cell, word) in cells.iter_mut().zip(self.0) {
                *cell = (word >> (10 * band) & ANY_DIGIT) as u16;
            }
        }
        marks
    }

    #[inline(always)]
    pub fn candidates(&self, cell: usize) -> u32 {
        self.0[cell % WORDS] >> shift(cell) & ANY_DIGIT
    }

    /// Splits the board on `cell`: the result has its lowest candidate, and `self` keeps the others.
    ///
    /// A digit so placed leaves its peers here, for a few vector operations. Left to the sweep, that
    /// would take a whole pass.
    #[inline(always)]
    pub fn split<S: Simd>(&mut self, simd: S, cell: usize) -> Self {
        let site = &SITES[cell];
        let candidates = self.0[usize::from(site.word) % 32] >> site.shift & ANY_DIGIT;
        let ([lowest, others], [own, with_peers]) = (SIDES[candidates as usize], &site.reach);
        let reach_of_others = &site.reach[usize::from(candidates.count_ones() == 2)];
        let mut child = Self::EMPTY;
        unroll!(half in 2 => {
            let range = 16 * half..16 * half + 16;
            let [words, own, with_peers, reach_of_others] =
                unroll!(i in 4 => u32x16::from_slice(simd, &[&*self, own, with_peers, reach_of_others][i].0[range.clone()]));
            // Peers lose the digits that a side keeps, and the cell itself loses all the rest.
            (words & !(with_peers & (own ^ lowest))).store_slice(&mut child.0[range.clone()]);
            (words & !(reach_of_others & (own ^ others))).store_slice(&mut self.0[range]);
        });
        child
    }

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
