//! The nine-by-nine grid and its geometry.

use std::fmt;
use std::str::FromStr;

use crate::format::{Cause, parse_cells};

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

/// A puzzle or a solution: 81 cells in reading order, each blank or a digit from 1 to 9.
///
/// It parses from 81 characters, with `.`, `0`, `_`, `*`, `x` or `X` for a blank, and prints with `.`.
/// Its digits may clash; such a grid has no solution.
///
/// ```
/// use ninefold::Grid;
///
/// let grid: Grid = format!("12{}", "0".repeat(79)).parse()?;
/// assert_eq!(grid.digits()[..3], [1, 2, 0]);
/// assert!(grid.to_string().starts_with("12..."));
/// # Ok::<(), ninefold::ParseGridError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(pub(crate) [u8; CELLS]);

impl Grid {
    /// The grid with every cell blank.
    pub const EMPTY: Self = Self([0; CELLS]);

    /// The grid with these digits, 0 for a blank, or `None` if one is above 9.
    pub fn from_digits(digits: [u8; CELLS]) -> Option<Self> {
        (digits.iter().fold(0, |most, &digit| digit.max(most)) <= 9).then_some(Self(digits))
    }

    /// The cells in reading order, 0 for a blank.
    pub fn digits(&self) -> &[u8; CELLS] {
        &self.0
    }

    #[inline(always)]
    pub(crate) fn text(&self, blank: u8) -> [u8; CELLS] {
        let mut text = self.0;
        for cell in &mut text {
            *cell = if *cell == 0 { blank } else { b'0' + *cell };
        }
        text
    }

    pub(crate) fn first_blank(&self) -> Option<usize> {
        self.0.iter().position(|&digit| digit == 0)
    }

    /// The first digit, in reading order, that its row, column or box already has.
    pub(crate) fn clash(&self) -> Option<Clash> {
        let mut seen = [0u16; 27];
        for (second, &digit) in self.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            for unit in UNITS_OF[second].map(usize::from) {
                if seen[unit] & 1 << digit != 0 {
                    let mut cells = CELLS_OF[unit].into_iter().map(usize::from);
                    let first = cells.find(|&cell| self.0[cell] == digit)?;
                    return Some(Clash { digit, unit, cells: [Cell(first), Cell(second)] });
                }
                seen[unit] |= 1 << digit;
            }
        }
        None
    }
}

impl FromStr for Grid {
    type Err = ParseGridError;

    /// White space around the cells is ignored.
    fn from_str(text: &str) -> Result<Self, ParseGridError> {
        parse_cells(text.as_bytes().trim_ascii()).map_err(|fault| ParseGridError(fault.cause))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.text(b'.')))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}

/// Why a string is not a [`Grid`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseGridError(Cause);

/// A cell, shown as solvers write it: `r1c1` to `r9c9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub usize);

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.0 / 9 + 1, self.0 % 9 + 1)
    }
}

/// Two cells of one unit with the same digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    digit: u8,
    unit: usize,
    cells: [Cell; 2],
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digit, unit, cells: [first, second] } = self;
        let kind = ["row", "column", "box"][unit / 9];
        write!(f, "{kind} {} has {digit} twice, at {first} and {second}", unit % 9 + 1)
    }
}
