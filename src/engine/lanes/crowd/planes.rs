//! The candidates of a crowd, and the deductions of `sweep` on them.
//!
//! Each candidate of each cell has a vector of its own, a *plane*, with a bit for each puzzle. So to ask
//! about a cell's candidates takes plain logic, where a board needs additions and shifts.

use fearless_simd::prelude::*;

use crate::engine::lanes::sweep::{allowed, any, twice};
use crate::engine::lanes::vector::Words;
use crate::puzzle::CELLS;

pub struct Planes<S, V> {
    pub simd: S,
    /// By cell and digit.
    pub candidates: [[V; 9]; CELLS],
    /// The cells that had several candidates at their latest sweep, or at first no given.
    pub blanks: [V; CELLS],
    /// By stack, digit and row.
    row_triads: [[[V; 9]; 9]; 3],
    /// By band and digit, in the stack that is being swept: where the box has the digit in several cells.
    shared: [[V; 9]; 3],
}

/// The cell that is the `i`th of a box, in reading order.
const fn cell(band: usize, stack: usize, i: usize) -> usize {
    27 * band + 3 * stack + 9 * (i / 3) + i % 3
}

#[inline(always)]
fn along_rows<S: Simd, V: Words<S>>(square: [V; 9]) -> [V; 3] {
    unroll!(row in 3 => any(unroll!(column in 3 => square[3 * row + column])))
}

#[inline(always)]
fn along_columns<S: Simd, V: Words<S>>(square: [V; 9]) -> [V; 3] {
    unroll!(column in 3 => any(unroll!(row in 3 => square[3 * row + column])))
}

/// Two of any nine, laid out as a square, are in different rows or in different columns.
#[inline(always)]
fn several<S: Simd, V: Words<S>>(square: [V; 9]) -> V {
    twice(along_rows(square)) | twice(along_columns(square))
}

/// Where any of the `planes` has a bit that its `exception` lacks.
#[inline(always)]
fn any_except<S: Simd, V: Words<S>>(planes: [V; 9], exceptions: &[V; 9]) -> V {
    let mut some = planes[8] & !exceptions[8];
    unroll!(i in 8 => some = fused!(some, plane = planes[i], exception = exceptions[i] => some | plane & !exception));
    some
}

impl<S: Simd, V: Words<S>> Planes<S, V> {
    #[inline(always)]
    fn in_box(&self, band: usize, stack: usize, digit: usize) -> [V; 9] {
        unroll!(i in 9 => self.candidates[cell(band, stack, i)][digit])
    }

    #[inline(always)]
    fn set_box(&mut self, band: usize, stack: usize, digit: usize, planes: [V; 9]) {
        let triads = along_rows(planes);
        unroll!(i in 9 => self.candidates[cell(band, stack, i)][digit] = planes[i]);
        unroll!(row in 3 => self.row_triads[stack][digit][3 * band + row] = triads[row]);
    }

    /// Where each row has `digit`, each column, and each box.
    #[inline(always)]
    fn units(&self, digit: usize) -> [[V; 9]; 3] {
        let [mut rows, mut columns, mut boxes] = [[V::splat(self.simd, 0); 9]; 3];
        for band in 0..3 {
            unroll!(stack in 3 => {
                let planes = self.in_box(band, stack, digit);
                let (across, down) = (along_rows(planes), along_columns(planes));
                unroll!(line in 3 => {
                    rows[3 * band + line] |= across[line];
                    columns[3 * stack + line] |= down[line];
                });
                boxes[3 * band + stack] = any(across);
            });
        }
        [rows, columns, boxes]
    }

