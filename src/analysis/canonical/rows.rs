//! The search for a grid whose lines repeat no digit, a whole row at a time.
//!
//! With no repeats, the digits that a row is the first to show get the next names from left to right,
//! whichever they are. So they can all be compared as one mark, above every name so far. Two shuffles
//! then give a line as an arrangement would show it.

use fearless_simd::{prelude::*, u8x16};

use super::lines::{LANES, LineSet, Lines, ORDERS_OF_THREE, SIDES, successors};
use super::symmetry::{MANY, View, merge};
use crate::puzzle::{Grid, set_bits};

/// A byte of a row has a name in its high half, and the column that it comes from in its low half.
const NAME: u8 = 0xf0;
const UNNAMED: u8 = 0xf0;
const NO_NAMES: [u8; 16] = {
    let mut names = [UNNAMED; 16];
    names[0] = 0;
    names
};

/// Rows lie backwards in their vectors, so that they compare as little-endian numbers.
const fn lane(position: usize) -> usize {
    8 - position
}

/// A bit for each position that is tied with the next. Tied columns are blank so far, and so lead their
/// stack.
type Ties = u32;
const ALL_TIED: Ties = 0o333;

/// For each set of stacks, the lanes to compare so as to sort the pair at the front of each, or the back.
const PARTNERS: [[[u8; 16]; 8]; 2] = {
    let (mut partners, mut index) = ([[LANES; 8]; 2], 0);
    while index < 2 * 8 * 3 {
        let (pair, stacks, stack) = (index / 24, index / 3 % 8, index % 3);
        let first = lane(3 * stack + pair);
        if stacks >> stack & 1 == 1 {
            partners[pair][stacks][first] -= 1;
            partners[pair][stacks][first - 1] += 1;
        }
        index += 1;
    }
    partners
};

/// Some rows and a column order that give the smallest start.
#[derive(Clone, Copy)]
struct Arrangement {
    /// The column in each lane. Spare lanes read a zero.
    columns: [u8; 16],
    /// Of each digit.
    names: [u8; 16],
    unused: LineSet,
    next: LineSet,
}

impl Arrangement {
    #[inline(always)]
    fn new(columns: [u8; 9], unused: LineSet, next: LineSet) -> Self {
        let mut lanes = LANES;
        (0..9).for_each(|position| lanes[lane(position)] = columns[position]);
        Self { columns: lanes, names: NO_NAMES, unused, next }
    }
}

/// A line as the next row of an arrangement.
#[derive(Clone, Copy)]
struct Trial {
    row: [u8; 16],
    arrangement: u32,
    line: u32,
}

#[inline(always)]
fn names_of(row: [u8; 16]) -> u128 {
    u128::from_le_bytes(row) & u128::from_le_bytes([NAME; 16])
}

#[derive(Default)]
pub struct RowSearch {
    arrangements: Vec<Arrangement>,
    survivors: Vec<Arrangement>,
    trials: Vec<Trial>,
    /// The ways to order the tied columns that have unnamed digits, as shuffles.
    orders: Vec<[u8; 16]>,
}

