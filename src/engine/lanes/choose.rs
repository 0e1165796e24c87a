//! Where to guess: among the cells with the fewest candidates, the one that disturbs the most.

use fearless_simd::prelude::*;

use super::board::WORDS;
use super::vector::{Boards, Words};

/// Each lane's cell to guess at. A board with no undecided cell gets any, which does no harm.
///
/// Two candidates beat three, and three beat more. Ties go to the cell with the most undecided
/// peers, those with two candidates counted twice: they are the ones that a guess can decide.
#[cfg_attr(any(debug_assertions, unoptimised), fearless_simd_macros::simd)]
#[cfg_attr(not(any(debug_assertions, unoptimised)), inline(always))]
pub fn choose<S: Simd, V: Words<S>>(simd: S, boards: &Boards<V>) -> V {
    let zero = V::splat(simd, 0);
    let (mut undecided, mut rank) = ([zero; WORDS], [zero; WORDS]);
    let weights = unroll!(i in 27 => {
        let second = boards[i].without_lowest();
        let third = second.without_lowest();
        let [two, three, four] = [second.occupied(), third.occupied(), third.without_lowest().occupied()];
        undecided[i] = two.spread();
        // Ranks sit above the largest sum of weights, which is 42.
        rank[i] = (two ^ three) >> 1 | (three ^ four) >> 2;
        (two + (two ^ three)) >> 9
    });

    let triads = unroll!(i in 9 => weights[3 * i] + weights[3 * i + 1] + weights[3 * i + 2]);
    let rows = unroll!(row in 3 => triads[3 * row] + triads[3 * row + 1] + triads[3 * row + 2]);
    let boxes = unroll!(stack in 3 => triads[stack] + triads[stack + 3] + triads[stack + 6]);
    let row_and_box = unroll!(i in 9 => rows[i / 3] + boxes[i % 3] - triads[i]);
    let rest_of_column = unroll!(column in 9 => {
        let triad = weights[column] + weights[column + 9] + weights[column + 18];
        triad.rotate_bands(1) + triad.rotate_bands(2)
    });

    // With the score above the cell's number, a maximum picks both.
    let mut best = [zero; 3];
    unroll!(i in 27 => {
        let scores = (rank[i] + row_and_box[i / 3] + rest_of_column[i % 9]) & undecided[i];
        unroll!(band in 3 => {
            let score = scores << (22 - 10 * band as u32) & !0 << 22;
            best[band] = best[band].max(score | (WORDS * band + i) as u32);
        });
    });
    best[0].max(best[1]).max(best[2]) & 0x7f
}
