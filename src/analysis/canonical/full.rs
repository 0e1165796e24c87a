//! The search for a full grid whose lines repeat no digit, such as a solution.
//!
//! Every line ties for first as 123456789, so the second row must choose. It says of each column where
//! its digit is in the first row: where the column *leads*. In a solution that is to another stack. The
//! second row starts 4, 5 if its first two columns lead to the same stack, as two of any three must, and
//! that start fixes all but the order of the last two columns.

use fearless_simd::{prelude::*, u8x16};

use super::lines::{Lines, band_of, sorted};
use crate::puzzle::{Grid, set_bits};

/// The first eight cells, counted from 0, with the first in the highest byte. They imply the ninth.
type Row = u64;
/// Three columns of a stack in some order, as the first two.
type Triple = [u8; 2];

/// For each place of a stack and each [`Triple`]: its columns at their lanes of a [`Row`], and their
/// positions at the lanes of those columns. Three of these make a whole order and its inverse.
static PLACED: [[[[[u8; 16]; 2]; 9]; 9]; 3] = {
    let (mut placed, mut index) = ([[[[[0; 16]; 2]; 9]; 9]; 3], 0);
    while index < 3 * 9 * 2 * 3 {
        let (place, a, step, offset) = (index / 54, index / 6 % 9, 1 + index / 3 % 2, index % 3);
        let (b, column) = (beside(a as u8, step as u8), beside(a as u8, (offset * step) as u8));
        let (entry, position) = (&mut placed[place][a][b as usize], 3 * place + offset);
        entry[0][(7 + 16 - position) % 16] = column;
        entry[1][column as usize] = position as u8;
        index += 1;
    }
    placed
};

/// The column so many steps on, round its stack.
const fn beside(column: u8, steps: u8) -> u8 {
    column / 3 * 3 + (column + steps) % 3
}

/// The smallest grid so far.
struct Best([[Row; 3]; 3]);

#[inline(always)]
pub fn canonical<S: Simd>(simd: S, lines: &Lines) -> Grid {
    let mut best = Best([[Row::MAX; 3]; 3]);
    for first in 0..18 {
        let mut column_of = [0; 16];
        (0..9)
            .for_each(|column| column_of[usize::from(lines.0[first][column]) % 16] = column as u8);
        let mut leads = [u8x16::simd_from(simd, column_of); 9];
        for (line, leads) in (first / 9 * 9..).zip(&mut leads) {
            *leads = leads.swizzle_dyn(lines.vector(simd, line));
        }
        for second in set_bits(band_of(first) & !(1 << first)).map(|line| line % 9) {
            let of_second = leads[second].to_array();
            match (0..9).any(|column| of_second[column] / 3 == column as u8 / 3) {
                true => best.try_every_order(simd, &leads, second),
                false => best.try_likely_orders(simd, &leads, second),
            }
        }
    }
    let mut canonical = Grid::EMPTY;
    for (cells, row) in canonical.0.as_chunks_mut::<9>().0.iter_mut().zip(best.0.as_flattened()) {
        cells[..8].copy_from_slice(&row.to_be_bytes().map(|cell| cell + 1));
        cells[8] = 45 - cells.iter().sum::<u8>();
    }
    canonical
}

impl Best {
    /// The orders in which the second row starts 456 or 457.
    #[inline(always)]
    fn try_likely_orders<S: Simd>(&mut self, simd: S, leads: &[u8x16<S>; 9], second: usize) {
        let of_second = leads[second].to_array();
        let lead = |column: u8| of_second[usize::from(column) % 16];
        for first in [0, 3, 6] {
            let [x, y, z] = [0, 1, 2].map(|column| lead(first + column) / 3);
            if x == y && y == z {
                for start in triples(first) {
                    self.try_order(
                        simd,
                        leads,
                        second,
                        [start, start.map(lead), start.map(lead).map(lead)],
                    );
                }
            } else if self.0[0][1] >> 40 > 0x03_04_05 {
                let odd = first + u8::from(y != z) * (1 + u8::from(x == y));
                for [step, last_step] in [[1, 1], [1, 2], [2, 1], [2, 2]] {
                    let (start, last) = ([beside(odd, step), beside(odd, 3 - step)], lead(odd));
                    self.try_order(
                        simd,
                        leads,
                        second,
                        [start, start.map(lead), [last, beside(last, last_step)]],
                    );
                }
            }
        }
    }

    /// For a grid that repeats a digit within a box.
    #[inline(always)]
    fn try_every_order<S: Simd>(&mut self, simd: S, leads: &[u8x16<S>; 9], second: usize) {
        for [x, y] in triples(0) {
            let lasts = triples(3 * (3 - x - y));
            for (start, middle) in
                triples(3 * x).into_iter().flat_map(|start| triples(3 * y).map(|it| (start, it)))
            {
                for last in lasts {
                    self.try_order(simd, leads, second, [start, middle, last]);
                }
            }
        }
    }

    #[inline(always)]
    fn try_order<S: Simd>(
        &mut self,
        simd: S,
        leads: &[u8x16<S>; 9],
        second: usize,
        order: [Triple; 3],
    ) {
        let (mut columns, mut positions) = (u8x16::splat(simd, 0), u8x16::splat(simd, 0));
        for (placed, [a, b]) in PLACED.iter().zip(order) {
            let [some_columns, some_positions] = placed[usize::from(a)][usize::from(b)];
            columns |= u8x16::simd_from(simd, some_columns);
            positions |= u8x16::simd_from(simd, some_positions);
        }
        if row(leads[second], columns, positions) > self.0[0][1] {
            return;
        }
        // With the columns in order, the rows and the bands only need sorting.
        let mut rows = [0; 9];
        for (shown, &leads) in rows.iter_mut().zip(leads) {
            *shown = row(leads, columns, positions);
        }
        let bands = [0, 3, 6].map(|top| sorted([rows[top], rows[top + 1], rows[top + 2]]));
        self.0 = self.0.min(sorted(bands));
    }
}

#[inline(always)]
fn row<S: Simd>(leads: u8x16<S>, columns: u8x16<S>, positions: u8x16<S>) -> Row {
    u128::from_le_bytes(positions.swizzle_dyn(leads.swizzle_dyn(columns)).to_array()) as Row
}

/// The six orders of the stack that starts at `first`.
#[inline(always)]
fn triples(first: u8) -> [Triple; 6] {
    [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]].map(|pair| pair.map(|column| first + column))
}
