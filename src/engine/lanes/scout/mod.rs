//! The start of a lone puzzle's search, one board at a time and with no queue. Most puzzles end here.
//!
//! A scout takes just the course that a lane would, so it finds the same solution first.

mod folded;

use fearless_simd::prelude::*;
use folded::Folded;

use super::memory::{PLACES, Store};
use super::queue::SLOTS;
use super::sweep::Round;
use crate::engine::request::Finding;
use crate::puzzle::Grid;

/// A search that meets more is likely to be large, and a team of lanes is faster at that.
const MOST_DEAD_ENDS: u64 = 3;

/// Searches for up to `limit` solutions. If it gives up, what is left to search is the first slot's stack,
/// and it returns the place of the top board.
#[inline(never)]
pub fn scout<S: Simd>(
    simd: S,
    store: &mut Store,
    puzzle: &Grid,
    limit: u64,
    finding: &mut Finding,
) -> Option<usize> {
    simd.vectorize(
        #[inline(always)]
        || {
            let (mut board, mut top, mut dead_ends) = (Folded::of(simd, puzzle), 0, 0);
            finding.clear();
            loop {
                let Round { open, progress, broken } = board.round(simd);
                if broken == 0 && open > 0 {
                    let is_first = finding.guesses == 0;
                    if progress > 1 || is_first && (progress > 0 || board.has_locked_candidates()) {
                        continue;
                    }
                    board.store(&mut store[top]);
                    let child = store[top].split(simd, board.choose(simd));
                    top = (top + SLOTS) % PLACES;
                    store[top] = child;
                    finding.guesses += 1;
                } else {
                    if broken == 0 && board.has_complete_units(simd) {
                        board.store(&mut store[top]);
                        store[top].write_solution(simd, &mut finding.solution);
                        finding.solutions += 1;
                    } else {
                        dead_ends += 1;
                    }
                    if finding.solutions == limit || top == 0 {
                        return None;
                    }
                    top -= SLOTS;
                    if dead_ends > MOST_DEAD_ENDS {
                        return Some(top);
                    }
                }
                board = Folded::load(simd, &store[top]);
            }
        },
    )
}
