//! Checks an answer against the rules and the givens, without solving anything.

use std::fmt;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::candidates::Candidates;
use super::geometry::{CELLS, CELLS_OF, Cell, UNITS_OF};
use super::grid::Grid;

/// The first rule that an answer breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    #[error("{0} is blank")]
    Blank(Cell),
    #[error("{cell} is {digit}, but the given is {given}")]
    ChangedGiven { cell: Cell, digit: u8, given: u8 },
    #[error("{cell} is {digit}, which its pencil marks rule out")]
    RuledOut { cell: Cell, digit: u8 },
    #[error("{0}")]
    Repeat(Clash),
}

/// Accepts any solution of `puzzle`.
pub fn verify(puzzle: &Grid, answer: &Grid) -> Result<(), Mistake> {
    if dispatch!(Level::new(), simd => is_solution(simd, puzzle, answer)) {
        return Ok(());
    }
    for cell in 0..CELLS {
        let (given, digit) = (puzzle.0[cell], answer.0[cell]);
        if digit == 0 {
            return Err(Mistake::Blank(Cell(cell)));
        }
        // Multiplied, not branched on: whether a cell is given cannot be predicted.
        if given * (given ^ digit) != 0 {
            return Err(Mistake::ChangedGiven { cell: Cell(cell), digit, given });
        }
    }
    clash(answer).map_or(Ok(()), |clash| Err(Mistake::Repeat(clash)))
}

/// Far quicker than the search for a mistake.
///
/// The digits 1 to 8 get a bit each. If a unit has each of those an odd number of times, it has each once,
/// and one cell is left for the 9.
#[inline(always)]
fn is_solution<S: Simd>(simd: S, puzzle: &Grid, answer: &Grid) -> bool {
    let cells = puzzle.0.iter().zip(&answer.0);
    let is_filled_in = cells
        .fold(true, |all, (given, digit)| all & (*digit != 0) & ((*given == 0) | (given == digit)));
    let bits = u8x16::simd_from(simd, [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0]);
    let none = u8x16::splat(simd, 0);
    let (mut columns, mut in_rows, mut in_boxes) = (none, !none, !none);
    for band in 0..3 {
        let mut boxes = none;
        for row in 3 * band..3 * band + 3 {
            let mut digits = u8x16::from_slice(simd, &answer.0[(9 * row).min(CELLS - 16)..][..16]);
            if row == 8 {
                digits = digits.slide::<7>(none);
            }
            let cells = bits.swizzle_dyn_within_blocks(digits);
            let triads = cells ^ cells.slide::<1>(none) ^ cells.slide::<2>(none);
            in_rows &= triads ^ triads.slide::<3>(none) ^ triads.slide::<6>(none);
            (columns, boxes) = (columns ^ cells, boxes ^ triads);
        }
        in_boxes &= boxes;
    }
    let has_all = |units: u8x16<S>, lanes: u64| units.simd_eq(0xff).to_bitmask() & lanes == lanes;
    is_filled_in & has_all(in_rows, 1) & has_all(columns, 0o777) & has_all(in_boxes, 0o111)
}

pub fn verify_marks(puzzle: &Candidates, answer: &Grid) -> Result<(), Mistake> {
    verify(&puzzle.givens(), answer)?;
    match (0..CELLS).find(|&cell| !puzzle.allows(cell, answer.0[cell])) {
        Some(cell) => Err(Mistake::RuledOut { cell: Cell(cell), digit: answer.0[cell] }),
        None => Ok(()),
    }
}

/// The first digit, in reading order, that its row, column or box already has.
pub fn clash(grid: &Grid) -> Option<Clash> {
    let mut seen = [0u16; 27];
    for (second, &digit) in grid.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        for unit in UNITS_OF[second].map(usize::from) {
            if seen[unit] & 1 << digit != 0 {
                let mut cells = CELLS_OF[unit].into_iter().map(usize::from);
                let first = cells.find(|&cell| grid.0[cell] == digit)?;
                return Some(Clash { digit, unit: unit as u8, cells: [Cell(first), Cell(second)] });
            }
            seen[unit] |= 1 << digit;
        }
    }
    None
}

/// Two cells of one unit with the same digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    digit: u8,
    unit: u8,
    cells: [Cell; 2],
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digit, unit, cells: [first, second] } = self;
        let kind = ["row", "column", "box"][usize::from(unit / 9)];
        write!(f, "{kind} {} has {digit} twice, at {first} and {second}", unit % 9 + 1)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;
    use crate::Solver;
    use crate::testing::{EASY, grids};

    /// Some of these break only rows, only columns or only boxes.
    #[test]
    fn the_quick_check_finds_every_swap_and_every_change() {
        let solution = Solver::new().solve(&grids(EASY)[0]).unwrap();
        let mut answers = vec![solution];
        for (a, b) in (0..CELLS).flat_map(|a| (0..CELLS).map(move |b| (a, b))) {
            let [mut swapped, mut changed, mut rows] = [solution; 3];
            swapped.0.swap(a, b);
            changed.0[a] = b as u8 % 10;
            rows.0.as_chunks_mut::<9>().0.swap(a % 9, b % 9);
            answers.extend([swapped, changed, rows]);
        }
        for answer in &answers {
            let expected = answer.first_blank().is_none() && clash(answer).is_none();
            assert_eq!(verify(&Grid::EMPTY, answer).is_ok(), expected, "{answer}");
            assert_eq!(is_solution(Fallback::new(), &Grid::EMPTY, answer), expected, "{answer}");
        }
    }
}
