//! Characters to cells, 81 in a row.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use crate::puzzle::{CELLS, Grid};
use crate::read::fault::{Cause, Fault};

const NO_CELL: u8 = u8::MAX;

/// A table, because whether the next cell is a blank cannot be predicted.
static DIGIT_OF: [u8; 256] = {
    let (mut table, mut byte) = ([NO_CELL; 256], 0);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' => byte - b'0',
            b'.' | b'_' | b'*' | b'x' | b'X' => 0,
            _ => NO_CELL,
        };
        byte += 1;
    }
    table
};

/// The cell's digit, 0 for a blank. A dash is a blank only among digits, so it is not one here.
#[inline]
pub fn cell(byte: u8) -> Option<u8> {
    Some(DIGIT_OF[usize::from(byte)]).filter(|&digit| digit != NO_CELL)
}

pub fn count_cells(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| cell(byte).is_some()).count()
}

/// Converts `text` with vectors, and returns whether every byte was a digit or a dot.
#[inline(always)]
pub fn convert<S: Simd>(simd: S, text: &[u8; CELLS], grid: &mut Grid) -> bool {
    let mut largest = u8x32::splat(simd, 0);
    for start in [0, 32, CELLS - 32] {
        let bytes = u8x32::from_slice(simd, &text[start..start + 32]);
        let digits = bytes.simd_eq(b'.').select(u8x32::splat(simd, 0), bytes - b'0');
        largest = largest.max(digits);
        digits.store_slice(&mut grid.0[start..start + 32]);
    }
    largest.simd_le(9).all_true()
}

/// A quick test for [`count_unsolved_grids`]: false if `text` is too short for a grid, or is a full one
/// with little more around it.
#[inline(always)]
pub fn may_hide_a_puzzle<S: Simd>(simd: S, text: &[u8]) -> bool {
    if text.len() < CELLS {
        return false;
    }
    let start = text.iter().take(2).take_while(|byte| !byte.is_ascii_digit()).count();
    let Some((cells, rest)) = text[start..].split_first_chunk::<CELLS>() else { return true };
    let mut largest = u8x32::splat(simd, 0);
    for start in [0, 32, CELLS - 32] {
        largest = largest.max(u8x32::from_slice(simd, &cells[start..start + 32]) - b'1');
    }
    !largest.simd_le(8).all_true() || rest.len() >= CELLS || text[0] == b'.'
}

/// How many runs of exactly 81 cells in `text` have a blank.
pub fn count_unsolved_grids(text: &[u8]) -> usize {
    let runs = text.split(|&byte| cell(byte).is_none() && byte != b'-');
    let grids = runs.filter(|run| run.len() == CELLS).filter_map(|run| parse_cells(run).ok());
    grids.filter(|grid| grid.first_blank().is_some()).count()
}

/// Reads exactly 81 cells.
pub fn parse_cells(text: &[u8]) -> Result<Grid, Fault> {
    let mut grid = Grid::EMPTY;
    if let Ok(text) = text.try_into()
        && dispatch!(Level::new(), simd => convert(simd, text, &mut grid))
    {
        return Ok(grid);
    }
    // With no digit among them, dashes are a rule.
    let dash = text.iter().any(u8::is_ascii_digit).then_some(b'-');
    for (at, &byte) in text.iter().enumerate() {
        grid.0[at % CELLS] = cell(byte).or((Some(byte) == dash).then_some(0)).ok_or_else(|| {
            match is_exponent(&text[at..]) {
                true => Fault::new(0, Cause::Exponent),
                false => Fault::character(text, at),
            }
        })?;
    }
    match text.len() {
        CELLS => Ok(grid),
        length => Err(Fault::new(length.min(CELLS), Cause::Length(length as u32))),
    }
}

/// Whether `text` begins with the exponent of a number of about 81 digits.
pub fn is_exponent(text: &[u8]) -> bool {
    matches!(text, [b'E' | b'e', b'+', b'5'..=b'8', b'0'..=b'9', ..])
}
