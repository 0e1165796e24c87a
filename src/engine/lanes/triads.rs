//! A deduction for the few searches that need it: a triad holds exactly three digits.
//!
//! - If it has only three candidates, they leave the rest of its line and its box.
//! - If three have no other place in that line or that box, its other candidates go.
//! - With fewer of the first kind, or more of the second, there is no solution.

use fearless_simd::prelude::*;

use super::board::DIGITS;
use super::sweep::{any, row_triads};
use super::vector::{Boards, Words};

/// Applies that along the rows, and then along the columns.
#[inline(always)]
pub fn count_triads<S: Simd, V: Words<S>>(boards: &mut Boards<V>) {
    let rows = unroll!(stack in 3 => row_triads(boards, stack));
    let keep = kept::<S, V, true>(unroll!(i in 9 => rows[i / 3][i % 3]));
    unroll!(i in 27 => boards[i] &= keep[i % 9 / 3 * 3 + i / 9]);
    let columns = unroll!(column in 9 => any(unroll!(row in 3 => boards[9 * row + column])));
    let keep = kept::<S, V, false>(columns);
    unroll!(i in 27 => boards[i] &= keep[i % 9]);
}

/// The digits that each triad may keep. They come a stack at a time.
#[inline(always)]
fn kept<S: Simd, V: Words<S>, const ROWS: bool>(triads: [V; 9]) -> [V; 9] {
    let (mut own, mut certain) = (triads, triads);
    unroll!(i in 9 => {
        let confined = triads[i] & !(rest_of_line::<S, V, ROWS>(&triads, i) & rest_of_box(&triads, i));
        let ([three, four], [three_confined, four_confined]) = (at_least(triads[i]), at_least(confined));
        certain[i] &= three & !four;
        own[i] = (confined | !three_confined) & three & !four_confined;
    });
    unroll!(i in 9 => own[i] & !(rest_of_line::<S, V, ROWS>(&certain, i) | rest_of_box(&certain, i)))
}

/// All nine digits where there are three or more, and where there are four or more.
#[inline(always)]
fn at_least<S: Simd, V: Words<S>>(digits: V) -> [V; 2] {
    let past_two = digits.without_lowest().without_lowest();
    [past_two.occupied().spread(), past_two.without_lowest().occupied().spread()]
}

#[inline(always)]
fn rest_of_line<S: Simd, V: Words<S>, const ROWS: bool>(triads: &[V; 9], i: usize) -> V {
    match ROWS {
        true => triads[(i + 3) % 9] | triads[(i + 6) % 9],
        false => (triads[i].rotate_bands(1) | triads[i].rotate_bands(2)) & DIGITS,
    }
}

#[inline(always)]
fn rest_of_box<S: Simd, V: Words<S>>(triads: &[V; 9], i: usize) -> V {
    triads[i / 3 * 3 + (i + 1) % 3] | triads[i / 3 * 3 + (i + 2) % 3]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::lanes::{board::Board, sweep::clear_peers};
    use crate::puzzle::{CELLS, Candidates};
    use crate::testing::{MINIMAL, grids};

    #[test]
    fn it_removes_candidates_but_never_the_solutions() {
        let (simd, mut solver, mut narrowed) =
            (fearless_simd::Fallback::new(), crate::Solver::new(), 0);
        for puzzle in grids(MINIMAL) {
            let words = Board::of(&Candidates::of(&puzzle)).0;
            let mut boards = std::array::from_fn(|i| fearless_simd::u32x4::splat(simd, words[i]));
            clear_peers(simd, &mut boards);
            let before = boards.map(|word| word[0]);
            count_triads(&mut boards);
            narrowed += usize::from(boards.map(|word| word[0]) != before);
            let marks = Board(std::array::from_fn(|i| boards[i % 27][0])).marks();
            let solution = solver.solve(&puzzle).unwrap();
            assert!((0..CELLS).all(|cell| marks.allows(cell, solution.0[cell])), "{puzzle}");
        }
        assert!(narrowed > 1000, "{narrowed}");
    }
}
