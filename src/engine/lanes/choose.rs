//! Where to guess: among the cells with the fewest candidates, the one that disturbs the most.

use fearless_simd::prelude::*;

use super::board::WORDS;
use super::split::site_of;
use super::vector::{Boards, Words};

/// A lighter cell has few undecided peers. A second guess there gains little, and may spoil a pair of twins.
const LEAST_WEIGHT_FOR_A_LEAP: u32 = 10;

/// A cell for each lane.
#[derive(Clone, Copy)]
pub struct Choice<V> {
    pub sites: V,
    /// The lanes whose cells are worth a guess.
    pub lanes: u64,
}

/// Each lane's best cell, and the best in another band.
///
/// Two candidates beat three, and three beat more. Ties go to the cell with the most undecided
/// peers, those with two candidates counted twice: they are the ones that a guess can decide.
#[cfg_attr(any(debug_assertions, unoptimised), fearless_simd_macros::simd)]
#[cfg_attr(not(any(debug_assertions, unoptimised)), inline(always))]
pub fn choose<S: Simd, V: Words<S>>(simd: S, boards: &Boards<V>) -> [Choice<V>; 2] {
    // From here on each cell has a byte, which lets one instruction compare three of them.
    let mut ranks = *boards;
    let weights = unroll!(i in 27 => {
        let [weight, rank] = boards[i].weight_and_rank();
        ranks[i] = rank;
        weight
    });
    let triads = unroll!(i in 9 => weights[3 * i] + weights[3 * i + 1] + weights[3 * i + 2]);
    let rows = unroll!(row in 3 => triads[3 * row] + triads[3 * row + 1] + triads[3 * row + 2]);
    let boxes = unroll!(stack in 3 => triads[stack] + triads[stack + 3] + triads[stack + 6]);
    let row_and_box = unroll!(i in 9 => rows[i / 3] + boxes[i % 3] - triads[i]);
    let rest_of_column = unroll!(column in 9 => {
        let triad = weights[column] + weights[column + 9] + weights[column + 18];
        (triad >> 8) + (triad >> 16) + (triad << 8) + (triad << 16)
    });

    // A sum of weights is at most 42, so it only decides within a rank.
    let mut best = V::splat(simd, 0).to_bytes();
    let mut words = best;
    unroll!(i in 27 => {
        let scores = (ranks[i] + row_and_box[i / 3] + rest_of_column[i % 9]).to_bytes();
        best = best.max(scores);
        words = best.simd_eq(scores).select(V::ByteVector::splat(simd, i as u8), words);
    });

    // With the score above the site, a maximum picks both.
    let sites =
        V::from_bytes(words) + u32::from_le_bytes([0, 0, site_of(WORDS), site_of(2 * WORDS)]);
    let [top, middle, bottom] = unroll!(band in 3 => {
        let byte = 8 * (band as u32 + 1);
        (V::from_bytes(best) >> byte & 0xff) << 8 | sites >> byte & 0xff
    });
    let (high, low) = (top.max(middle), top.min(middle));
    let ranked = [high.max(bottom), high.min(bottom).max(low)];
    unroll!(rank in 2 => {
        let score = ranked[rank] >> 8;
        let is_heavy = (score & 63).simd_ge([0, LEAST_WEIGHT_FOR_A_LEAP][rank]);
        Choice { sites: ranked[rank] & 0xff, lanes: (score.simd_ge(64) & is_heavy).to_bitmask() }
    })
}
