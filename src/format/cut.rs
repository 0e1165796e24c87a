//! Cuts text into chunks that can be read apart, at the ends of records.

use memchr::memrchr2;

use super::grids::{Assembler, bare_grid};
use super::layout::{Layout, Shape};
use super::lines::{Line, MAX_LINE};

/// The lines of `text` that are sure to be whole. A last CR is not: its LF may be on the way.
pub fn whole_lines(text: &[u8]) -> &[u8] {
    let settled = text.strip_suffix(b"\r").unwrap_or(text);
    &text[..memrchr2(b'\n', b'\r', settled).map_or(0, |last| last + 1)]
}

/// The length of a chunk of about `wanted` bytes, or `None` if no record has arrived whole. `text`
/// lies at `offset` in its file, and `complete` says that nothing follows it.
pub fn cut(
    layout: &Layout,
    text: &[u8],
    offset: u64,
    complete: bool,
    mut wanted: usize,
) -> Option<usize> {
    loop {
        let end = cut_lines(text, complete, wanted)?;
        if layout.shape != Shape::Grids || complete && end == text.len() {
            return Some(end);
        }
        match settled_length(layout, &text[..end], offset) {
            0 if wanted >= text.len() + MAX_LINE => return None,
            0 => wanted = 2 * wanted.max(end),
            length => return Some(length),
        }
    }
}

/// How much of `text` comes before a grid that it leaves unfinished. Where a grid starts depends on
/// all the lines before it, so they must be read.
fn settled_length(layout: &Layout, text: &[u8], offset: u64) -> usize {
    let mut assembler = Assembler::default();
    let mut position = layout.body.saturating_sub(offset) as usize;
    while position < text.len() {
        if assembler.open_since().is_none()
            && let Some((_, length)) = bare_grid(&text[position..])
        {
            position += length;
            continue;
        }
        let line = Line::at(text, position);
        if line.is_end() || line.text.len() > MAX_LINE {
            return line.next;
        }
        assembler.feed(line, 0, layout.role, drop);
        position = line.next;
    }
    assembler.open_since().unwrap_or(text.len())
}

/// Cuts after the line that has byte number `wanted`, or after the last whole one.
fn cut_lines(text: &[u8], complete: bool, wanted: usize) -> Option<usize> {
    let from = wanted.min(text.len()).checked_sub(1)?;
    // A line that is too long is cut just past the limit, for the reader to refuse.
    let line = Line::at(&text[..text.len().min(from + MAX_LINE + 2)], from);
    if line.text.len() > MAX_LINE || complete || line.next < text.len() {
        return Some(line.next);
    }
    match whole_lines(text).len() {
        whole if text.len() - whole > MAX_LINE + 1 => Some(text.len()),
        whole => (whole > 0).then_some(whole),
    }
}
