//! Checks an answer against the rules and the givens, without solving anything.

use std::fmt;

use super::candidates::{ANY_DIGIT, Candidates};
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
    if is_solution(puzzle, answer) {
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

/// Several times quicker than the search for a mistake, for having no branch.
fn is_solution(puzzle: &Grid, answer: &Grid) -> bool {
    let cells = puzzle.0.iter().zip(&answer.0);
    let keeps_givens =
        cells.fold(true, |all, (given, digit)| all & ((*given == 0) | (given == digit)));
    let (mut rows, mut columns, mut boxes) = ([0; 9], [0; 9], [0; 9]);
    for (row, digits) in answer.0.as_chunks::<9>().0.iter().enumerate() {
        for (column, digit) in digits.iter().enumerate() {
            let bit: u32 = 1 << digit;
            rows[row] |= bit;
            columns[column] |= bit;
            boxes[row / 3 * 3 + column / 3] |= bit;
        }
    }
    let everywhere = (0..9).fold(!0, |all, unit| all & rows[unit] & columns[unit] & boxes[unit]);
    keeps_givens && everywhere == ANY_DIGIT << 1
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