impl RowSearch {
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, lines: &Lines) -> Grid {
        let (blank_lines, mut ties) = (self.start(simd, lines), ALL_TIED);
        let (mut canonical, mut named) = (Grid::EMPTY, 0);
        for (row, cells) in canonical.0.as_chunks_mut::<9>().0.iter_mut().enumerate() {
            if self.arrangements.len() > MANY && row % 3 == 0 && row > 0 {
                merge(&mut self.arrangements, lines, |it| {
                    let names = it.names.map(|name| if name == UNNAMED { 0 } else { name });
                    View { unused: it.unused, columns: it.columns, names }
                });
            }
            let best = self.try_lines(simd, lines, blank_lines, ties);
            let (mut blanks, mut unnamed, first_name) = (0, 0, named + 1);
            for (position, cell) in cells.iter_mut().enumerate() {
                let name = best.to_le_bytes()[lane(position)];
                named += u8::from(name == UNNAMED);
                *cell = if name == UNNAMED { named } else { name >> 4 };
                blanks |= u32::from(name == 0) << position;
                unnamed |= u32::from(name == UNNAMED) << position;
            }
            self.list_orders(ties & unnamed & unnamed >> 1);
            self.keep_best(simd, lines, best, unnamed, first_name);
            ties &= blanks & blanks >> 1;
        }
        canonical
    }

    /// Sets up the arrangements that may give the first row: lines with the fewest clues in their
    /// emptiest third, then in the next, and their thirds in such an order. Also finds the blank lines.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, lines: &Lines) -> LineSet {
        let (clues, mut ranks) =
            ([lines.clues(simd, 0), lines.clues(simd, 1)], [u8x16::splat(simd, 0); 2]);
        for (rank, [a, b, c]) in ranks.iter_mut().zip(clues) {
            let (least, most) = (a.min(b).min(c), a.max(b).max(c));
            let sorted = (least << 4) + ((a + b + c - least - most) << 2) + most;
            *rank = u8x16::simd_from(simd, LANES)
                .simd_lt(9)
                .select(sorted, u8x16::splat(simd, u8::MAX));
        }
        let best = ranks[0].min(ranks[1]).reduce_min();
        let first_lines = (ranks[0].simd_eq(best).to_bitmask()
            | ranks[1].simd_eq(best).to_bitmask() << 9) as LineSet;
        self.arrangements.clear();
        let blank_lines = if best == 0 { first_lines } else { 0 };
        for line in set_bits(less_twins(first_lines, blank_lines)) {
            let thirds = clues[line / 9].map(|third| third.as_array()[line % 9]);
            for stacks in ORDERS_OF_THREE {
                if stacks.map(|stack| thirds[usize::from(stack)]).is_sorted() {
                    let columns = std::array::from_fn(|at| 3 * stacks[at / 3] + at as u8 % 3);
                    self.arrangements.push(Arrangement::new(columns, SIDES[line / 9], 1 << line));
                }
            }
        }
        blank_lines
    }

    /// Shows each line that may come next in each arrangement. Returns the smallest row's names.
    #[inline(always)]
    fn try_lines<S: Simd>(
        &mut self,
        simd: S,
        lines: &Lines,
        blank_lines: LineSet,
        ties: Ties,
    ) -> u128 {
        let stacks = |ties: Ties| (ties & 1 | ties >> 2 & 2 | ties >> 4 & 4) as usize;
        let front = u8x16::simd_from(simd, PARTNERS[0][stacks(ties)]);
        let back = u8x16::simd_from(simd, PARTNERS[1][stacks(ties >> 1)]);
        let mut best = u128::MAX;
        self.trials.clear();
        for (index, arrangement) in self.arrangements.iter().enumerate() {
            let columns = u8x16::simd_from(simd, arrangement.columns);
            let names = u8x16::simd_from(simd, arrangement.names);
            for line in set_bits(less_twins(arrangement.next, blank_lines)) {
                let mut row =
                    names.swizzle_dyn(lines.vector(simd, line).swizzle_dyn(columns)) | columns;
                for partners in [front, back, front] {
                    let (other, is_earlier) = (
                        row.swizzle_dyn(partners),
                        partners.simd_lt(u8x16::simd_from(simd, LANES)),
                    );
                    row = is_earlier.select(row.min(other), row.max(other));
                }
                best = best.min(names_of(row.to_array()));
                self.trials.push(Trial {
                    row: row.to_array(),
                    arrangement: index as u32,
                    line: line as u32,
                });
            }
        }
        best
    }

    /// Tied columns with unnamed digits give the same row in any order, but not the same names.
    #[inline(always)]
    fn list_orders(&mut self, open: Ties) {
        self.orders.clear();
        self.orders.push(LANES);
        for position in set_bits(open) {
            // Each order so far gains copies in which the next column has moved forward.
            let (known, moves) =
                (self.orders.len(), 1 + usize::from(open << 1 >> position & 1 == 1));
            for index in 0..known {
                let mut order = self.orders[index];
                for step in 0..moves {
                    order.swap(lane(position - step), lane(position + 1 - step));
                    self.orders.push(order);
                }
            }
        }
    }

    /// Goes on with the trials that gave the `best` row, and names the digits at its `unnamed` positions.
    #[inline(always)]
    fn keep_best<S: Simd>(
        &mut self,
        simd: S,
        lines: &Lines,
        best: u128,
        unnamed: u32,
        first_name: u8,
    ) {
        let mut kept = 0;
        for index in 0..self.trials.len() {
            // Which trials are kept cannot be predicted, so all are moved.
            let trial = self.trials[index];
            self.trials[kept] = trial;
            kept += usize::from(names_of(trial.row) == best);
        }
        self.survivors.clear();
        for trial in &self.trials[..kept] {
            let (earlier, line) =
                (&self.arrangements[trial.arrangement as usize], trial.line as usize);
            let unused = earlier.unused & !(1 << line);
            for &order in &self.orders {
                let columns = (u8x16::simd_from(simd, trial.row) & !NAME)
                    .swizzle_dyn(u8x16::simd_from(simd, order));
                let (digits, mut names) = (
                    lines.vector(simd, line).swizzle_dyn(columns),
                    u8x16::simd_from(simd, earlier.names),
                );
                for (position, name) in set_bits(unnamed).zip(first_name..) {
                    let digit = digits.swizzle_dyn(u8x16::splat(simd, lane(position) as u8));
                    names = digit
                        .simd_eq(u8x16::simd_from(simd, LANES))
                        .select(u8x16::splat(simd, name << 4), names);
                }
                let (columns, names) = (columns.to_array(), names.to_array());
                self.survivors.push(Arrangement {
                    columns,
                    names,
                    unused,
                    next: successors(line, unused),
                });
            }
        }
        std::mem::swap(&mut self.arrangements, &mut self.survivors);
    }
}

/// Of the blank lines of a band, the first stands for all.
#[inline(always)]
fn less_twins(lines: LineSet, blank_lines: LineSet) -> LineSet {
    let blank = lines & blank_lines;
    lines & !(blank & (blank << 1 & 0o666666 | blank << 2 & 0o444444))
}
