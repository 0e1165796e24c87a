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

use fearless_simd::{prelude::*, u32x16};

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

    /// Each given's bit is set, and the blanks are empty.
    #[inline(always)]
    pub fn of_givens(puzzle: &Grid) -> Self {
        let mut board = Self::EMPTY;
        for word in 0..WORDS {
            let band = |band: usize| 1 << puzzle.0[WORDS * band + word] >> 1 << (10 * band);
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
}
