//! A puzzle given as pencil marks.

use super::geometry::CELLS;
use super::grid::Grid;

/// The candidates of a cell about which nothing is known.
pub const ANY_DIGIT: u32 = 0x1ff;

/// The digits that each cell may hold, with digit `d` as bit `d - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidates(pub [u16; CELLS]);

impl Candidates {
    /// Each given alone in its cell, and every digit in each blank.
    pub fn of(puzzle: &Grid) -> Self {
        Self(puzzle.0.map(|digit| if digit == 0 { ANY_DIGIT as u16 } else { 1 << (digit - 1) }))
    }

    pub fn allows(&self, cell: usize, digit: u8) -> bool {
        self.0[cell] << 1 >> digit & 1 == 1
    }

    /// The cells that have just one candidate.
    pub fn givens(&self) -> Grid {
        Grid(self.0.map(|marks| if marks.is_power_of_two() { marks.ilog2() as u8 + 1 } else { 0 }))
    }

    /// 729 characters: nine for each cell, with `.` for a digit that is ruled out.
    pub fn text(&self) -> Vec<u8> {
        let mark = |cell, digit| if self.allows(cell, digit) { b'0' + digit } else { b'.' };
        (0..CELLS).flat_map(|cell| (1..=9).map(move |digit| mark(cell, digit))).collect()
    }
}
