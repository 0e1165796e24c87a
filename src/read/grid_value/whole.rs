//! Tells a grid value's form, and reads it.

use std::str::FromStr;

use super::cells::parse_cells;
use super::marks::read_marks;
use super::prose::last_full_grid;
use super::rows::read_rows;
use super::separated::spread_cells;
use super::tokens::read_list;
use crate::puzzle::{Candidates, Grid};
use crate::read::fault::{Cause, Fault};
use crate::read::lines::{Line, lines};

#[derive(Clone, Debug, PartialEq)]
pub enum GridValue {
    Givens(Grid),
    Marks(Box<Candidates>),
}

/// Reads a whole field. White space around it is ignored.
#[inline]
pub fn read(text: &[u8]) -> Result<GridValue, Fault> {
    if let Ok(Ok(marks)) = text.try_into().map(read_marks) {
        return Ok(GridValue::Marks(Box::new(marks)));
    }
    parse_cells(text).map(GridValue::Givens).or_else(|fault| read_slowly(text, fault))
}

/// `fault` says why `text` is not 81 cells in a row.
fn read_slowly(text: &[u8], fault: Fault) -> Result<GridValue, Fault> {
    let (value, indent) = (text.trim_ascii(), text.len() - text.trim_ascii_start().len());
    let grid = match value {
        _ if fault.cause == Cause::Exponent => return Err(fault),
        [b'[' | b'(', ..] => read_list(value, drop).map_err(|fault| fault.after(indent)),
        _ if value.contains(&b'\n') || value.contains(&b'\r') => read_rows(text),
        _ if value.iter().any(|byte| b" \t,;|".contains(byte)) => {
            let line = only_line(text);
            let cells = spread_cells(line.text);
            let fault = || cells.fault(line.text, Cause::Length).after(line.start);
            cells.is_whole().then_some(Grid(cells.digits)).ok_or_else(fault)
        }
        _ => match value.try_into().map(read_marks) {
            Ok(marks) => {
                return marks.map(|it| GridValue::Marks(it.into())).map_err(|it| it.after(indent));
            }
            Err(_) => parse_cells(value).map_err(|fault| fault.after(indent)),
        },
    };
    grid.map(GridValue::Givens)
}

/// The line of `text` that is not blank, with its tabs, which may stand around empty cells.
pub(super) fn only_line(text: &[u8]) -> Line<'_> {
    lines(text).find(|line| !line.text.trim_ascii().is_empty()).unwrap_or(Line::at(text, 0))
}

/// Reads a grid that cannot be pencil marks. With `is_prose`, it is the last full one in `text`.
pub fn answer(text: &[u8], is_prose: bool) -> Result<Grid, Fault> {
    match read(text) {
        Ok(GridValue::Givens(grid)) => Ok(grid),
        _ if is_prose => {
            last_full_grid(text).ok_or(Fault::new(0, Cause::Other(&"no full grid in the text")))
        }
        Ok(GridValue::Marks(_)) => Err(Fault::new(0, Cause::PencilMarks)),
        Err(fault) => Err(fault),
    }
}

/// Why a string is not a [`Grid`], or not [`Candidates`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseGridError(Cause);

impl FromStr for Grid {
    type Err = ParseGridError;

    /// Reads 81 cells, in a row or separated; nine rows of nine; or a bracketed list of either shape.
    fn from_str(text: &str) -> Result<Self, ParseGridError> {
        answer(text.as_bytes(), false).map_err(|fault| ParseGridError(fault.cause))
    }
}

impl FromStr for Candidates {
    type Err = ParseGridError;

    fn from_str(text: &str) -> Result<Self, ParseGridError> {
        match read(text.as_bytes()).map_err(|fault| ParseGridError(fault.cause))? {
            GridValue::Givens(grid) => Ok(Self::of(&grid)),
            GridValue::Marks(marks) => Ok(*marks),
        }
    }
}

impl Grid {
    /// Reads `text` if all of it is a grid, and otherwise finds the last full grid in it, as in a
    /// language model's answer.
    ///
    /// ```
    /// let rows = "123456789\n".repeat(9);
    /// let grid = ninefold::Grid::extract(&format!("After 3 tries:\n<answer>\n{rows}</answer>"));
    /// assert_eq!(grid, rows.parse().ok());
    /// ```
    pub fn extract(text: &str) -> Option<Self> {
        answer(text.as_bytes(), true).ok()
    }
}
