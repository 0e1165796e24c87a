//! How the lines of one text are arranged, as its first puzzle fixes it.

use std::ops::Range;

use super::fields::Separator;
use super::header::Header;
use super::hodoku;
use super::plausible::{is_plausible_cells, is_plausible_record, is_scrap_of_puzzle};
use super::quoted;
use crate::puzzle::{CELLS, Grid};
use crate::read::columns::Role;
use crate::read::fault::{Cause, Fault};
use crate::read::grid_value::{self, GridValue, RowStyle, spread_cells};
use crate::read::lines::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One record a line, its puzzle in one field, counted from 0.
    Fields { separator: Separator, puzzle: usize },
    /// The lines of HoDoKu's library.
    Hodoku,
    /// One record a line, as 81 separated cells, perhaps after a label.
    Cells { labelled: bool },
    /// Nine rows a record.
    Grids(RowStyle),
    /// Every line is an answer in free text.
    Prose,
}

#[derive(Clone, Debug)]
pub struct Arrangement {
    pub role: Role,
    pub shape: Shape,
    pub header: Option<Header>,
    /// The offset of the first puzzle, or `u64::MAX` if there is none. Most lines before it are titles.
    pub body: u64,
    /// The separator next to the puzzle, by which an answer is appended.
    pub joiner: u8,
    /// Whether a quoted field may span lines. A bare list is spared the search for quotes.
    pub has_quotes: bool,
    /// Whether an empty line is a record.
    pub keeps_empty_lines: bool,
}

impl Arrangement {
    /// One grid a line, from the first line on.
    pub fn plain(role: Role) -> Self {
        let shape = Shape::Fields { separator: Separator::Any, puzzle: 0 };
        Self {
            role,
            shape,
            header: None,
            body: 0,
            joiner: b',',
            has_quotes: false,
            keeps_empty_lines: false,
        }
    }

    /// The separator of a shape that has fields.
    pub fn separator(&self) -> Option<Separator> {
        match self.shape {
            Shape::Fields { separator, .. } => Some(separator),
            Shape::Hodoku => Some(hodoku::SEPARATOR),
            Shape::Cells { .. } | Shape::Grids(_) | Shape::Prose => None,
        }
    }

    /// The record that starts at `start`, and whether more text could not lengthen it.
    #[inline]
    pub fn record_at<'a>(&self, text: &'a [u8], start: usize, offset: u64) -> (Line<'a>, bool) {
        let is_data =
            || offset + start as u64 >= self.header.as_ref().map_or(self.body, |it| it.offset);
        match self.has_quotes && is_data() {
            true => quoted::record_at(text, start, &[self.joiner]),
            false => (Line::at(text, start), true),
        }
    }

    /// Reads a line's puzzle, and says where it starts if it is 81 cells in a row.
    pub fn puzzle(&self, line: &[u8]) -> (Result<GridValue, Fault>, Option<usize>) {
        match self.shape {
            Shape::Fields { separator, puzzle } => match column(line, separator, puzzle) {
                Ok(span) => {
                    let value =
                        grid_value::read(&line[span.clone()]).map_err(|it| it.after(span.start));
                    (value, (span.len() == CELLS).then_some(span.start))
                }
                Err(fault) => (Err(fault), None),
            },
            Shape::Hodoku => hodoku::read(line),
            Shape::Cells { .. } | Shape::Grids(_) => {
                let cells = self.unlabelled(line);
                let read = spread_cells(cells.text);
                let fault = || read.fault(cells.text, Cause::Length).after(cells.start);
                (
                    read.is_whole()
                        .then_some(GridValue::Givens(Grid(read.digits)))
                        .ok_or_else(fault),
                    None,
                )
            }
            Shape::Prose => (grid_value::read(line), None),
        }
    }

    pub fn unlabelled<'a>(&self, line: &'a [u8]) -> Line<'a> {
        let labelled = self.shape == Shape::Cells { labelled: true };
        RowStyle { labelled, ..RowStyle::default() }.unlabelled(Line::at(line, 0))
    }

    /// Whether a line that starts with `#` is a row whose id does, and not a comment.
    pub fn is_row_with_a_number_sign(&self, line: Line<'_>, offset: u64) -> bool {
        let Shape::Fields { separator, puzzle: puzzle @ 1.. } = self.shape else { return false };
        let is_under_header = self.header.as_ref().is_some_and(|header| offset > header.offset);
        column(line.text, separator, puzzle).is_ok_and(|span| {
            let holds_a_puzzle =
                || is_scrap_of_puzzle(&line.text[span.clone()]) || self.puzzle(line.text).0.is_ok();
            is_under_header && line.is_numbered()
                || (is_under_header || line.is_numbered()) && holds_a_puzzle()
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
            Shape::Cells { .. } if is_plausible_cells(line.text) => true,
            _ => follows_titles || is_plausible_record(line.text),
        }
    }
}

/// Where field `index` of `line` is.
pub fn column(line: &[u8], separator: Separator, index: usize) -> Result<Range<usize>, Fault> {
    let missing = Fault::new(line.len(), Cause::NoColumn((index as u32).saturating_add(1)));
    separator.fields(line).nth(index).ok_or(missing)
}
