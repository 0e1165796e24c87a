//! A puzzle given as pencil marks.

use std::fmt;

use super::geometry::CELLS;
use super::grid::Grid;

/// The candidates of a cell about which nothing is known.
pub const ANY_DIGIT: u32 = 0x1ff;

/// A puzzle given as pencil marks: the digits that each cell may hold.
///
/// It parses from anything that a [`Grid`] does, and from 729 characters, as which it prints: nine for
/// each cell, with a blank for a digit that is ruled out.
///
/// ```
/// use ninefold::{Candidates, ParallelSolver};
///
/// let no_odd_corner: Candidates = format!(".2.4.6.8.{}", "123456789".repeat(80)).parse()?;
/// assert_eq!(no_odd_corner.masks()[0], 0b0_1010_1010);
/// let outcome = ParallelSolver::new(0)?.solve([no_odd_corner]).next().unwrap()?;
/// assert_eq!(outcome.solution().unwrap().digits()[0] % 2, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "PencilMarks")]
pub struct Candidates(pub(crate) [u16; CELLS]);

impl Candidates {
    /// The marks with these [masks](Self::masks), or `None` if one is above 511.
    pub fn from_masks(masks: [u16; CELLS]) -> Option<Self> {
        (masks.iter().fold(0, |all, mask| all | mask) <= ANY_DIGIT as u16).then_some(Self(masks))
    }

    /// The cells in reading order, each with digit `d` as bit `d - 1`.
    pub fn masks(&self) -> &[u16; CELLS] {
        &self.0
    }

    /// Each given alone in its cell, and every digit in each blank.
    pub fn of(puzzle: &Grid) -> Self {
        const MASKS: [u16; 16] = [0x1ff, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
        Self(puzzle.0.map(|digit| MASKS[usize::from(digit % 16)]))
    }

    /// Each of `marked` is the index of a puzzle, and the pencil marks that stand in its place.
    pub(crate) fn of_all(puzzles: &[Grid], marked: &[(usize, Self)]) -> Vec<Self> {
        let mut all = Vec::from_iter(puzzles.iter().map(Self::of));
        marked.iter().for_each(|&(index, marks)| all[index] = marks);
        all
    }

    pub(crate) fn allows(&self, cell: usize, digit: u8) -> bool {
        self.0[cell] << 1 >> digit & 1 == 1
    }

    /// The same, but with `mask` in `cell`.
    #[inline]
    pub(crate) fn with(mut self, cell: usize, mask: u16) -> Self {
        self.0[cell] = mask;
        self
    }

    /// The cells that have just one candidate.
    pub(crate) fn givens(&self) -> Grid {
        Grid(self.0.map(|marks| if marks.is_power_of_two() { marks.ilog2() as u8 + 1 } else { 0 }))
    }

    pub(crate) fn text(&self) -> Vec<u8> {
        let mark = |cell, digit| if self.allows(cell, digit) { b'0' + digit } else { b'.' };
        (0..CELLS).flat_map(|cell| (1..=9).map(move |digit| mark(cell, digit))).collect()
    }
}

impl fmt::Display for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.text()))
    }
}
