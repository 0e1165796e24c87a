//! The nine-by-nine grid.

use std::fmt;

use super::geometry::CELLS;

/// A puzzle or a solution: 81 cells in reading order, each blank or a digit from 1 to 9.
///
/// It parses from 81 cells, nine rows or a list, with `.`, `0`, `-`, `_`, `*`, `x` or `X` for a blank,
/// and prints as 81 cells with `.`.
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

    /// How many cells are not blank.
    ///
    /// ```
    /// assert_eq!(ninefold::Grid::EMPTY.clues(), 0);
    /// ```
    #[inline]
    pub fn clues(&self) -> usize {
        self.0.iter().map(|&digit| u8::from(digit != 0)).sum::<u8>().into()
    }

    pub(crate) fn first_blank(&self) -> Option<usize> {
        self.0.iter().position(|&digit| digit == 0)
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
