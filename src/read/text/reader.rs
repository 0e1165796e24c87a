//! Reads a batch of records from a chunk of text.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::fields::Separator;
use super::shape::{Arrangement, Shape};
use crate::prefetch::prefetch_beyond;
use crate::puzzle::{CELLS, Grid};
use crate::read::grid_value::{
    Assembled, Assembler, GridValue, MARKS, bare_grid, convert, count_unsolved_grids,
    may_hide_a_puzzle,
};
use crate::read::lines::{Line, MAX_LINE, count_lines, line_end_length};
use crate::read::records::{Content, Record, Records, Stop};

pub struct Reader<'a> {
    lines: &'a Arrangement,
    text: &'a [u8],
    /// Where the chunk lies in its file.
    offset: u64,
    assembler: Assembler,
}

impl<'a> Reader<'a> {
    pub fn new(lines: &'a Arrangement, text: &'a [u8], offset: u64) -> Self {
        Self { lines, text, offset, assembler: Assembler::default() }
    }

    /// Stops between two records. Given one at a time to read, it takes no fast path, and so a test can
    /// hold those to the general reader.
    pub fn read(mut self, most: usize, batch: &mut Records) {
        while self.wants_more(most, batch) {
            match self.lines.shape {
                _ if most == 1 || self.offset + (batch.used as u64) < self.lines.body => {}
                Shape::Fields { separator, puzzle } => {
                    dispatch!(Level::new(), simd => {
                        while puzzle == 0 && self.read_bare_lines(simd, most, batch).is_some() {}
                        self.read_clean_lines(simd, separator, puzzle, most, batch);
                    });
                }
                Shape::Grids(_) if self.assembler.open_since().is_none() => {
                    self.read_bare_grids(most, batch)
                }
                _ => {}
            }
            if self.wants_more(most, batch) {
                self.read_line(batch);
            }
        }
        if batch.stop.is_none() {
            batch.unsettled = batch.unsettled.or(self.assembler.open_since());
        }
        self.assembler.close().into_iter().for_each(|unfinished| push_grid(unfinished, batch));
    }

    fn wants_more(&self, most: usize, batch: &Records) -> bool {
        let has_room = batch.records.len() < most || self.assembler.open_since().is_some();
        has_room && batch.stop.is_none() && batch.used < self.text.len()
    }

    /// The fastest path: reads a few lines at once, if each is only digits and dots and an LF.
    #[inline(always)]
    fn read_bare_lines<S: Simd>(&self, simd: S, most: usize, batch: &mut Records) -> Option<()> {
        const LINES: usize = 16;
        const LENGTH: usize = CELLS + 1;
        let lines = self.text[batch.used..].as_chunks::<LENGTH>().0.first_chunk::<LINES>();
        // A comment or an empty line among them would nearly always shift the last one's end.
        let lines = lines
            .filter(|it| it[LINES - 1][CELLS] == b'\n' && batch.records.len() + LINES <= most)?;
        let (first, mut are_bare) = (batch.puzzles.len(), true);
        batch.puzzles.resize(first + LINES, Grid::EMPTY);
        for ([cells @ .., end], puzzle) in lines.iter().zip(&mut batch.puzzles[first..]) {
            prefetch_beyond(cells);
            prefetch_beyond(puzzle);
            are_bare &= convert(simd, cells, puzzle) & (*end == b'\n');
        }
        if !are_bare {
            batch.puzzles.truncate(first);
            return None;
        }
        let (used, number) = (batch.used, batch.lines);
        batch.records.extend((0..LINES).map(|line| {
            let (start, number) = (used + line * LENGTH, number + line as u32);
            Record::new(
                start..start + LENGTH,
                number,
                Content::Puzzle { field: Some(start as u32) },
            )
        }));
        (batch.used, batch.lines) = (used + LINES * LENGTH, number + LINES as u32);
        Some(())
    }

