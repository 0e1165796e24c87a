//! Turns grids into boards and full boards into grids, a vector of them at a time.
//!
//! Two overlapping stretches of sixteen words cover a board. Within a block of four lanes, a stretch is
//! sixteen digits of each band, and a byte shuffle looks all of them up at once.

use fearless_simd::{prelude::*, u8x16};

use super::board::{STRETCHES, WORDS};
use super::transpose::{Blocks, interleave_bytes, transpose};
use super::vector::{Boards, MAX_LANES};
use crate::puzzle::{ANY_DIGIT, Grid};

/// Puts a puzzle in each lane, with each given's bit set and the blanks empty.
#[inline(always)]
pub fn gather_givens<S: Simd, V: Blocks<S>>(
    simd: S,
    puzzles: [&Grid; MAX_LANES],
    boards: &mut Boards<V>,
) {
    unroll!(stretch in 2 => {
        let first = STRETCHES[stretch];
        let rows = unroll!(row in 4 => words_of(unroll!(band in 3 => V::join(unroll!(block in 4 => {
            u8x16::from_slice(simd, &puzzles[4 * block + row].0[WORDS * band + first..][..16]).bitcast()
        })))));
        unroll!(group in 4 => {
            let words = transpose(unroll!(row in 4 => rows[row][group]));
            unroll!(i in 4 => boards[first + 4 * group + i] = words[i]);
        });
    });
}

/// Turns sixteen digits of each band into sixteen words, in each block.
#[inline(always)]
fn words_of<S: Simd, V: Blocks<S>>(bands: [V; 3]) -> [V; 4] {
    // A cell reaches into two bytes of its word, and each is looked up by itself.
    let [top, middle, bottom] = unroll!(band in 3 => unroll!(part in 2 => look_up(BYTES_OF_DIGITS[band][part], bands[band])));
    interleave_bytes([top[0], top[1] | middle[0], middle[1] | bottom[0], bottom[1]])
}

/// For each band, the two bytes of a word that hold its cell, by the cell's digit.
const BYTES_OF_DIGITS: [[[u8; 16]; 2]; 3] = {
    let (mut tables, mut i) = ([[[0; 16]; 2]; 3], 0);
    while i < 27 {
        let (band, digit) = (i / 9, 1 + i % 9);
        let bytes = (1_u32 << (10 * band + digit - 1)).to_le_bytes();
        (tables[band][0][digit], tables[band][1][digit]) = (bytes[band], bytes[band + 1]);
        i += 1;
    }
    tables
};

/// The digits of a vector of boards, by stretch, lane of a block, and band.
pub struct Solutions<S: Simd, V: Blocks<S>>([[[V::ByteVector; 3]; 4]; 2]);

impl<S: Simd, V: Blocks<S>> Solutions<S, V> {
    #[inline(always)]
    pub fn of(boards: &Boards<V>) -> Self {
        Self(unroll!(stretch in 2 => {
            let groups = unroll!(group in 4 => {
                interleave_bytes(unroll!(i in 4 => boards[STRETCHES[stretch] + 4 * group + i]))
            });
            unroll!(row in 4 => digits_of(transpose(unroll!(group in 4 => groups[group][row]))))
        }))
    }

    /// The board in `lane` must have one candidate in each cell.
    #[inline(always)]
    pub fn write(&self, lane: usize, solution: &mut Grid) {
        unroll!(stretch in 2 => unroll!(band in 3 => {
            let digits = &self.0[stretch][lane % 4][band].as_slice()[lane % V::LEN / 4 * 16..][..16];
            solution.0[WORDS * band + STRETCHES[stretch]..][..16].copy_from_slice(digits);
        }));
    }
}

/// Turns each byte of sixteen words into sixteen digits of each band, in each block.
#[inline(always)]
fn digits_of<S: Simd, V: Blocks<S>>(bytes: [V; 4]) -> [V::ByteVector; 3] {
    let nibbles = unroll!(i in 7 => bytes[i / 2] >> (i as u32 % 2 * 4) & 0x0f0f_0f0f);
    let [a, b, c, d, e, f, g] = unroll!(i in 7 => look_up(SHORTFALLS[i], nibbles[i]));
    let nines = V::splat(a.token(), 0x0909_0909);
    [(nines - a - b).to_bytes(), (nines - c - d - e).to_bytes(), (nines - f - g).to_bytes()]
}

/// For each of a word's first seven nibbles, by how much it shows its cell's digit to be less than 9.
/// A nine shows nothing, so no nibble has to speak for two cells.
const SHORTFALLS: [[u8; 16]; 7] = {
    let (mut tables, mut i) = ([[0; 16]; 7], 0);
    while i < 7 * 16 {
        let (nibble, bits) = (i / 16, i % 16);
        let cell = (bits as u32) << (4 * nibble) >> ((4 * nibble + 3) / 10 * 10) & ANY_DIGIT;
        if cell != 0 {
            tables[nibble][bits] = 8 - cell.ilog2() as u8;
        }
        i += 1;
    }
    tables
};

#[inline(always)]
fn look_up<S: Simd, V: Blocks<S>>(table: [u8; 16], indices: V) -> V {
    let table = V::block_splat(u8x16::simd_from(indices.token(), table).bitcast());
    V::from_bytes(table.to_bytes().swizzle_dyn_within_blocks(indices.to_bytes()))
}
