//! Cuts text into chunks that can be read apart, at the ends of records.

use memchr::{memchr, memrchr2};

use super::shape::{Arrangement, Shape};
use super::stencil::Stencil;
use crate::read::grid_value::{Assembler, RowStyle, bare_grid};
use crate::read::lines::{self, Line, MAX_LINE, cut_lines, whole_lines};

/// How far from a chunk's end to look for a caption: a few grids.
const CAPTION_REACH: usize = 1024;

/// As [`Layout::cut`](crate::read::Layout::cut).
pub fn cut(
    lines: &Arrangement,
    text: &[u8],
    offset: u64,
    complete: bool,
    mut wanted: usize,
) -> Option<usize> {
    loop {
        let end = cut_lines(text, complete, wanted, MAX_LINE)?;
        let style = match lines.shape {
            _ if complete && end == text.len() => return Some(end),
            Shape::Grids(style) => style,
            _ if lines.has_quotes => return past_quotes(lines, text, offset, complete, end),
            _ => return Some(end),
        };
        match before_open_grid(lines, style, &text[..end], offset) {
            0 if wanted >= text.len() + MAX_LINE => return None,
            0 => wanted = 2 * wanted.max(end),
            length => return Some(length),
        }
    }
}

/// `end`, moved out of any quoted field that it falls in.
fn past_quotes(
    lines: &Arrangement,
    text: &[u8],
    offset: u64,
    complete: bool,
    end: usize,
) -> Option<usize> {
    let is_final = complete || text.len() > end + 2 * MAX_LINE;
    let text = if is_final { text } else { &text[..end.max(whole_lines(text).len())] };
    let mut position = 0;
    while let Some(quote) = text.get(position..end).and_then(|rest| memchr(b'"', rest)) {
        let line_end = memrchr2(b'\n', b'\r', &text[position..position + quote]);
        let start = line_end.map_or(position, |last| position + last + 1);
        match lines.record_at(text, start, offset) {
            (_, false) if !is_final => return (start > 0).then_some(start),
            (record, _) => position = record.next,
        }
    }
    Some(position.max(end))
}

/// How much of `text` comes before a grid that it leaves unfinished. Where a grid starts depends on
/// all the lines since the last caption, so each must be read or be seen to repeat one that was.
fn before_open_grid(lines: &Arrangement, style: RowStyle, text: &[u8], offset: u64) -> usize {
    let body = lines.body.saturating_sub(offset) as usize;
    let mut position = after_late_caption(text, style).unwrap_or(0).max(body);
    let (mut assembler, mut last_end, mut unlike) = (Assembler::default(), position, 0_usize);
    // A header that numbers the columns would fit a stencil as a row.
    let has_stencils =
        lines.header.as_ref().is_none_or(|it| !style.cells(Line::at(&it.text, 0)).is_whole());
    while position < text.len() {
        let is_between_grids = assembler.open_since().is_none();
        let mut ends_a_grid = false;
        if let Some((_, length)) = is_between_grids.then(|| bare_grid(&text[position..])).flatten()
        {
            (position, ends_a_grid) = (position + length, true);
        } else {
            let line = Line::at(text, position);
            if line.is_end() || line.text.len() > MAX_LINE {
                return line.next;
            }
            if !is_between_grids || lines.header.as_ref().is_none_or(|it| it.text != line.text) {
                assembler.feed(line, 0, style, |grid| ends_a_grid = grid.grid.is_ok());
            }
            position = line.next;
        }
        if ends_a_grid && has_stencils {
            // Where grids keep differing, stencils are made ever more seldom.
            unlike += 1;
            let stencil =
                unlike.is_power_of_two().then(|| Stencil::of(&text[last_end..position], style));
            if let Some(alike @ 1..) = stencil.flatten().map(|it| it.fitting(&text[position..])) {
                (position, unlike) = (position + alike, 0);
            }
            last_end = position;
        }
    }
    assembler.open_since().unwrap_or(text.len())
}

fn after_late_caption(text: &[u8], style: RowStyle) -> Option<usize> {
    let start = Line::at(text, text.len().checked_sub(CAPTION_REACH)?).next;
    let caption = lines::lines(&text[start..]).find(|&line| style.is_caption(line))?;
    Some(start + caption.next)
}
