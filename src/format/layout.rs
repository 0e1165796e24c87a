//! How one file is arranged, as its first puzzle fixes it.

use std::convert::Infallible;
use std::fmt;
use std::num::NonZero;
use std::ops::Range;
use std::str::FromStr;

use super::cells::{count_cells, is_exponent, parse_cells, separated_cells};
use super::fault::{Cause, Fault};
use super::fields::Separator;
use super::lines::Line;
use crate::grid::{CELLS, Grid};

/// A field of each line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The one with this header, in any letter case.
    Name(String),
    /// The one at this place, counted from 1.
    Number(NonZero<usize>),
}

/// A number from 1 up is a place, and anything else a name.
impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| Self::Name(text.into()), Self::Number))
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}

/// What a file holds. In a file of answers, garbage is a wrong answer and never a title.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Puzzles,
    Answers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One record a line, its puzzle in one field. Columns count from 0.
    Fields { separator: Separator, puzzle: usize, solution: Option<usize> },
    /// One record a line, as 81 separated cells.
    Cells,
    /// Nine rows a record.
    Grids,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub offset: u64,
    pub text: Vec<u8>,
    /// How many fields it has, less those of the first record.
    pub excess: isize,
}

impl Header {
    pub fn new(line: Line<'_>, excess: isize) -> Self {
        Self { offset: line.start as u64, text: line.text.to_vec(), excess }
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub role: Role,
    pub shape: Shape,
    pub header: Option<Header>,
    /// The offset of the first puzzle, or `u64::MAX` if there is none. Most lines before it are titles.
    pub body: u64,
    /// The separator next to the puzzle, by which an answer is appended.
    pub joiner: u8,
}

impl Layout {
    /// One grid a line, from the first line on.
    pub fn plain(role: Role) -> Self {
        let shape = Shape::Fields { separator: Separator::Any, puzzle: 0, solution: None };
        Self { role, shape, header: None, body: 0, joiner: b',' }
    }

    pub fn has_puzzles(&self) -> bool {
        self.body != u64::MAX
    }

    /// Reads a line's puzzle, and says where its field starts, if it has one.
    pub fn puzzle(&self, line: &[u8]) -> Result<(Grid, Option<usize>), Fault> {
        if let Shape::Fields { separator, puzzle, .. } = self.shape {
            let (grid, span) = read_column(line, separator, puzzle)?;
            return Ok((grid, Some(span.start)));
        }
        let cells = separated_cells::<CELLS>(line);
        if cells.is_whole() {
            Ok((Grid(cells.digits), None))
        } else {
            Err(cells.fault(line, Cause::Length))
        }
    }

    /// Reads a line's solution and says where it is, if the file has a solution column.
    pub fn solution(&self, line: &[u8]) -> Option<Result<(Grid, Range<usize>), Fault>> {
        let Shape::Fields { separator, solution, .. } = self.shape else { return None };
        Some(read_column(line, separator, solution?))
    }

    /// Every field of a line that is 81 cells, and where it starts.
    pub fn grids(&self, line: &[u8]) -> impl Iterator<Item = (usize, Grid)> {
        let separator = if let Shape::Fields { separator, .. } = self.shape {
            separator
        } else {
            Separator::Any
        };
        separator
            .fields(line)
            .filter(|span| span.len() == CELLS)
            .filter_map(|span| Some((span.start, parse_cells(&line[span]).ok()?)))
    }

    /// Whether a line before the first puzzle is a damaged record, and not a title.
    pub fn is_early_record(&self, line: Line<'_>, offset: u64) -> bool {
        let follows_titles = match &self.header {
            Some(header) => offset > header.offset && !line.is_count(),
            None => self.role == Role::Answers,
        };
        match self.shape {
            Shape::Fields { separator: Separator::Byte(byte), .. } if self.header.is_none() => {
                follows_titles && line.text.contains(&byte) || has_nearly_puzzle(line.text)
            }
            Shape::Cells if (70..=90).contains(&count_cells(line.text)) => true,
            _ => follows_titles || has_nearly_puzzle(line.text),
        }
    }
}

pub fn read_column(
    line: &[u8],
    separator: Separator,
    column: usize,
) -> Result<(Grid, Range<usize>), Fault> {
    let missing = Fault::new(line.len(), Cause::NoColumn((column as u32).saturating_add(1)));
    let span = separator.fields(line).nth(column).ok_or(missing)?;
    let grid = parse_cells(&line[span.clone()]).map_err(|fault| fault.after(span.start))?;
    Ok((grid, span))
}

/// Whether `field` is mostly cells and long enough, or is what a spreadsheet leaves of a puzzle.
pub fn is_nearly_puzzle(field: &[u8]) -> bool {
    let digits = field.iter().filter(|byte| byte.is_ascii_digit()).count();
    // Among digits, these are blanks that the grammar does not know. Alone, they are a rule.
    let odd_blanks = field.iter().filter(|byte| digits > 0 && b"-?".contains(byte)).count();
    let is_mostly_cells = 4 * (count_cells(field) + odd_blanks) >= 3 * field.len();
    is_mostly_cells && field.len() >= 70 && (field.len() <= 90 || digits > 0)
        || digits > 2 && is_exponent(&field[field.len().saturating_sub(4)..])
}

/// A separator may itself be the damage, so the whole line and each way to split it are tried.
pub fn has_nearly_puzzle(line: &[u8]) -> bool {
    let separators = [Separator::Any].into_iter().chain(b",;\t".map(Separator::Byte));
    separators
        .flat_map(|separator| separator.fields(line))
        .any(|span| is_nearly_puzzle(&line[span]))
}
