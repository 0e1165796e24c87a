//! One board in nine small vectors, with the same deductions and guesses as a lane makes.
//!
//! Each vector holds a row triad's three words, so an instruction works on nine cells of one board. Its
//! fourth lane means nothing. `sweep.rs` and `choose.rs` explain the steps.

use fearless_simd::{prelude::*, u8x16, u16x8, u32x4};

use crate::engine::lanes::board::{Board, DIGITS, WORDS};
use crate::engine::lanes::endgame::units_complete;
use crate::engine::lanes::split::site_of;
use crate::engine::lanes::sweep::{Round, SOUND, allowed, any, locked_out, open_blanks, twice};
use crate::engine::lanes::vector::{Boards, Words};
use crate::puzzle::{ANY_DIGIT, Grid};

/// The triad of a `row` in a `stack` is at `3 * row + stack`.
pub struct Folded<S: Simd>([u32x4<S>; 9]);

/// A triad, and the same turned by one column and by two. Each lane thus sees all three words, its own first.
#[inline(always)]
fn turns<S: Simd>(triad: u32x4<S>) -> [u32x4<S>; 3] {
    const ORDERS: [[u8; 16]; 2] = [
        [4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 12, 13, 14, 15],
        [8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 6, 7, 12, 13, 14, 15],
    ];
    let [once, twice] = unroll!(turn in 2 => {
        triad.to_bytes().swizzle_dyn_within_blocks(u8x16::simd_from(triad.simd, ORDERS[turn]))
    });
    [triad, once.bitcast(), twice.bitcast()]
}

#[inline(always)]
fn sum<S: Simd>([a, b, c]: [u32x4<S>; 3]) -> u32x4<S> {
    a + b + c
}

impl<S: Simd> Folded<S> {
    #[inline(always)]
    pub fn of(simd: S, puzzle: &Grid) -> Self {
        let mut boards = Self::load(simd, &Board::of_givens(puzzle)).unfolded();
        open_blanks(simd, &mut boards);
        Self(unroll!(i in 9 => boards[3 * i]))
    }

    #[inline(always)]
    pub fn load(simd: S, board: &Board) -> Self {
        Self(unroll!(i in 9 => u32x4::from_slice(simd, &board.0[3 * i..][..4])))
    }

    /// Each triad covers the fourth lane of the one before.
    #[inline(always)]
    pub fn store(&self, board: &mut Board) {
        unroll!(i in 9 => self.0[i].store_slice(&mut board.0[3 * i..][..4]));
    }

    /// The board in the first lane. The next two have it with the columns of every stack turned.
    #[inline(always)]
    fn unfolded(&self) -> Boards<u32x4<S>> {
        let triads = unroll!(i in 9 => turns(self.0[i]));
        unroll!(i in 27 => triads[i / 3][i % 3])
    }

    #[inline(always)]
    pub fn has_locked_candidates(&self) -> bool {
        locked_out(&self.unfolded())[0] != 0
    }

    #[inline(always)]
    pub fn has_complete_units(&self, simd: S) -> bool {
        units_complete(simd, &self.unfolded()) & 1 == 1
    }

    #[inline(always)]
    pub fn round(&mut self, simd: S) -> Round<u32> {
        let [(before, _), (open, tally)] = unroll!(_time in 2 => self.sweep(simd));
        Round { open, progress: before.wrapping_sub(open), broken: tally ^ SOUND }
    }

    /// Returns the number of unplaced digits, and the tally.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sweep(&mut self, simd: S) -> (u32, u32) {
        let (mut counted_cells, mut counted_digits, mut unplaced) = (u32x4::splat(simd, 0), 0, 0);
        unroll!(stack in 3 => {
            let [one, other] = unroll!(i in 2 => unroll!(row in 3 => any(turns(self.0[3 * row + (stack + 1 + i) % 3]))));
            let by_row = allowed(one, other);
            let cells = unroll!(row in 3 => self.0[3 * row + stack] & by_row[row]);
            let columns = any(cells);
            let [by_column, ..] = allowed(turns(columns.rotate_bands(1)), turns(columns.rotate_bands(2)));
            let cells = unroll!(row in 3 => cells[row] & by_column);

            let shared = any(turns(twice(cells))) | twice(turns(columns & by_column));
            let several = unroll!(row in 3 => cells[row].without_lowest().one_if_occupied());
            let singles = unroll!(row in 3 => cells[row] & (several[row] + DIGITS));
            let naked = any(turns(any(singles)));
            unroll!(row in 3 => {
                let hidden = cells[row] & !shared;
                counted_cells += several[row] + hidden.one_if_occupied();
                self.0[3 * row + stack] = (cells[row] & !naked | singles[row]) & hidden.or_any_digit();
            });
            counted_digits += naked[0].count_ones() + shared[0].count_ones();
            unplaced += (shared[0] & !naked[0]).count_ones();
        });
        let by_band = sum(turns(counted_cells))[0];
        (unplaced, counted_digits + ((by_band + (by_band >> 10) + (by_band >> 20)) & ANY_DIGIT))
    }

    /// The site to guess at.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn choose(&self, simd: S) -> usize {
        let weighed = unroll!(i in 9 => self.0[i].weight_and_rank());
        let [weights, ranks] = unroll!(kind in 2 => unroll!(i in 9 => weighed[i][kind]));
        let triads = unroll!(i in 9 => sum(turns(weights[i])));
        let rows = unroll!(row in 3 => sum(unroll!(stack in 3 => triads[3 * row + stack])));
        let box_and_column = unroll!(stack in 3 => {
            let columns = sum(unroll!(row in 3 => weights[3 * row + stack]));
            sum(turns(columns)) + (columns >> 8) + (columns >> 16) + (columns << 8) + (columns << 16)
        });

        let [mut best, mut words] = [u8x16::splat(simd, 0); 2];
        unroll!(i in 9 => {
            let scores = (ranks[i] + rows[i / 3] + box_and_column[i % 3] - triads[i]).to_bytes();
            best = best.max(scores);
            words = best.simd_eq(scores).select(u8x16::splat(simd, 3 * i as u8), words);
        });

        const SITES_OF_BYTES: [u8; 16] = {
            let [mid, low] = [site_of(WORDS), site_of(2 * WORDS)];
            [0, 0, mid, low, 0, 1, mid + 1, low + 1, 0, 2, mid + 2, low + 2, 0, 0, 0, 0]
        };
        let best = u32x4::from_bytes(best) & u32x4::simd_from(simd, [!0, !0, !0, 0]);
        let (low, high) =
            (words + u8x16::simd_from(simd, SITES_OF_BYTES)).interleave(best.to_bytes());
        usize::from(u16x8::from_bytes(low).max(u16x8::from_bytes(high)).reduce_max() & 0xff)
    }
}
