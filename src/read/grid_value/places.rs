//! Where a grid's cells are in its record, so that another grid can be written in the same manner.

use std::ops::Range;

use super::cells::parse_cells;
use super::rows::RowStyle;
use super::separated::spread_cells;
use super::tokens::read_list;
use super::whole::{answer, only_line};
use crate::puzzle::{CELLS, Grid};

pub enum Places {
    /// 81 cells in a row from `start`.
    Run { start: usize, blank: u8 },
    Spread {
        cells: Vec<Range<usize>>,
        /// How each of the grid's blanks is written. An equivalent has as many, so that a record keeps
        /// its length.
        blanks: Vec<Vec<u8>>,
        /// How 1 to 9 are.
        digits: Box<[Vec<u8>; 9]>,
    },
}

impl Places {
    /// Of the grid value `text`, which lies at `start` in its record.
    pub fn of(text: &[u8], start: usize) -> Option<Self> {
        let (value, indent) = (text.trim_ascii(), text.len() - text.trim_ascii_start().len());
        if let Ok(grid) = parse_cells(value) {
            let blank = grid.first_blank().map_or(b'.', |cell| value[cell]);
            return Some(Self::Run { start: start + indent, blank });
        }
        let (grid, mut cells) = (answer(text, false).ok()?, Vec::new());
        if read_list(value, |span| cells.push(indent + span.start..indent + span.end)).is_err() {
            cells = match value.contains(&b'\n') || value.contains(&b'\r') {
                true => RowStyle::of(text).spans(text).collect(),
                false => spread_cells(only_line(text).text).spans(only_line(text).start).collect(),
            };
        }
        Self::in_text(text, start, &grid, cells)
    }

    /// Of `grid`, whose `cells` are spans of `text`, which lies at `start` in its record.
    pub fn in_text(
        text: &[u8],
        start: usize,
        grid: &Grid,
        cells: Vec<Range<usize>>,
    ) -> Option<Self> {
        (cells.len() == CELLS).then_some(())?;
        // A blank may be an empty field only where every cell has a field of its own.
        let has_own_fields = text.iter().filter(|byte| b",;\t".contains(byte)).count() >= 72;
        let written = || cells.iter().zip(grid.0).map(|(span, digit)| (&text[span.clone()], digit));
        let blanks = written().filter(|&(_, digit)| digit == 0);
        let blanks =
            blanks.map(|(blank, _)| if blank.is_empty() && !has_own_fields { b"." } else { blank });
        let given = written().find(|&(_, digit)| digit != 0).map_or(&b"1"[..], |(given, _)| given);
        let digit_at = given.iter().position(u8::is_ascii_digit)?;
        let digits = std::array::from_fn(|digit| {
            [&given[..digit_at], &[b'1' + digit as u8], &given[digit_at + 1..]].concat()
        });
        Some(Self::Spread {
            blanks: blanks.map(<[u8]>::to_vec).collect(),
            digits: Box::new(digits),
            cells: cells.into_iter().map(|span| start + span.start..start + span.end).collect(),
        })
    }

    /// Of `grid`, whose `cells` are spans of a binary `record`, in which `digit` gives a digit's bytes.
    #[cfg(feature = "formats")]
    pub fn in_items(
        record: &[u8],
        grid: &Grid,
        cells: Vec<Range<usize>>,
        digit: impl Fn(u8) -> Vec<u8>,
    ) -> Self {
        let blanks = cells.iter().zip(grid.0).filter(|&(_, digit)| digit == 0);
        let blanks = blanks.map(|(span, _)| record[span.clone()].to_vec()).collect();
        Self::Spread {
            blanks,
            digits: Box::new(std::array::from_fn(|index| digit(index as u8 + 1))),
            cells,
        }
    }

    /// The same, for a text whose length must not change.
    #[cfg(feature = "formats")]
    pub fn of_fixed_length(text: &[u8], start: usize) -> Option<Self> {
        let (grid, mut rewritten) = (answer(text, false).ok()?, Vec::new());
        let copied = Self::of(text, 0)?.write(text, 0, &grid, &mut rewritten);
        Self::of(text, start).filter(|_| copied == rewritten.len())
    }

    pub fn start(&self) -> usize {
        match self {
            Self::Run { start, .. } => *start,
            Self::Spread { cells, .. } => cells[0].start,
        }
    }

    /// Writes `record` from `copied` on as far as the last cell, with `grid` in these places. Returns how
    /// far that is. `grid` has as many blanks as the one that it replaces.
    #[inline]
    pub fn write(&self, record: &[u8], mut copied: usize, grid: &Grid, out: &mut Vec<u8>) -> usize {
        match self {
            Self::Run { start, blank } => {
                out.extend_from_slice(&record[copied..*start]);
                out.extend_from_slice(&grid.text(*blank));
                start + CELLS
            }
            Self::Spread { cells, blanks, digits } => {
                let mut blanks = blanks.iter();
                for (span, digit) in cells.iter().zip(grid.0) {
                    out.extend_from_slice(&record[copied..span.start]);
                    out.extend_from_slice(match digit {
                        0 => blanks.next().expect("equivalents have as many blanks"),
                        _ => &digits[usize::from(digit) - 1],
                    });
                    copied = span.end;
                }
                copied
            }
        }
    }
}
