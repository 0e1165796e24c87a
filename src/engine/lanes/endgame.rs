//! Reads the number of solutions off a board that is full, or nearly.

use fearless_simd::prelude::*;

use super::board::DIGITS;
use super::sweep::{any, row_triads};
use super::vector::{Boards, Words};

/// The most undecided cells that [`solutions_in_sight`] can judge.
pub const MOST_OPEN: u32 = 6;
/// The most with which twins can only be a rectangle.
pub const RECTANGLE: u32 = 5;

/// The lanes in which every row, column and box still has every digit. A round has no pass left in which
/// to see what its last digits have done.
#[inline(always)]
pub fn units_complete<S: Simd, V: Words<S>>(simd: S, boards: &Boards<V>) -> u64 {
    let mut covered = V::splat(simd, DIGITS);
    let triads = unroll!(stack in 3 => row_triads(boards, stack));
    unroll!(row in 3 => covered &= any(unroll!(stack in 3 => triads[stack][row])));
    unroll!(stack in 3 => covered &= any(triads[stack]));
    unroll!(column in 9 => {
        let triad = any(unroll!(row in 3 => boards[9 * row + column]));
        covered &= triad | triad.rotate_bands(1) | triad.rotate_bands(2);
    });
    covered.simd_eq(DIGITS).to_bitmask()
}

/// The lanes that plainly have one solution, and those that plainly have two, among boards with at
/// most [`MOST_OPEN`] undecided cells whose rows, columns and boxes all have every digit.
///
/// Suppose that each undecided cell has two candidates, and that each unit has each of those an even
/// number of times. Then it has them exactly twice, and no placed digit among them. On so few cells
/// only three shapes fit: two digits on a rectangle, two on a hexagon, and three on two parallel
/// triples. Each can be filled in exactly two ways. Most leaves of a big count are such twins.
#[inline(always)]
pub fn solutions_in_sight<S: Simd, V: Words<S>>(simd: S, boards: &Boards<V>) -> [u64; 2] {
    let (mut undecided, mut odd) = (V::splat(simd, 0), V::splat(simd, 0));
    let pairs = unroll!(i in 27 => {
        let second = boards[i].without_lowest();
        undecided |= second;
        odd |= second.without_lowest();
        boards[i] & second.occupied().spread()
    });
    let triads = unroll!(i in 9 => pairs[3 * i] ^ pairs[3 * i + 1] ^ pairs[3 * i + 2]);
    unroll!(row in 3 => odd |= triads[3 * row] ^ triads[3 * row + 1] ^ triads[3 * row + 2]);
    unroll!(stack in 3 => odd |= triads[stack] ^ triads[stack + 3] ^ triads[stack + 6]);
    unroll!(column in 9 => {
        let triad = pairs[column] ^ pairs[column + 9] ^ pairs[column + 18];
        odd |= triad ^ triad.rotate_bands(1) ^ triad.rotate_bands(2);
    });
    let full = undecided.simd_eq(0).to_bitmask();
    [full, (odd & DIGITS).simd_eq(0).to_bitmask() & !full]
}
