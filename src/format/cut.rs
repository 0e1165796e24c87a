//! Cuts text into chunks that can be read apart, at the ends of records.

use memchr::memrchr2;

use super::grids::Assembler;
use super::layout::{Layout, Shape};
use super::lines::{Line, MAX_LINE, lines};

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
        let mut assembler = Assembler::default();
        for line in lines(&text[..end]).filter(|line| offset + line.start as u64 >= layout.body) {
            if line.is_end() || line.text.len() > MAX_LINE {
                return Some(line.next);
            }
            assembler.feed(line, 0, layout.role, drop);
        }
        match assembler.open_since() {
            Some(0) if wanted >= text.len() + MAX_LINE => return None,
            Some(0) => wanted = 2 * wanted.max(end),
            start => return Some(start.unwrap_or(end)),
        }
    }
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
