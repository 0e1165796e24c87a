//! Characters to cells: 81 in a row, or one by one between separators.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::fault::{Cause, Fault};
use crate::grid::{CELLS, Grid};

const NO_CELL: u8 = u8::MAX;

/// A table, because whether the next cell is a blank cannot be predicted.
static DIGIT_OF: [u8; 256] = {
    let (mut table, mut byte) = ([NO_CELL; 256], 0);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' => byte - b'0',
            b'.' | b'_' | b'*' | b'x' | b'X' => 0,
            _ => NO_CELL,
        };
        byte += 1;
    }
    table
};

/// The cell's digit, 0 for a blank.
#[inline]
pub fn cell(byte: u8) -> Option<u8> {
    Some(DIGIT_OF[usize::from(byte)]).filter(|&digit| digit != NO_CELL)
}

pub fn count_cells(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| cell(byte).is_some()).count()
}

/// Converts `text` with vectors, and returns whether every byte was a digit or a dot.
#[inline(always)]
pub fn convert<S: Simd>(simd: S, text: &[u8; CELLS], grid: &mut Grid) -> bool {
    let mut largest = u8x32::splat(simd, 0);
    for start in [0, 32, CELLS - 32] {
        let bytes = u8x32::from_slice(simd, &text[start..start + 32]);
        let digits = bytes.simd_eq(b'.').select(u8x32::splat(simd, 0), bytes - b'0');
        largest = largest.max(digits);
        digits.store_slice(&mut grid.0[start..start + 32]);
    }
    largest.simd_le(9).all_true()
}

/// Whether `text` is 81 digits with no blank, and then too little for another grid.
#[inline(always)]
pub fn is_solution_and_little_more<S: Simd>(simd: S, text: &[u8]) -> bool {
    let Some((cells, rest)) = text.split_first_chunk::<CELLS>() else { return false };
    let mut largest = u8x32::splat(simd, 0);
    for start in [0, 32, CELLS - 32] {
        largest = largest.max(u8x32::from_slice(simd, &cells[start..start + 32]) - b'1');
    }
    largest.simd_le(8).all_true() && rest.len() < CELLS
}

/// How many runs of exactly 81 cells in `text` have a blank.
pub fn count_unsolved_grids(text: &[u8]) -> usize {
    let runs = text.split(|&byte| cell(byte).is_none());
    runs.filter(|run| run.len() == CELLS && run.iter().any(|&byte| cell(byte) == Some(0))).count()
}

/// Reads exactly 81 cells.
pub fn parse_cells(text: &[u8]) -> Result<Grid, Fault> {
    let mut grid = Grid::EMPTY;
    if let Ok(text) = text.try_into()
        && dispatch!(Level::new(), simd => convert(simd, text, &mut grid))
    {
        return Ok(grid);
    }
    for (at, &byte) in text.iter().enumerate() {
        grid.0[at % CELLS] = cell(byte).ok_or_else(|| match is_exponent(&text[at..]) {
            true => Fault::new(0, Cause::Exponent),
            false => Fault::character(text, at),
        })?;
    }
    match text.len() {
        CELLS => Ok(grid),
        length => Err(Fault::new(length.min(CELLS), Cause::Length(length as u32))),
    }
}

/// Whether `text` begins with the exponent of a number of about 81 digits.
pub fn is_exponent(text: &[u8]) -> bool {
    matches!(text, [b'E' | b'e', b'+', b'5'..=b'8', b'0'..=b'9', ..])
}

/// The cells of a line on which they may be separated, as a grid's row or all 81.
pub struct Separated<const N: usize> {
    pub digits: [u8; N],
    /// Where each is in the line. An empty field is a blank that takes no room.
    spans: [Range<u32>; N],
    /// Cells that are written out, and empty fields. There may be more than `N`.
    pub written: usize,
    pub empty: usize,
    /// Characters that are neither cells nor separators, and where the first is.
    pub strays: usize,
    first_stray: usize,
}

impl<const N: usize> Separated<N> {
    fn push(&mut self, digit: u8, span: Range<usize>) {
        if self.len() < N {
            self.digits[self.len()] = digit;
            self.spans[self.len()] = span.start as u32..span.end as u32;
        }
        *if span.is_empty() { &mut self.empty } else { &mut self.written } += 1;
    }

    pub fn len(&self) -> usize {
        self.written + self.empty
    }

    pub fn is_whole(&self) -> bool {
        self.len() == N && self.strays == 0
    }

    /// Where the cells are, in a text that has the line at `start`.
    pub fn spans(self, start: usize) -> impl Iterator<Item = Range<usize>> {
        self.spans
            .into_iter()
            .map(move |span| start + span.start as usize..start + span.end as usize)
    }

    /// Why the line is not whole. `length` words a wrong number of cells.
    pub fn fault(&self, line: &[u8], length: fn(u32) -> Cause) -> Fault {
        match self.strays {
            0 => Fault::new(0, length(self.len() as u32)),
            _ => Fault::character(line, self.first_stray),
        }
    }
}

/// Spaces, quotes and bars are passed over. Commas, semicolons and tabs end fields.
pub fn separated_cells<const N: usize>(line: &[u8]) -> Separated<N> {
    let cells = scan(line, 0);
    // Tabs before N written cells are indentation.
    if cells.written == N && cells.empty > 0 {
        scan(line, line.len() - line.trim_ascii_start().len())
    } else {
        cells
    }
}

fn scan<const N: usize>(line: &[u8], mut at: usize) -> Separated<N> {
    let mut cells = Separated {
        digits: [0; N],
        spans: [const { 0..0 }; N],
        written: 0,
        empty: 0,
        strays: 0,
        first_stray: 0,
    };
    let (mut field_is_empty, mut has_fields, mut last_written) = (true, false, 0);
    while let Some(&byte) = line.get(at) {
        let mut width = 1;
        if let Some(digit) = cell(byte) {
            cells.push(digit, at..at + 1);
            (field_is_empty, last_written) = (false, cells.len());
        } else if matches!(byte, b',' | b';' | b'\t') {
            if field_is_empty {
                cells.push(0, at..at);
            }
            (field_is_empty, has_fields) = (true, true);
        } else if let Some(bar) = BARS.iter().find(|bar| line[at..].starts_with(bar.as_bytes())) {
            width = bar.len();
        } else if !matches!(byte, b' ' | b'"' | 0x80..0xc0) || byte > 0x7f && cells.strays == 0 {
            // The later bytes of a stray character are not counted again.
            cells.first_stray = if cells.strays == 0 { at } else { cells.first_stray };
            cells.strays += 1;
            field_is_empty = false;
        }
        at += width;
    }
    if has_fields && field_is_empty {
        cells.push(0, at..at);
    }
    // Separators after the last cell add no blanks to a line that is full without them.
    if (1..=N).contains(&last_written) {
        cells.empty = cells.empty.min(N - cells.written);
    }
    cells
}

pub const BARS: [&str; 4] = ["|", "│", "┃", "║"];
