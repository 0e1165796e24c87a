//! Lines, which end in LF, CRLF or CR, mixed freely.

use memchr::{memchr_iter, memchr2, memrchr2};

/// The longest line that is read.
pub const MAX_LINE: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a [u8],
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
}

impl<'a> Line<'a> {
    #[inline]
    pub fn at(text: &'a [u8], start: usize) -> Self {
        let end = memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
        Self { text: &text[start..end], start, next: end + line_end_length(&text[end..]) }
    }

    /// A row whose first field is a spreadsheet's error, such as `#N/A`, is no comment.
    pub fn is_comment(&self) -> bool {
        const ERRORS: [&str; 6] = ["N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!"];
        let after_sign = self.text.trim_ascii_start().strip_prefix(b"#");
        after_sign
            .is_some_and(|rest| !ERRORS.iter().any(|error| rest.starts_with(error.as_bytes())))
    }

    /// Whether the line starts as a numbered row does, with `#1`.
    pub fn is_numbered(&self) -> bool {
        matches!(self.text, [b'#', b'0'..=b'9', ..])
    }

    /// Whether the line has no more than white space and empty fields. A quoted one is not empty: it
    /// is how pandas writes a missing value that is alone on its line.
    pub fn is_empty(&self) -> bool {
        self.text.iter().all(|&byte| is_padding(byte) && byte != b'"')
    }

    /// Whether the line may be the number of puzzles to come, and not a row that has lost its zeros.
    pub fn is_count(&self) -> bool {
        let text = self.text.trim_ascii();
        matches!(text, [b'1'..=b'9', ..])
            && text.iter().all(u8::is_ascii_digit)
            && (text.len() < 7 || text.len() < 9 && text.ends_with(b"000"))
    }

    /// Whether this is the judges' `end`, perhaps as a spreadsheet saves it.
    pub fn is_end(&self) -> bool {
        let mut word =
            self.text.iter().skip_while(|&&byte| is_padding(byte)).map(u8::to_ascii_lowercase);
        word.by_ref().take(3).eq(*b"end") && word.all(is_padding)
    }
}

fn is_padding(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b';' | b'"')
}

/// The length of the line end that `text` starts with, or 0.
#[inline]
pub fn line_end_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

pub fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let line_at = |start| (start < text.len()).then(|| Line::at(text, start));
    std::iter::successors(line_at(0), move |line| line_at(line.next))
}

/// The number of line ends in `text`, which must not stop between a CR and its LF.
pub fn count_lines(text: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

/// A record's text, and its last line end: a new one if the file ends without.
pub fn split_line_end(record: &[u8]) -> (&[u8], &[u8]) {
    let content = record.strip_suffix(b"\n").unwrap_or(record);
    let content = content.strip_suffix(b"\r").unwrap_or(content);
    (content, if content.len() == record.len() { b"\n" } else { &record[content.len()..] })
}

/// The lines of `text` that are sure to be whole. A last CR is not: its LF may be on the way.
pub fn whole_lines(text: &[u8]) -> &[u8] {
    let settled = text.strip_suffix(b"\r").unwrap_or(text);
    &text[..memrchr2(b'\n', b'\r', settled).map_or(0, |last| last + 1)]
}

/// The length of `text` as far as the line that has byte number `wanted`, or else its last whole line.
/// A line that is longer than `longest` is cut just past that, for the reader to refuse.
pub fn cut_lines(text: &[u8], complete: bool, wanted: usize, longest: usize) -> Option<usize> {
    let from = wanted.min(text.len()).checked_sub(1)?;
    let line = Line::at(&text[..text.len().min(from + longest + 2)], from);
    if line.text.len() > longest || complete || line.next < text.len() {
        return Some(line.next);
    }
    match whole_lines(text).len() {
        whole if text.len() - whole > longest + 1 => Some(text.len()),
        whole => (whole > 0).then_some(whole),
    }
}
