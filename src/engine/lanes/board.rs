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

use crate::puzzle::{ANY_DIGIT, CELLS, Candidates, Grid};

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
        self.0[cell % WORDS] >> (cell / WORDS * 10) & ANY_DIGIT
    }
}
