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
    /// Puzzles, each beside an answer to grade.
    Graded,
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
    /// How many leading fields of each row it has no label for.
    pub unnamed: usize,
}

impl Header {
    pub fn new(line: Line<'_>, excess: isize) -> Self {
        Self { offset: line.start as u64, text: line.text.to_vec(), excess, unnamed: 0 }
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
    /// A column besides the chosen ones in which the first record has a full grid.
    pub rival: Option<usize>,
}

impl Layout {
    /// One grid a line, from the first line on.
    pub fn plain(role: Role) -> Self {
        let shape = Shape::Fields { separator: Separator::Any, puzzle: 0, solution: None };
        Self { role, shape, header: None, body: 0, joiner: b',', rival: None }
    }

    pub fn has_puzzles(&self) -> bool {
        self.body != u64::MAX
    }

    /// A column as messages call it: by its header, or else by its place.
    pub fn column(&self, index: usize) -> Column {
        let name = self.header.as_ref().and_then(|header| {
            let Shape::Fields { separator, .. } = self.shape else { return None };
            let span = separator.fields(&header.text).nth(index.checked_sub(header.unnamed)?)?;
            Some(String::from_utf8_lossy(&header.text[span]).into_owned())
        });
        name.map_or(Column::Number(NonZero::<usize>::MIN.saturating_add(index)), Column::Name)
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

    /// Whether a line that starts with `#` is a row whose id does, and not a comment.
    pub fn is_row_with_a_number_sign(&self, line: Line<'_>, offset: u64) -> bool {
        let Shape::Fields { separator, puzzle: puzzle @ 1.., .. } = self.shape else {
            return false;
        };
        let is_under_header = self.header.as_ref().is_some_and(|header| offset > header.offset);
        let field = separator.fields(line.text).nth(puzzle).map(|span| &line.text[span]);
        field.is_some_and(|field| {
            is_under_header && line.is_numbered()
                || (is_under_header || line.is_numbered()) && is_scrap_of_puzzle(field)
        })
    }

    /// Whether a line before the first puzzle is a damaged record, and not a title.
    pub fn is_early_record(&self, line: Line<'_>, offset: u64) -> bool {
        let follows_titles = match &self.header {
            Some(header) => offset > header.offset && !line.is_count(),
            None => self.role == Role::Answers,
        };
        match self.shape {
            Shape::Fields { separator: Separator::Byte(byte), .. } if self.header.is_none() => {
                follows_titles && line.text.contains(&byte) || is_plausible_record(line.text)
            }
            Shape::Cells if is_plausible_cells(line.text) => true,
            _ => follows_titles || is_plausible_record(line.text),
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

/// Whether `field` is nearly a puzzle, or one cut short, or one with spaces for blanks. Counts, dates
/// and rules are none of these.
fn is_scrap_of_puzzle(field: &[u8]) -> bool {
    let givens = field.iter().filter(|byte| matches!(byte, b'1'..=b'9')).count();
    let spaces = field.iter().filter(|&&byte| byte == b' ').count();
    let has_blanks = field.starts_with(b"00") || field.windows(2).any(|pair| pair == b"..");
    let is_cut = count_cells(field) == field.len() && (field.len() >= 16 || has_blanks);
    let is_spaced = givens + spaces == field.len() && givens >= 8 && field.len() >= 16;
    is_nearly_puzzle(field) || givens > 0 && is_cut || is_spaced
}

/// A separator may itself be the damage, so the whole line and each way to split it are tried.
pub fn is_plausible_record(line: &[u8]) -> bool {
    let separators = [Separator::Any].into_iter().chain(b",;\t".map(Separator::Byte));
    let mut fields = separators.flat_map(|separator| separator.fields(line));
    line.trim_ascii() == b"\"\"" || fields.any(|span| is_scrap_of_puzzle(&line[span]))
}

/// Whether `line` may be 81 separated cells that are garbled or cut short.
fn is_plausible_cells(line: &[u8]) -> bool {
    let cells = separated_cells::<CELLS>(line);
    (if cells.strays == 0 { 16 } else { 70 }..=90).contains(&cells.written)
}
