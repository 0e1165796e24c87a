//! Which cells make up each row, column and box.

use std::fmt;

/// Cells are numbered from 0 in reading order.
pub const CELLS: usize = 81;

/// The row, column and box of each cell, numbered from 0, 9 and 18.
pub static UNITS_OF: [[u8; 3]; CELLS] = {
    let mut table = [[0; 3]; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        let (row, column) = (cell as u8 / 9, cell as u8 % 9);
        table[cell] = [row, 9 + column, 18 + row / 3 * 3 + column / 3];
        cell += 1;
    }
    table
};

/// The cells of each of the 27 units.
pub static CELLS_OF: [[u8; 9]; 27] = {
    let (mut table, mut filled) = ([[0; 9]; 27], [0; 27]);
    let mut i = 0;
    while i < 3 * CELLS {
        let unit = UNITS_OF[i / 3][i % 3] as usize;
        table[unit][filled[unit]] = (i / 3) as u8;
        filled[unit] += 1;
        i += 1;
    }
    table
};

/// Whether two different cells share a unit.
pub const fn are_peers(a: usize, b: usize) -> bool {
    let (of_a, of_b) = (UNITS_OF[a], UNITS_OF[b]);
    a != b && (of_a[0] == of_b[0] || of_a[1] == of_b[1] || of_a[2] == of_b[2])
}

/// A cell, shown as solvers write it: `r1c1` to `r9c9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub usize);

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.0 / 9 + 1, self.0 % 9 + 1)
    }
}
