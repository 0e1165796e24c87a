//! The deductions, made on every lane at once and without a branch.
//!
//! A *triad* is the three cells that a box shares with a row or a column. A *stack* is three boxes
//! one above the other, which on a board is nine words: box `b` is cell `b` of each.
//!
//! A release build fuses these steps and `choose` into the search. In a debug build they stay apart, or
//! compiling would take many minutes and the frame would overflow a stack.

use fearless_simd::prelude::*;

use super::board::{DIGITS, GUARDS};
use super::vector::{Boards, Words};
use crate::puzzle::{ANY_DIGIT, CELLS};

/// What a round of two sweeps saw.
pub struct Round<V> {
    /// The number of undecided cells.
    pub open: V,
    /// The number of cells that the second sweep decided.
    pub progress: V,
    /// Not zero where the board has no solution.
    pub broken: V,
}

/// What one sweep saw.
struct Swept<V> {
    /// The number of digits that have no place yet in their boxes. On a sound board, as many cells are open.
    unplaced: V,
    /// [`SOUND`], or less if the sweep met a contradiction.
    tally: V,
}

/// A box counts each cell, as open or by its naked single, and each digit, as shared or by the cell that it
/// hides in. An empty cell, a repeated single, a missing digit and two that hide in one cell are each a count short.
pub const SOUND: u32 = 2 * CELLS as u32;

/// The word that is the `i`th of `stack`, in reading order.
const fn word(stack: usize, i: usize) -> usize {
    9 * (i / 3) + 3 * stack + i % 3
}

#[inline(always)]
pub fn row_triads<S: Simd, V: Words<S>>(boards: &Boards<V>, stack: usize) -> [V; 3] {
    unroll!(row in 3 => any(unroll!(i in 3 => boards[word(stack, 3 * row + i)])))
}

#[inline(always)]
pub fn any<S: Simd, V: Words<S>>([a, b, c]: [V; 3]) -> V {
    fused!(a, b, c => a | b | c)
}

#[inline(always)]
pub fn twice<S: Simd, V: Words<S>>([a, b, c]: [V; 3]) -> V {
    fused!(a, b, c => a & b | (a | b) & c)
}

/// The digits that each triad of a box may keep, given the parallel triads of the two boxes in line
/// with it. Three boxes hold a digit on three different lines, so it can stay on one line only if
/// the other boxes can share out the other two. This covers both kinds of locked candidates, and
/// clears a placed digit from its lines.
#[inline(always)]
pub fn allowed<S: Simd, V: Words<S>>(one: [V; 3], other: [V; 3]) -> [V; 3] {
    unroll!(line in 3 => {
        let (a, b) = ((line + 1) % 3, (line + 2) % 3);
        fused!(across = one[a] & other[b], x = one[b], y = other[a] => across | x & y)
    })
}

/// Gives each blank of newly set boards the digits that no given in its row, column or box has.
#[cfg_attr(any(debug_assertions, unoptimised), fearless_simd_macros::simd)]
#[cfg_attr(not(any(debug_assertions, unoptimised)), inline(always))]
pub fn open_blanks<S: Simd, V: Words<S>>(_: S, boards: &mut Boards<V>) {
    let triads = unroll!(stack in 3 => row_triads(boards, stack));
    let rows = unroll!(row in 3 => any(unroll!(stack in 3 => triads[stack][row])));
    unroll!(column in 9 => {
        let triad = any(unroll!(row in 3 => boards[9 * row + column]));
        let taken = any(triads[column / 3]) | triad.rotate_bands(1) | triad.rotate_bands(2);
        unroll!(row in 3 => {
            let givens = boards[9 * row + column];
            let blanks = (givens.occupied() ^ GUARDS).spread();
            boards[9 * row + column] = givens | blanks & !(taken | rows[row]);
        });
    });
}

/// Takes each lone candidate off its peers, on boards that were set from pencil marks.
#[inline(always)]
pub fn clear_peers<S: Simd, V: Words<S>>(simd: S, boards: &mut Boards<V>) {
    let marks = *boards;
    unroll!(i in 27 => boards[i] &= !marks[i].without_lowest().occupied().spread());
    open_blanks(simd, boards);
    unroll!(i in 27 => boards[i] &= marks[i]);
}

