//! Splits a line into fields. They are spans, not copies, so that a line can be rewritten in place.

use std::ops::Range;

use memchr::{memchr, memchr2};

use super::quoted::closing_quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// A comma, semicolon, colon, bar or tab. Spaces around a field are not part of it.
    Byte(u8),
    /// A run of spaces and tabs.
    Spaces,
    /// Any of the above: for a file whose first puzzle stands alone, or between two different ones.
    Any,
}

impl Separator {
    pub fn of(byte: u8) -> Option<Self> {
        match byte {
            b',' | b';' | b':' | b'|' | b'\t' => Some(Self::Byte(byte)),
            b' ' => Some(Self::Spaces),
            _ => None,
        }
    }

    /// Whether a field ends at `byte`.
    #[inline]
    pub fn matches(self, byte: u8) -> bool {
        match self {
            Self::Byte(separator) => byte == separator,
            Self::Spaces => matches!(byte, b' ' | b'\t'),
            Self::Any => Self::of(byte).is_some(),
        }
    }

    fn find(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Byte(separator) => memchr(separator, text),
            Self::Spaces => memchr2(b' ', b'\t', text),
            Self::Any => {
                // Cells lie between the separators in ASCII, so long runs of them are passed quickly.
                let is_cell = |byte: u8| byte.wrapping_sub(b'.') <= b'9' - b'.';
                let runs = text.as_chunks::<16>().0.iter();
                let passed = 16
                    * runs
                        .take_while(|run| run.iter().fold(true, |all, &it| all & is_cell(it)))
                        .count();
                text[passed..].iter().position(|&byte| self.matches(byte)).map(|at| passed + at)
            }
        }
    }

    pub fn split(self, line: &[u8]) -> Vec<&[u8]> {
        self.fields(line).map(|span| &line[span]).collect()
    }

    /// The fields of a header.
    pub fn names(self, line: &[u8]) -> Vec<String> {
        let name = |field| String::from_utf8_lossy(field).replace("\"\"", "\"");
        self.split(line).into_iter().map(name).collect()
    }

    /// The spans of the fields of `line`, without their quotes and padding.
    pub fn fields(self, line: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let is_padding =
            move |byte: &&u8| **byte == b' ' || **byte == b'\t' && self != Self::Byte(b'\t');
        let skip_padding = move |at: usize| at + line[at..].iter().take_while(is_padding).count();
        let mut next = Some(0);
        std::iter::from_fn(move || {
            let start = skip_padding(next?);
            let closing = closing_quote(line, start);
            let from = closing.unwrap_or(start);
            let end = self.find(&line[from..]).map_or(line.len(), |length| from + length);
            next = match self {
                Self::Byte(_) => (end < line.len()).then_some(end + 1),
                // Spaces before another separator, or before the line's end, are padding.
                _ => line
                    .get(skip_padding(end))
                    .map(|&byte| skip_padding(end) + usize::from(self.matches(byte))),
            };
            let end = end - line[start..end].iter().rev().take_while(is_padding).count();
            Some(if closing.is_some_and(|closing| closing + 1 == end) {
                start + 1..end - 1
            } else {
                start..end
            })
        })
    }
}