    /// Gives each blank the digits that no given in its row, column or box has.
    #[inline(always)]
    pub fn open_blanks(&mut self) {
        for digit in 0..9 {
            let [rows, columns, boxes] = self.units(digit);
            for band in 0..3 {
                for stack in 0..3 {
                    let (givens, in_box) =
                        (self.in_box(band, stack, digit), boxes[3 * band + stack]);
                    let planes = unroll!(i in 9 => {
                        let taken = any([in_box, rows[3 * band + i / 3], columns[3 * stack + i % 3]]);
                        let blank = self.blanks[cell(band, stack, i)];
                        fused!(given = givens[i], blank, taken => given | blank & !taken)
                    });
                    self.set_box(band, stack, digit, planes);
                }
            }
        }
    }

    /// One pass of deductions. Gives the puzzles in which it decided a cell.
    #[inline(always)]
    pub fn sweep(&mut self) -> V {
        let mut moved = V::splat(self.simd, 0);
        for stack in 0..3 {
            for digit in 0..9 {
                self.lock_candidates(stack, digit);
            }
            for band in 0..3 {
                moved |= self.find_hidden_singles(band, stack);
                self.place_naked_singles(band, stack);
            }
        }
        moved
    }

    /// Along rows, then along columns.
    #[inline(always)]
    fn lock_candidates(&mut self, stack: usize, digit: usize) {
        let boxes = unroll!(band in 3 => {
            let [one, other] = unroll!(i in 2 => {
                unroll!(row in 3 => self.row_triads[(stack + 1 + i) % 3][digit][3 * band + row])
            });
            let (by_row, planes) = (allowed(one, other), self.in_box(band, stack, digit));
            unroll!(i in 9 => planes[i] & by_row[i / 3])
        });
        let columns = unroll!(band in 3 => along_columns(boxes[band]));
        unroll!(band in 3 => {
            let by_column = allowed(columns[(band + 1) % 3], columns[(band + 2) % 3]);
            let planes = unroll!(i in 9 => boxes[band][i] & by_column[i % 3]);
            unroll!(i in 9 => self.candidates[cell(band, stack, i)][digit] = planes[i]);
            let columns = unroll!(i in 3 => columns[band][i] & by_column[i]);
            self.shared[band][digit] = twice(along_rows(planes)) | twice(columns);
        });
    }

    /// Also finds the box's blanks. Gives the puzzles that have fewer than before.
    #[inline(always)]
    fn find_hidden_singles(&mut self, band: usize, stack: usize) -> V {
        let (shared, mut moved) = (&self.shared[band], V::splat(self.simd, 0));
        for row in 0..3 {
            let first = cell(band, stack, 3 * row);
            let blanks = &mut self.blanks[first..][..3];
            for (planes, blank) in self.candidates[first..][..3].iter_mut().zip(blanks) {
                let has_single = any_except(*planes, shared);
                *planes = unroll!(digit in 9 => {
                    fused!(plane = planes[digit], shared = shared[digit], has_single => plane & !(shared & has_single))
                });
                moved |= std::mem::replace(blank, several(*planes)) ^ *blank;
            }
        }
        moved
    }

    #[inline(always)]
    fn place_naked_singles(&mut self, band: usize, stack: usize) {
        let open = unroll!(i in 9 => self.blanks[cell(band, stack, i)]);
        for digit in 0..9 {
            let planes = self.in_box(band, stack, digit);
            let placed = any_except(planes, &open);
            let planes = unroll!(i in 9 => {
                fused!(plane = planes[i], open = open[i], placed => plane & !(open & placed))
            });
            self.set_box(band, stack, digit, planes);
        }
    }

    /// The puzzles that have a blank.
    #[inline(always)]
    pub fn open(&self) -> V {
        let mut open = V::splat(self.simd, 0);
        for &blank in &self.blanks {
            open |= blank;
        }
        open
    }

    /// The puzzles in which every unit has every digit.
    #[inline(always)]
    pub fn units_complete(&self) -> V {
        let mut complete = V::splat(self.simd, !0);
        for digit in 0..9 {
            let [rows, columns, boxes] = self.units(digit);
            unroll!(i in 9 => complete &= rows[i] & columns[i] & boxes[i]);
        }
        complete
    }
}
