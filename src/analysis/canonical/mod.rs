//! The canonical form: the smallest string among a grid's equivalents, with a blank below 1.
//!
//! The searches build it from the first cell on, and keep every arrangement that ties so far.
//! Digits are named in order of appearance. Columns that the rows so far cannot tell apart stay *tied*:
//! one arrangement stands for all their orders, until a row sorts them.

mod full;
mod lines;
mod repeats;
mod rows;
mod symmetry;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};

use crate::puzzle::{CELLS, Grid};
use lines::Lines;

/// Room to work in. Reuse it for many grids.
#[derive(Default)]
struct Canonizer {
    rows: rows::RowSearch,
    repeats: repeats::RepeatSearch,
}

impl Canonizer {
    fn canonical(&mut self, grid: &Grid) -> Grid {
        dispatch!(Level::new(), simd => {
            let lines = Lines::of(grid);
            match lines.have_repeats(simd) {
                true => self.repeats.run(&lines),
                false if grid.clues() == CELLS => full::canonical(simd, &lines),
                false => self.rows.run(simd, &lines),
            }
        })
    }
}

pub fn canonical_forms(grids: &[Grid]) -> impl Iterator<Item = Grid> {
    let mut canonizer = Canonizer::default();
    grids.iter().map(move |grid| canonizer.canonical(grid))
}

impl Grid {
    /// The smallest string among its equivalents, with a blank below 1. Two grids are equivalent exactly
    /// if theirs are equal. It is defined for any grid, and never changes between releases.
    ///
    /// ```
    /// let grid: ninefold::Grid = format!("7{}", ".".repeat(80)).parse()?;
    /// assert_eq!(grid.canonical().to_string(), format!("{}1", ".".repeat(80)));
    /// # Ok::<(), ninefold::ParseGridError>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        Canonizer::default().canonical(self)
    }
}