/// Sweeps twice. A contradiction never heals, so it is enough to look for one at the end.
#[inline(always)]
pub fn round<S: Simd, V: Words<S>>(simd: S, boards: &mut Boards<V>) -> Round<V> {
    let before = sweep(simd, boards).unplaced;
    let Swept { unplaced, tally } = sweep(simd, boards);
    Round { open: unplaced, progress: before - unplaced, broken: tally ^ SOUND }
}

/// The digits that locked candidates along rows would take off boards that have just been swept. If there
/// are none, and that sweep decided no cell, no deduction is left.
#[inline(always)]
pub fn locked_out<S: Simd, V: Words<S>>(boards: &Boards<V>) -> V {
    let triads = unroll!(stack in 3 => row_triads(boards, stack));
    // The last stack has seen the others as they are.
    let [first, second] = unroll!(stack in 2 => {
        let by_row = allowed(triads[(stack + 1) % 3], triads[(stack + 2) % 3]);
        any(unroll!(row in 3 => triads[stack][row] & !by_row[row]))
    });
    first | second
}

/// One pass of deductions. Each stack sees what the one before it found.
#[cfg_attr(any(debug_assertions, unoptimised), fearless_simd_macros::simd)]
#[cfg_attr(not(any(debug_assertions, unoptimised)), inline(always))]
fn sweep<S: Simd, V: Words<S>>(simd: S, boards: &mut Boards<V>) -> Swept<V> {
    let mut counted_cells = V::splat(simd, 0);
    let stacks = unroll!(stack in 3 => {
        // Locked candidates along rows, then along columns.
        let cells = unroll!(i in 9 => boards[word(stack, i)]);
        let by_row = allowed(row_triads(boards, (stack + 1) % 3), row_triads(boards, (stack + 2) % 3));
        let columns = unroll!(c in 3 => {
            let mut triad = cells[c] & by_row[0];
            unroll!(r in 2 => triad = fused!(triad, cell = cells[3 * r + 3 + c], keep = by_row[r + 1] => triad | cell & keep));
            triad
        });
        let by_column = allowed(
            unroll!(c in 3 => columns[c].rotate_bands(1)),
            unroll!(c in 3 => columns[c].rotate_bands(2)),
        );
        let cells = unroll!(i in 9 => {
            fused!(cell = cells[i], row = by_row[i / 3], column = by_column[i % 3] => cell & row & column)
        });

        // A digit that is not shared is a hidden single. After the step above, one in a row or column
        // is one in its box too.
        let columns = unroll!(c in 3 => columns[c] & by_column[c]);
        let rows = unroll!(r in 3 => any(unroll!(c in 3 => cells[3 * r + c])));
        let shared = twice(rows) | twice(columns);

        // Naked singles leave their box, and the next locked candidates take them off their lines. Hidden
        // ones are in no other cell, so this need not wait for them, and a CPU can work on both at once.
        let mut naked = V::splat(simd, 0);
        let if_single = unroll!(i in 9 => {
            let several = cells[i].without_lowest().one_if_occupied();
            counted_cells += several;
            // One more than all nine candidates is none of them.
            let if_single = several + DIGITS;
            naked = fused!(naked, cell = cells[i], if_single => naked | cell & if_single);
            if_single
        });
        unroll!(i in 9 => {
            let hidden = cells[i] & !shared;
            counted_cells += hidden.one_if_occupied();
            let left = fused!(cell = cells[i], naked, if_single = if_single[i] => cell & !naked | cell & if_single);
            boards[word(stack, i)] = left & hidden.or_any_digit();
        });
        [naked, shared]
    });
    let [naked, shared] = unroll!(kind in 2 => unroll!(stack in 3 => stacks[stack][kind]));
    let unplaced = count_digits(unroll!(stack in 3 => shared[stack] & !naked[stack]));
    let cells = (counted_cells + (counted_cells >> 10) + (counted_cells >> 20)) & ANY_DIGIT;
    Swept { unplaced, tally: cells + count_digits(naked) + count_digits(shared) }
}

#[inline(always)]
fn count_digits<S: Simd, V: Words<S>>([a, b, c]: [V; 3]) -> V {
    (a ^ b ^ c).count_ones() + (twice([a, b, c]).count_ones() << 1)
}
