//! A grid as its 18 lines, any of which may become a row.

use fearless_simd::{prelude::*, u8x16};

use crate::puzzle::Grid;

pub const ORDERS_OF_THREE: [[u8; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

pub const LANES: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[inline(always)]
pub fn sorted<T: Ord + Copy>([a, b, c]: [T; 3]) -> [T; 3] {
    let (low, high) = (a.min(b), a.max(b));
    [low.min(c), high.min(c).max(low), high.max(c)]
}

/// The rows, and then the columns. Each is nine cells and seven zeros.
pub struct Lines(pub [[u8; 16]; 18]);

/// A set of lines, one bit each.
pub type LineSet = u32;

/// The rows, and the columns.
pub const SIDES: [LineSet; 2] = [0o777, 0o777 << 9];

pub fn band_of(line: usize) -> LineSet {
    0b111 << (line / 3 * 3)
}

/// The lines that may follow `last`: the rest of its band, or else all that are `unused`.
#[inline(always)]
pub fn successors(last: usize, unused: LineSet) -> LineSet {
    if unused & band_of(last) == 0 { unused } else { unused & band_of(last) }
}

impl Lines {
    #[inline(always)]
    pub fn of(grid: &Grid) -> Self {
        let mut lines = [[0; 16]; 18];
        for (row, cells) in grid.0.as_chunks::<9>().0.iter().enumerate() {
            lines[row][..9].copy_from_slice(cells);
            (0..9).for_each(|column| lines[9 + column][row] = cells[column]);
        }
        Self(lines)
    }

    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, line: usize) -> u8x16<S> {
        u8x16::simd_from(simd, self.0[line])
    }

    /// Whether any line has a digit twice.
    #[inline(always)]
    pub fn have_repeats<S: Simd>(&self, simd: S) -> bool {
        // A bit for each digit. The ninth needs a byte of its own.
        const BITS: [[u8; 16]; 2] = [
            [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0],
            [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0],
        ];
        let mut repeats = u8x16::splat(simd, 0);
        for (side, bits) in [(0, BITS[0]), (0, BITS[1]), (9, BITS[0]), (9, BITS[1])] {
            let (bits, mut seen) = (u8x16::simd_from(simd, bits), u8x16::splat(simd, 0));
            for line in side..side + 9 {
                let digits = bits.swizzle_dyn(self.vector(simd, line));
                (repeats, seen) = (repeats | seen & digits, seen | digits);
            }
        }
        !repeats.simd_eq(0).all_true()
    }

    /// The clues that each line of a side has in each third, a line in each lane.
    #[inline(always)]
    pub fn clues<S: Simd>(&self, simd: S, side: usize) -> [u8x16<S>; 3] {
        let mut thirds = [u8x16::splat(simd, 0); 3];
        for crossing in 0..9 {
            thirds[crossing / 3] += self.vector(simd, 9 - 9 * side + crossing).min(1);
        }
        thirds
    }
}
