//! The changes that turn a puzzle into an equivalent one.

use super::candidates::Candidates;
use super::geometry::CELLS;
use super::grid::Grid;
use crate::random::Random;

/// A renaming of digits, and a reordering of bands, stacks, and the lines in each, perhaps transposed.
#[derive(Clone, Copy)]
pub struct Transform {
    /// What each row, and each column, adds to the number of the cell that it comes from.
    rows: [u8; 9],
    columns: [u8; 9],
    digits: [u8; 16],
}

impl Transform {
    /// One of the 1,218,998,108,160 transforms, all equally likely.
    pub fn random(random: &mut Random) -> Self {
        let strides = [[9, 1], [1, 9]][random.below(2)];
        let [rows, columns] = strides.map(|stride| {
            let bands = random.order::<3>(0).map(|band| random.order::<3>(3 * band));
            std::array::from_fn(|line| stride * bands[line / 3][line % 3])
        });
        let mut digits = [0; 16];
        digits[1..=9].copy_from_slice(&random.order::<9>(1));
        Self { rows, columns, digits }
    }

    /// The transform for one copy of the puzzle on one line of one input, each counted from 0.
    pub fn seeded(seed: u64, input: u64, line: u64, copy: u64) -> Self {
        Self::random(&mut Random::new(seed, [input, line, copy]))
    }

    /// The equivalent of `grid`. Applied to a solution, it gives a solution of the equivalent.
    pub fn apply(&self, grid: &Grid) -> Grid {
        let mut cells = [0; CELLS];
        for (line, row) in cells.chunks_exact_mut(9).zip(self.rows) {
            for (cell, column) in line.iter_mut().zip(self.columns) {
                *cell = self.digits[usize::from(grid.0[usize::from(row + column)] % 16)];
            }
        }
        Grid(cells)
    }

    /// The cell that `cell` of an equivalent comes from.
    fn source(&self, cell: usize) -> usize {
        usize::from(self.rows[cell / 9] + self.columns[cell % 9])
    }

    pub(crate) fn apply_to_marks(&self, marks: &Candidates) -> Candidates {
        Candidates(std::array::from_fn(|cell| {
            let allowed = (1..=9).filter(|&digit| marks.allows(self.source(cell), digit));
            allowed.map(|digit| 1 << (self.digits[usize::from(digit)] - 1)).sum()
        }))
    }

    pub(crate) fn undo_marks(&self, marks: &Candidates) -> Candidates {
        let mut original = *marks;
        for cell in 0..CELLS {
            let allowed = (0..9).filter(|&digit| marks.allows(cell, self.digits[digit + 1]));
            original.0[self.source(cell)] = allowed.map(|digit| 1 << digit).sum();
        }
        original
    }

    /// The grid whose equivalent `grid` is.
    pub(crate) fn undo(&self, grid: &Grid) -> Grid {
        let (mut original, mut digits) = (Grid::EMPTY, [0; 16]);
        (1..=9).for_each(|digit| digits[usize::from(self.digits[usize::from(digit)])] = digit);
        (0..CELLS)
            .for_each(|cell| original.0[self.source(cell)] = digits[usize::from(grid.0[cell])]);
        original
    }
}
