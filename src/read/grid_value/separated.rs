//! Cells one by one between separators: a grid's row, or all 81.

use std::ops::Range;

use super::cells::cell;
use super::tokens::token_cell;
use crate::puzzle::CELLS;
use crate::read::fault::{Cause, Fault};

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
    const NONE: Self = Self {
        digits: [0; N],
        spans: [const { 0..0 }; N],
        written: 0,
        empty: 0,
        strays: 0,
        first_stray: 0,
    };

    /// Spaces, quotes, bars and brackets are passed over. Commas, semicolons and tabs end fields. Each character
    /// is a cell, or else each word or number. `dashes` says whether `-` is a blank.
    pub fn read(line: &[u8], dashes: bool) -> Self {
        let read = |by_words| {
            let cells = scan(line, 0, dashes, by_words);
            // Tabs before N written cells are indentation.
            match cells.written == N && cells.empty > 0 {
                true => scan(line, line.len() - line.trim_ascii_start().len(), dashes, by_words),
                false => cells,
            }
        };
        let (characters, has_words) = (read(false), || line.len() > 2 * N);
        let is_minus_one = |pair: &[u8]| pair == b"-1" && line.contains(&b',');
        // Three characters of `4.0` and some empty fields can add up to a row.
        let has_decimals = || {
            line.iter().filter(|byte| b",;\t".contains(byte)).count() >= N - 1
                && line.windows(3).any(|it| matches!(it, [b'0'..=b'9', b'.', b'0']))
        };
        if characters.is_whole()
            && !has_decimals()
            && !(dashes && line.windows(2).any(is_minus_one))
            || !has_words() && !line.contains(&b',')
        {
            return characters;
        }
        Some(read(true))
            .filter(|words| words.strays == 0 && words.written > 0)
            .unwrap_or(characters)
    }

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

/// All 81 cells on one line. They must come in groups of one size, or a puzzle that has lost three cells
/// would be made whole by the rating after it.
pub fn spread_cells(line: &[u8]) -> Separated<CELLS> {
    let mut cells = Separated::<CELLS>::read(line, line.iter().any(u8::is_ascii_digit));
    let groups = cells.spans.chunk_by(|cell, next| cell.end == next.start && !cell.is_empty());
    let odd = groups.clone().find(|group| ![1, 3, 9, 27, CELLS].contains(&group.len()));
    if let Some(end) =
        odd.filter(|_| cells.is_whole()).map(|group| group[group.len() - 1].end as usize)
    {
        (cells.strays, cells.first_stray) = (1, end.min(line.len() - 1));
    }
    cells
}

fn scan<const N: usize>(line: &[u8], mut at: usize, dashes: bool, by_words: bool) -> Separated<N> {
    let mut cells = Separated::NONE;
    let (mut field_is_empty, mut has_fields, mut last_written) = (true, false, 0);
    while let Some(&byte) = line.get(at) {
        let word = || line[at..].iter().take_while(|byte| !b" ,;\t|[]".contains(byte)).count();
        let mut width = if by_words { word().max(1) } else { 1 };
        let digit = match &line[at..at + width] {
            b"-" => dashes.then_some(0),
            [byte] => cell(*byte),
            word => token_cell(word),
        };
        if let Some(digit) = digit {
            cells.push(digit, at..at + width);
            (field_is_empty, last_written) = (false, cells.len());
        } else if matches!(byte, b',' | b';' | b'\t') {
            if field_is_empty {
                cells.push(0, at..at);
            }
            (field_is_empty, has_fields) = (true, true);
        } else if let Some(bar) = BARS.iter().find(|bar| line[at..].starts_with(bar.as_bytes())) {
            width = bar.len();
        } else if width > 1
            || !matches!(byte, b' ' | b'"' | b'[' | b']' | 0x80..0xc0)
            || byte > 0x7f && cells.strays == 0
        {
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
