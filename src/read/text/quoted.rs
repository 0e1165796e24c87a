//! Finds the end of a record whose quoted fields may span lines.

use memchr::memchr;

use crate::read::lines::{Line, MAX_LINE};

/// The record that starts at `start`, and whether more text could not lengthen it.
///
/// A quote opens a field only at its start, and only if one closes it at a field's end within the limit
/// on a line. Any other is just a character, so that a stray one swallows no records.
pub fn record_at<'a>(text: &'a [u8], start: usize, separators: &[u8]) -> (Line<'a>, bool) {
    let mut line = Line::at(text, start);
    let reach = &text[..text.len().min(start + MAX_LINE)];
    let is_edge =
        |byte: Option<&u8>| byte.is_none_or(|it| separators.contains(it) || b"\r\n".contains(it));
    let mut at = start;
    if line.is_comment() && !line.is_numbered() {
        return (line, true);
    }
    while let Some(length) = memchr(b'"', &text[at..start + line.text.len()]) {
        let opening = at + length;
        at = opening + 1;
        if !is_edge(text[start..opening].iter().rfind(|&&byte| byte != b' ')) {
            continue;
        }
        let Some(closing) = closing_quote(reach, opening) else {
            return (line, reach.len() < text.len());
        };
        if is_edge(text[closing + 1..].iter().find(|&&byte| byte != b' ')) {
            at = closing + 1;
            if at > start + line.text.len() {
                let last = Line::at(text, at);
                line = Line { text: &text[start..at + last.text.len()], start, next: last.next };
            }
        }
    }
    (line, true)
}

/// Where the quote that opens at `start` closes. A doubled quote does not close it.
pub fn closing_quote(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    while text.get(at) == Some(&b'"') {
        at += 2 + memchr(b'"', &text[at + 1..])?;
    }
    (at > start).then(|| at - 1)
}
