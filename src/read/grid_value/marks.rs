//! Pencil marks: place `9c + d - 1` holds the digit `d` if cell `c` may, and otherwise a blank.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::cells::cell;
use crate::puzzle::{ANY_DIGIT, CELLS, Candidates};
use crate::read::fault::{Cause, Fault};

pub const MARKS: usize = 9 * CELLS;

/// The text in which nothing is ruled out.
static EVERY_MARK: [u8; MARKS] = {
    let (mut text, mut place) = ([0; MARKS], 0);
    while place < MARKS {
        text[place] = b'1' + (place % 9) as u8;
        place += 1;
    }
    text
};

pub fn read_marks(text: &[u8; MARKS]) -> Result<Candidates, Fault> {
    let (mut marks, mut is_plain) = (Candidates([0; CELLS]), true);
    // Three cells fit a vector. The last three are its upper lanes.
    dispatch!(Level::new(), simd => for (third, cells) in marks.0.chunks_exact_mut(3).enumerate() {
        let start = (27 * third).min(MARKS - 32);
        let bytes = u8x32::from_slice(simd, &text[start..][..32]);
        let marked = bytes.simd_eq(u8x32::from_slice(simd, &EVERY_MARK[start..][..32]));
        is_plain &= (marked | bytes.simd_eq(b'.') | bytes.simd_eq(b'0')).all_true();
        let bits = (marked.to_bitmask() >> (27 * third - start)) as u32;
        (0..3).for_each(|cell| cells[cell] = (bits >> (9 * cell) & ANY_DIGIT) as u16);
    });
    let is_stray =
        |&at: &usize| ![EVERY_MARK[at], b'-'].contains(&text[at]) && cell(text[at]) != Some(0);
    match (0..if is_plain { 0 } else { MARKS }).find(is_stray) {
        None => Ok(marks),
        Some(at) if cell(text[at]).is_none() => Err(Fault::character(text, at)),
        Some(at) => Err(Fault::new(at, Cause::Other(&"a pencil mark is out of its place"))),
    }
}
