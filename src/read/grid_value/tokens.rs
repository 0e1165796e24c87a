//! Cells written as programs print them, such as `3.0`, `-1` and `None`, and lists of those.

use std::ops::Range;

use super::cells::cell;
use crate::puzzle::{CELLS, Grid};
use crate::read::fault::{Cause, Fault};

const BLANKS: [&str; 7] = ["", "-", "null", "none", "na", "nan", "<na>"];

pub const NO_CELL: Cause = Cause::Other(&"a cell is neither a digit nor a blank");

/// The digit that a number stands for, 0 for a blank.
#[inline]
pub fn number_cell(number: f64) -> Option<u8> {
    match number {
        _ if number.is_nan() || number == -1.0 => Some(0),
        _ => Some(number as u8).filter(|&digit| digit <= 9 && f64::from(digit) == number),
    }
}

/// The digit of a cell that stands alone, perhaps in quotes.
#[inline]
pub fn token_cell(token: &[u8]) -> Option<u8> {
    match token {
        [byte] if *byte != b'-' => cell(*byte),
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] if inner.len() < 32 => {
            token_cell(inner.trim_ascii())
        }
        _ if BLANKS.iter().any(|blank| token.eq_ignore_ascii_case(blank.as_bytes())) => Some(0),
        // Several digits are several cells, and not a number that happens to start with zeros.
        [b'0'..=b'9', b'.' | b'e' | b'E', _, ..] | [b'-', b'1', ..] => {
            number_cell(str::from_utf8(token).ok()?.parse().ok()?)
        }
        [digit @ b'0'..=b'9', b'.'] => cell(*digit),
        _ => None,
    }
}

/// Reads a bracketed list of 81 cells, or of nine rows of nine, with commas between or without. A row
/// may be a string. `place` hears where each cell is.
pub fn read_list(text: &[u8], mut place: impl FnMut(Range<usize>)) -> Result<Grid, Fault> {
    let (mut grid, mut count, mut at) = (Grid::EMPTY, 0, 0);
    let (mut depth, mut row_start, mut misshapen) = (0, None, None);
    let mut push = |count: &mut usize, digit, span| {
        grid.0[*count % CELLS] = digit;
        *count += 1;
        place(span);
    };
    while let Some(&byte) = text.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'[' | b'(' if depth > 0 || start == 0 => (depth, row_start) = (depth + 1, Some(count)),
            b']' | b')' if depth > 0 => {
                depth -= 1;
                let length = row_start.take().map(|first| count - first);
                if let Some(length) =
                    length.filter(|&length| depth > 0 && length != 9 && length != CELLS)
                {
                    misshapen.get_or_insert(Fault::new(start, Cause::RowLength(length as u32)));
                }
            }
            b',' | b' ' | b'\t' | b'\n' | b'\r' => {}
            _ if depth == 0 => return Err(Fault::character(text, start)),
            _ => {
                let is_end = |next: &u8| match byte {
                    b'"' | b'\'' => *next == byte,
                    _ => b",[]()".contains(next) || next.is_ascii_whitespace(),
                };
                let length = text[at..].iter().position(is_end).unwrap_or(text.len() - at);
                at = text.len().min(at + length + usize::from(matches!(byte, b'"' | b'\'')));
                if let Some(digit) = token_cell(&text[start..at]) {
                    push(&mut count, digit, start..at);
                    continue;
                }
                if !matches!(byte, b'"' | b'\'') || length != 9 {
                    return Err(Fault::new(start, NO_CELL));
                }
                for at in start + 1..start + 10 {
                    let digit =
                        token_cell(&text[at..=at]).ok_or_else(|| Fault::character(text, at))?;
                    push(&mut count, digit, at..at + 1);
                }
            }
        }
    }
    match misshapen {
        _ if count != CELLS => Err(Fault::new(0, Cause::Length(count as u32))),
        _ if depth > 0 => Err(Fault::new(0, Cause::Other(&"the list is not closed"))),
        Some(fault) => Err(fault),
        None => Ok(grid),
    }
}
