//! Reads a chunk's records, a batch at a time.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::cells::{convert, count_unsolved_grids, is_solution_and_little_more};
use super::fault::Fault;
use super::fields::Separator;
use super::grids::{Assembled, Assembler, bare_grid};
use super::layout::{Layout, Shape};
use super::lines::{Line, MAX_LINE, line_end_length};
use crate::grid::{CELLS, Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The next of the batch's puzzles, and where its field starts if it is written as one.
    Puzzle {
        field: Option<u32>,
    },
    Invalid(Fault),
    Header {
        repeat: bool,
    },
}

/// Offsets and lines count from the start of the chunk, and from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    start: u32,
    end: u32,
    pub line: u32,
    pub content: Content,
}

impl Record {
    /// With its last line end.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The puzzles lie apart from their records, so that an engine can take them as they are.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Records {
    pub records: Vec<Record>,
    pub puzzles: Vec<Grid>,
    /// The first record that holds an unsolved grid besides its puzzle.
    pub crowded: Option<Record>,
}

impl Records {
    fn push(&mut self, span: Range<usize>, line: u32, content: Content) {
        self.records.push(Record { start: span.start as u32, end: span.end as u32, line, content });
    }

    fn push_grid(&mut self, assembled: Assembled) {
        let content =
            assembled.grid.map_or_else(Content::Invalid, |_| Content::Puzzle { field: None });
        self.puzzles.extend(assembled.grid);
        self.push(assembled.span, assembled.first_line, content);
    }
}

/// Why a reader went no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It has passed an `end` line.
    End,
    /// The next line is too long.
    LongLine,
}

pub struct Reader<'a> {
    layout: &'a Layout,
    text: &'a [u8],
    /// Where the chunk lies in its file.
    offset: u64,
    /// The bytes and the lines read so far.
    pub position: usize,
    pub lines: u32,
    pub stop: Option<Stop>,
    assembler: Assembler,
    has_fast_paths: bool,
}

impl<'a> Reader<'a> {
    pub fn new(layout: &'a Layout, text: &'a [u8], offset: u64) -> Self {
        Self {
            layout,
            text,
            offset,
            position: 0,
            lines: 0,
            stop: None,
            assembler: Assembler::default(),
            has_fast_paths: true,
        }
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn without_fast_path(self) -> Self {
        Self { has_fast_paths: false, ..self }
    }

    pub fn is_done(&self) -> bool {
        self.stop.is_some() || self.position == self.text.len()
    }

    /// Replaces `batch` with about `most` further records.
    pub fn read(&mut self, most: usize, batch: &mut Records) {
        batch.records.clear();
        batch.puzzles.clear();
        batch.crowded = None;
        while !self.is_done() && batch.records.len() < most {
            match self.layout.shape {
                _ if !self.has_fast_paths
                    || self.offset + (self.position as u64) < self.layout.body => {}
                Shape::Fields { separator, puzzle: 0, .. } => {
                    dispatch!(Level::new(), simd => self.read_clean_lines(simd, separator, most, batch));
                }
                Shape::Grids if self.assembler.open_since().is_none() => {
                    self.read_bare_grids(most, batch)
                }
                _ => {}
            }
            if !self.is_done() && batch.records.len() < most {
                self.read_line(batch);
            }
        }
        if self.is_done()
            && let Some(unfinished) = self.assembler.close()
        {
            batch.push_grid(unfinished);
        }
    }

    /// The fast path, for lines that start with their puzzle. It looks for no line end among the
    /// cells, since every byte of them is checked anyway.
    #[inline(always)]
    fn read_clean_lines<S: Simd>(
        &mut self,
        simd: S,
        separator: Separator,
        most: usize,
        batch: &mut Records,
    ) {
        let (text, mut start, mut number) = (self.text, self.position, self.lines);
        while batch.records.len() < most
            && let Some((cells, rest @ [after, ..])) = text[start..].split_first_chunk()
        {
            let next = match line_end_length(rest) {
                0 if separator.matches(*after) => Line::at(text, start + CELLS).next,
                0 => break,
                length => start + CELLS + length,
            };
            let index = batch.puzzles.len();
            batch.puzzles.push(Grid::EMPTY);
            if !convert(simd, cells, &mut batch.puzzles[index]) || next - start > MAX_LINE {
                batch.puzzles.pop();
                break;
            }
            batch.push(start..next, number, Content::Puzzle { field: Some(start as u32) });
            if next - start > 2 * CELLS
                && !is_solution_and_little_more(simd, &text[start + CELLS + 1..next])
            {
                self.look_for_other_grids(&text[start..next], batch);
            }
            (start, number) = (next, number + 1);
        }
        (self.position, self.lines) = (start, number);
    }

    fn read_bare_grids(&mut self, most: usize, batch: &mut Records) {
        while batch.records.len() < most
            && let Some((grid, length)) = bare_grid(&self.text[self.position..])
        {
            batch.puzzles.push(grid);
            batch.push(
                self.position..self.position + length,
                self.lines,
                Content::Puzzle { field: None },
            );
            (self.position, self.lines) = (self.position + length, self.lines + 9);
        }
    }

    fn read_line(&mut self, batch: &mut Records) {
        let (line, number) = (Line::at(self.text, self.position), self.lines);
        if line.text.len() > MAX_LINE {
            self.stop = Some(Stop::LongLine);
            return;
        }
        (self.position, self.lines) = (line.next, number + 1);
        let offset = self.offset + line.start as u64;
        if line.is_end() {
            self.stop = Some(Stop::End);
        } else if self.layout.shape == Shape::Grids {
            if offset >= self.layout.body {
                self.assembler.feed(line, number, self.layout.role, |grid| batch.push_grid(grid));
            }
        } else if let Some(content) = self.line_content(line, offset, &mut batch.puzzles) {
            batch.push(line.start..line.next, number, content);
            if line.text.len() > 2 * CELLS {
                self.look_for_other_grids(line.text, batch);
            }
        }
    }

    /// `line` is the batch's last record.
    fn look_for_other_grids(&self, line: &[u8], batch: &mut Records) {
        if batch.crowded.is_none() && count_unsolved_grids(line) > 1 {
            batch.crowded = batch.records.last().copied();
        }
    }

    fn line_content(
        &self,
        line: Line<'_>,
        offset: u64,
        puzzles: &mut Vec<Grid>,
    ) -> Option<Content> {
        // Files joined end to end may each have brought a byte order mark.
        let unmarked = line.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line.text);
        if let Some(header) = &self.layout.header
            && header.text == unmarked
        {
            return Some(Content::Header { repeat: offset != header.offset });
        }
        let is_title = || offset < self.layout.body && !self.layout.is_early_record(line, offset);
        let is_comment = line.is_comment() && !self.layout.is_row_with_a_number_sign(line, offset);
        if is_comment || line.is_empty() || is_title() {
            return None;
        }
        Some(match self.layout.puzzle(line.text) {
            Ok((puzzle, field)) => {
                puzzles.push(puzzle);
                Content::Puzzle { field: field.map(|field| (line.start + field) as u32) }
            }
            Err(fault) => Content::Invalid(fault.after(line.start)),
        })
    }
}
