//! What is known of a crowd, and the deductions of `sweep` on it.
//!
//! Each fact has a vector of its own, a *plane*, with a bit for each puzzle. So to ask about a cell takes plain
//! logic, where a board needs additions and shifts.
//!
//! Singles and locked candidates only ever fill a cell, or take a digit off a whole triad. So no cell's
//! candidates are kept: a blank has a digit where that digit's rows and columns in the box cross.

use fearless_simd::prelude::*;

use crate::engine::lanes::sweep::{allowed, any, twice};
use crate::engine::lanes::vector::Words;
use crate::puzzle::CELLS;

pub struct Planes<S, V> {
    pub simd: S,
    /// The four bits of each cell's digit, on their way from grids or to them.
    pub bits: [[V; 4]; CELLS],
    /// By band and stack.
    pub boxes: [[Square<V>; 3]; 3],
}

/// A box. Its cells are in reading order.
pub struct Square<V> {
    pub digits: [Places<V>; 9],
    pub blanks: [V; 9],
}

/// The lines of a box in which a digit may be. Once it is placed they never change, so no given is lost.
#[derive(Clone, Copy)]
pub struct Places<V> {
    pub rows: [V; 3],
    pub columns: [V; 3],
    pub unplaced: V,
}

/// The puzzles that still have a blank after a sweep.
pub struct Swept<V> {
    pub open: V,
    /// Those of them in which it filled one.
    pub moving: V,
}

pub struct Verdict<V> {
    pub solved: V,
    /// A digit was placed twice in a box. Its lines then cross in other cells too.
    pub garbled: V,
}

/// Where the rows of a square of nine have any, and its columns.
#[inline(always)]
pub fn lines<S: Simd, V: Words<S>>(square: [V; 9]) -> [[V; 3]; 2] {
    [
        unroll!(row in 3 => any(unroll!(column in 3 => square[3 * row + column]))),
        unroll!(column in 3 => any(unroll!(row in 3 => square[3 * row + column]))),
    ]
}

/// Those of the `cells` where the lines cross.
#[inline(always)]
fn crossings<S: Simd, V: Words<S>>([rows, columns]: [[V; 3]; 2], cells: &[V; 9]) -> [V; 9] {
    unroll!(i in 9 => {
        fused!(row = rows[i / 3], column = columns[i % 3], cell = cells[i] => row & column & cell)
    })
}

/// Two of any nine, laid out as a square, are in different rows or in different columns.
#[inline(always)]
fn several<S: Simd, V: Words<S>>([rows, columns]: [[V; 3]; 2]) -> V {
    twice(rows) | twice(columns)
}

/// Leaves the digit only these lines in the `chosen` puzzles.
#[inline(always)]
fn confine<S: Simd, V: Words<S>>(places: &mut Places<V>, lines: [[V; 3]; 2], chosen: V) {
    let (before, others) = ([places.rows, places.columns], !chosen);
    [places.rows, places.columns] = unroll!(way in 2 => unroll!(i in 3 => {
        fused!(old = before[way][i], new = lines[way][i], others => old & (new | others))
    }));
}

impl<S: Simd, V: Words<S>> Planes<S, V> {
    /// One pass of locked candidates and hidden singles, and of naked ones if asked. They double its cost.
    #[inline(always)]
    pub fn sweep(&mut self, with_naked_singles: bool) -> Swept<V> {
        let [mut open, mut moved] = [V::splat(self.simd, 0); 2];
        // Along the diagonals, each box has news from both its band and its stack.
        for turn in 0..9 {
            let (band, stack) = (turn % 3, (turn + turn / 3) % 3);
            let mut blanks = self.boxes[band][stack].blanks;
            self.place_hidden_singles(band, stack, &mut blanks);
            let square = &mut self.boxes[band][stack];
            if with_naked_singles {
                place_naked_singles(&mut square.digits, &mut blanks);
            }
            unroll!(i in 9 => moved |= square.blanks[i] ^ blanks[i]);
            open |= any(lines(blanks)[0]);
            square.blanks = blanks;
        }
        Swept { open, moving: moved & open }
    }

    /// After locked candidates, a hidden single in a row or a column is one in its box too.
    #[inline(always)]
    fn place_hidden_singles(&mut self, band: usize, stack: usize, blanks: &mut [V; 9]) {
        for digit in 0..9 {
            let [one, other] =
                unroll!(i in 2 => self.boxes[band][(stack + 1 + i) % 3].digits[digit].rows);
            let rows = allowed(one, other);
            let [one, other] =
                unroll!(i in 2 => self.boxes[(band + 1 + i) % 3][stack].digits[digit].columns);
            let cells = crossings([rows, allowed(one, other)], blanks);

            let (places, lines) = (&mut self.boxes[band][stack].digits[digit], lines(cells));
            confine(places, lines, places.unplaced);
            let single = places.unplaced & !several(lines);
            places.unplaced ^= single;
            let rows = unroll!(row in 3 => lines[0][row] & single);
            *blanks = unroll!(i in 9 => {
                fused!(blank = blanks[i], row = rows[i / 3], column = lines[1][i % 3] => blank & !(row & column))
            });
        }
    }

    /// A cell is filled only once, so nine digits that each have one place fill their box.
    #[inline(always)]
    pub fn verdict(&self) -> Verdict<V> {
        let (mut garbled, mut complete) = (V::splat(self.simd, 0), V::splat(self.simd, !0));
        for digit in 0..9 {
            let boxes = unroll!(i in 9 => &self.boxes[i / 3][i % 3].digits[digit]);
            unroll!(i in 9 => {
                garbled |= several([boxes[i].rows, boxes[i].columns]) & !boxes[i].unplaced;
                let row = any(unroll!(stack in 3 => boxes[i / 3 * 3 + stack].rows[i % 3]));
                let column = any(unroll!(band in 3 => boxes[3 * band + i / 3].columns[i % 3]));
                complete &= row & column & !boxes[i].unplaced;
            });
        }
        Verdict { solved: complete & !garbled, garbled }
    }
}

/// A blank with no candidate is filled too, with nothing.
#[inline(always)]
fn place_naked_singles<S: Simd, V: Words<S>>(digits: &mut [Places<V>; 9], blanks: &mut [V; 9]) {
    let naked = unroll!(i in 9 => {
        let candidates = unroll!(digit in 9 => digits[digit].rows[i / 3] & digits[digit].columns[i % 3]);
        let naked = blanks[i] & !several(lines(candidates));
        blanks[i] ^= naked;
        naked
    });
    for places in digits {
        let lines = lines(crossings([places.rows, places.columns], &naked));
        // The lines of a digit that was given twice can cross at a blank.
        let found = any(lines[0]) & places.unplaced;
        confine(places, lines, found);
        places.unplaced ^= found;
    }
}
