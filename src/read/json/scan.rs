//! Finds where values end, and the members of an object or a list.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

/// Why a value has no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The text ends first.
    Unfinished,
    Broken(&'static &'static str),
}

const NO_VALUE: Flaw = Flaw::Broken(&"the JSON is damaged: a value is missing");

/// The bytes that open or close something, or may end a bare word.
static IS_STRUCTURE: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b"\"'[]{}(),\r\n", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

#[inline]
pub fn skip_space(text: &[u8], at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}

#[inline]
pub fn is_opener(byte: u8) -> bool {
    matches!(byte, b'[' | b'{' | b'(' | b'"' | b'\'')
}

/// The first `quote`, backslash or line feed from `at` on. Most strings are too short to repay a call of `memchr`.
#[inline(always)]
fn next_stop(text: &[u8], mut at: usize, quote: u8) -> Option<usize> {
    while let Some(bytes) = text.get(at..at + 16) {
        let stops = dispatch!(Level::baseline(), simd => {
            let bytes = u8x16::from_slice(simd, bytes);
            (bytes.simd_eq(quote) | bytes.simd_eq(b'\\') | bytes.simd_eq(b'\n')).to_bitmask()
        });
        if stops != 0 {
            return Some(at + stops.trailing_zeros() as usize);
        }
        at += 16;
    }
    (at..text.len()).find(|&at| [quote, b'\\', b'\n'].contains(&text[at]))
}

/// `at` is on the opening quote.
#[inline(always)]
fn string_end(text: &[u8], mut at: usize) -> Result<usize, Flaw> {
    let quote = text[at];
    loop {
        at = next_stop(text, at + 1, quote).ok_or(Flaw::Unfinished)?;
        match text[at] {
            b'\\' => at += 1,
            b'\n' => return Err(Flaw::Broken(&"the JSON is damaged: a string is not closed")),
            _ => return Ok(at + 1),
        }
    }
}

/// The end of the value that starts at `start`. With `is_final`, a bare word may end with `text`.
#[inline(always)]
pub fn value_end(text: &[u8], start: usize, is_final: bool) -> Result<usize, Flaw> {
    match text.get(start).ok_or(Flaw::Unfinished)? {
        b'"' => string_end(text, start),
        _ => other_value_end(text, start, is_final),
    }
}

fn other_value_end(text: &[u8], start: usize, is_final: bool) -> Result<usize, Flaw> {
    // A bit for each open bracket says whether it is a brace.
    let (mut at, mut depth, mut braces) = (start, 0, 0_u128);
    let word_end = |at| match text[start..at].trim_ascii_end().len() {
        0 => Err(NO_VALUE),
        length => Ok(start + length),
    };
    loop {
        match text[at..].iter().position(|&byte| IS_STRUCTURE[usize::from(byte)]) {
            Some(length) => at += length,
            None if is_final && depth == 0 => return word_end(text.len()),
            None => return Err(Flaw::Unfinished),
        }
        match text[at] {
            b',' | b'\r' | b'\n' | b']' | b'}' | b')' | b'"' if depth == 0 => return word_end(at),
            b'"' | b'\'' => at = string_end(text, at)? - 1,
            b'[' | b'{' | b'(' if depth == 128 => {
                return Err(Flaw::Broken(&"the JSON is nested over 128 levels deep"));
            }
            byte @ (b'[' | b'{' | b'(') => {
                (depth, braces) = (depth + 1, braces << 1 | u128::from(byte == b'{'))
            }
            byte @ (b']' | b'}' | b')') if braces & 1 == u128::from(byte == b'}') => {
                (depth, braces) = (depth - 1, braces >> 1)
            }
            b']' | b'}' | b')' => {
                return Err(Flaw::Broken(&"the JSON is damaged: its brackets do not match"));
            }
            _ => {}
        }
        at += 1;
        if depth == 0 && is_opener(text[start]) {
            return Ok(at);
        }
    }
}

/// Walks through an object or a list. Commas may be left out, as NumPy prints lists.
pub struct Members<'a> {
    text: &'a [u8],
    /// After the last member, this is just past the closing bracket.
    pub at: usize,
    is_object: bool,
}

impl<'a> Members<'a> {
    /// `open` is on the opening bracket.
    #[inline]
    pub fn new(text: &'a [u8], open: usize) -> Self {
        Self { text, at: open + 1, is_object: text[open] == b'{' }
    }

    /// Those of a list, from a place between two of them.
    pub fn within_list(text: &'a [u8], at: usize) -> Self {
        Self { text, at, is_object: false }
    }

    /// Moves to the start of the next value, and gives its key with the quotes: empty in a list.
    #[inline(always)]
    pub fn next_key(&mut self) -> Result<Option<&'a [u8]>, Flaw> {
        let text = self.text;
        let start = skip_space(text, self.at);
        let start = skip_space(text, start + usize::from(text.get(start) == Some(&b',')));
        self.at = start;
        match (*text.get(start).ok_or(Flaw::Unfinished)?, self.is_object) {
            (b'}', true) | (b']' | b')', false) => {
                self.at += 1;
                Ok(None)
            }
            (_, false) => Ok(Some(&[])),
            (b'"' | b'\'', true) => {
                let end = string_end(text, start)?;
                let colon = skip_space(text, end);
                if *text.get(colon).ok_or(Flaw::Unfinished)? != b':' {
                    return Err(NO_VALUE);
                }
                self.at = skip_space(text, colon + 1);
                Ok(Some(&text[start..end]))
            }
            (_, true) => Err(Flaw::Broken(&"the JSON is damaged: a key is not in quotes")),
        }
    }

    /// Moves past the value that `next_key` has come to.
    #[inline(always)]
    pub fn value(&mut self, is_final: bool) -> Result<Range<usize>, Flaw> {
        let start = self.at;
        self.at = value_end(self.text, start, is_final)?;
        Ok(start..self.at)
    }
}

/// Shows `each` the key and the place of each member of `record`, which starts with a bracket and has
/// nothing after its close. Returns where the last member ends.
#[inline]
pub fn walk<'a>(
    record: &'a [u8],
    mut each: impl FnMut(&'a [u8], Range<usize>),
) -> Result<usize, Flaw> {
    let open = skip_space(record, 0);
    let (mut members, mut end) = (Members::new(record, open), open + 1);
    while let Some(key) = members.next_key()? {
        each(key, members.value(false)?);
        end = members.at;
    }
    match record[members.at..].trim_ascii() {
        b"" | b"," => Ok(end),
        _ => Err(Flaw::Broken(&"the JSON is damaged: there is more after the value")),
    }
}

/// Where a member can be added to `record`, if it is a sound object or list that starts with `opener`.
pub fn members_end(record: &[u8], opener: u8) -> Option<usize> {
    (record.trim_ascii_start().first() == Some(&opener)).then(|| walk(record, |_, _| {}).ok())?
}