    /// The fast path, for lines with a puzzle of digits and dots, and no quotes but plain ones around fields.
    /// It looks for no line end among the cells, since every byte of them is checked anyway.
    #[inline(always)]
    fn read_clean_lines<S: Simd>(
        &self,
        simd: S,
        separator: Separator,
        column: usize,
        most: usize,
        batch: &mut Records,
    ) {
        let (text, mut start, mut number) = (self.text, batch.used, batch.lines);
        'lines: while batch.records.len() < most {
            prefetch_beyond(text[start..].as_ptr());
            prefetch_beyond(batch.puzzles.as_ptr_range().end);
            prefetch_beyond(batch.records.as_ptr_range().end);
            let mut field = start;
            for _ in 0..column {
                match (separator, self.next_outside_quotes(simd, field, self.lines.joiner)) {
                    (Separator::Byte(byte), Some(stop))
                        if text[stop] == byte && !b"# \t".contains(&text[start]) =>
                    {
                        field = stop + 1;
                    }
                    _ => break 'lines,
                }
            }
            let (field, cells, rest) = match &text[field..] {
                [b'"', quoted @ ..] => match quoted.split_first_chunk() {
                    Some((cells, [b'"', rest @ ..])) => (field + 1, cells, rest),
                    _ => break,
                },
                bare => match bare.split_first_chunk() {
                    Some((cells, rest)) => (field, cells, rest),
                    None => break,
                },
            };
            let end = text.len() - rest.len();
            let next = match line_end_length(rest) {
                0 if !rest.first().is_some_and(|&after| separator.matches(after)) => break,
                0 => match self.next_outside_quotes(simd, end, b'\n') {
                    Some(stop) => stop + line_end_length(&text[stop..]),
                    None => break,
                },
                length => end + length,
            };
            let index = batch.puzzles.len();
            batch.puzzles.push(Grid::EMPTY);
            if !convert(simd, cells, &mut batch.puzzles[index]) || next - start > MAX_LINE {
                batch.puzzles.pop();
                break;
            }
            batch.push(start..next, number, Content::Puzzle { field: Some(field as u32) });
            if next - start > 2 * CELLS
                && (may_hide_a_puzzle(simd, &text[start..field])
                    || may_hide_a_puzzle(simd, &text[end..next]))
            {
                batch.note_crowding(|| count_unsolved_grids(&text[start..next]) > 1);
            }
            (start, number) = (next, number + 1);
        }
        (batch.used, batch.lines) = (start, number);
    }

    /// The first `separator` or line end from `at` on. `None` near the end of the text, or at any quotes but
    /// a pair that is the whole of a field and holds no line end.
    #[inline(always)]
    fn next_outside_quotes<S: Simd>(&self, simd: S, mut at: usize, separator: u8) -> Option<usize> {
        let text = self.text;
        let is_edge = |byte: &u8| [self.lines.joiner, b'\n', b'\r'].contains(byte);
        loop {
            let stop = next_stop(simd, text, at, separator)?;
            if text[stop] != b'"' {
                return Some(stop);
            }
            let closing = next_stop(simd, text, stop + 1, b'"').filter(|&it| text[it] == b'"')?;
            at = closing + 1;
            (text[..stop].last().is_none_or(is_edge) && is_edge(text.get(at)?)).then_some(())?;
        }
    }

    fn read_bare_grids(&self, most: usize, batch: &mut Records) {
        while batch.records.len() < most
            && let Some((grid, length)) = bare_grid(&self.text[batch.used..])
        {
            batch.puzzles.push(grid);
            batch.push(
                batch.used..batch.used + length,
                batch.lines,
                Content::Puzzle { field: None },
            );
            (batch.used, batch.lines) = (batch.used + length, batch.lines + 9);
        }
    }

    fn read_line(&mut self, batch: &mut Records) {
        let ((line, is_settled), number) =
            (self.lines.record_at(self.text, batch.used, self.offset), batch.lines);
        if !is_settled {
            batch.unsettled.get_or_insert(line.start);
        }
        if line.text.len() > MAX_LINE {
            batch.stop = Some(Stop::Refusal("the line is longer than 1 MiB"));
            return;
        }
        let inner_lines = if self.lines.has_quotes { count_lines(line.text) as u32 } else { 0 };
        (batch.used, batch.lines) = (line.next, number + 1 + inner_lines);
        let (span, offset) = (line.start..line.next, self.offset + line.start as u64);
        // Files joined end to end may each have brought a byte order mark.
        let unmarked = line.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line.text);
        if line.is_end() && self.lines.shape != Shape::Prose {
            batch.stop = Some(Stop::End);
        } else if let Some(header) = &self.lines.header
            && header.text == unmarked
            && self.assembler.open_since().is_none()
        {
            batch.push(span, number, Content::Header { repeat: offset != header.offset });
        } else if let Shape::Grids(style) = self.lines.shape {
            if offset >= self.lines.body {
                self.assembler.feed(line, number, style, |grid| push_grid(grid, batch));
            }
        } else if self.is_record(line, offset) {
            let (value, field) = self.lines.puzzle(line.text);
            let own = if matches!(value, Ok(GridValue::Marks(_))) { MARKS } else { CELLS };
            batch.push_value(span, number, value, field);
            batch.note_crowding(|| {
                line.text.len() > own + CELLS && count_unsolved_grids(line.text) > 1
            });
        }
    }

    fn is_record(&self, line: Line<'_>, offset: u64) -> bool {
        let is_title = || offset < self.lines.body && !self.lines.is_early_record(line, offset);
        let is_comment =
            || line.is_comment() && !self.lines.is_row_with_a_number_sign(line, offset);
        !is_title() && (self.lines.keeps_empty_lines || !is_comment() && !line.is_empty())
    }
}

fn push_grid(assembled: Assembled, batch: &mut Records) {
    let content = assembled.grid.map_or_else(Content::Invalid, |_| Content::Puzzle { field: None });
    batch.puzzles.extend(assembled.grid);
    batch.push(assembled.span, assembled.first_line, content);
}

/// The first `separator`, quote or line end from `at` on. `None` near the end of `text`.
#[inline(always)]
fn next_stop<S: Simd>(simd: S, text: &[u8], mut at: usize, separator: u8) -> Option<usize> {
    loop {
        let bytes = u8x32::from_slice(simd, text.get(at..at + 32)?);
        let stops = bytes.simd_eq(separator)
            | bytes.simd_eq(b'"')
            | bytes.simd_eq(b'\n')
            | bytes.simd_eq(b'\r');
        match stops.to_bitmask() {
            0 => at += 32,
            stops => return Some(at + stops.trailing_zeros() as usize),
        }
    }
}
