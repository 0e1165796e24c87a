//! Checks an answer against the rules and the givens, without solving anything.

use crate::format::Cause;
use crate::grid::{CELLS, Cell, Clash, Grid};

/// The first rule that an answer breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    /// It is not 81 cells.
    #[error("{0}")]
    Unreadable(Cause),
    /// It leaves a cell blank.
    #[error("{0} is blank")]
    Blank(Cell),
    /// It does not keep a given: the cell, the given and what is there.
    #[error("{0} is {2}, but the given is {1}")]
    ChangedGiven(Cell, u8, u8),
    /// It has a digit twice in a unit.
    #[error("{0}")]
    Repeat(Clash),
}

/// Accepts any solution of `puzzle`.
pub fn verify(puzzle: &Grid, answer: &Grid) -> Result<(), Mistake> {
    for cell in 0..CELLS {
        let (given, digit) = (puzzle.0[cell], answer.0[cell]);
        if digit == 0 {
            return Err(Mistake::Blank(Cell(cell)));
        }
        // Multiplied, not branched on: whether a cell is given cannot be predicted.
        if given * (given ^ digit) != 0 {
            return Err(Mistake::ChangedGiven(Cell(cell), given, digit));
        }
    }
    answer.clash().map_or(Ok(()), |clash| Err(Mistake::Repeat(clash)))
}
