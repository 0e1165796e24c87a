//! A puzzle that may lose clues, and what can be said of a clue without a search.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use crate::analysis::marks::{ALL_CELLS, Cells, Marks, PEERS, UNITS, each_cell, units_of};
use crate::puzzle::{ANY_DIGIT, CELLS, Candidates, Grid, UNITS_OF};

/// No puzzle with fewer has one solution: McGuire, Tugemann and Civario, 2012.
const FEWEST_CLUES: u32 = 17;

static UNIT_BITS: [u32; CELLS] = {
    let (mut bits, mut index) = ([0; CELLS], 0);
    while index < 3 * CELLS {
        bits[index / 3] |= 1 << UNITS_OF[index / 3][index % 3];
        index += 1;
    }
    bits
};

/// Set beside a cell's units, which take 27 bits, if it holds a clue.
const CLUE: u32 = 1 << 31;

/// Clues that stay or go together. One alone is its own partner.
pub type Pair = [usize; 2];

fn cells_of([first, second]: Pair) -> Cells {
    1 << first | 1 << second
}

/// A puzzle that has one solution.
pub struct Draft {
    clues: Cells,
    marks: Candidates,
    solution: Grid,
    /// Where the solution has each digit.
    places: Marks,
    /// For each row, and in it for each digit from 1: a bit for each unit of its cell, and [`CLUE`].
    units: [[u32; 16]; 9],
}

impl Draft {
    /// `solution` must be the only one.
    pub fn new(puzzle: &Grid, solution: &Grid) -> Self {
        let clues = (0..CELLS).fold(0, |all, cell| all | Cells::from(puzzle.0[cell] != 0) << cell);
        let (marks, places) = (Candidates::of(puzzle), Marks::given(solution));
        let mut units = [[CLUE; 16]; 9];
        for (cell, (digit, given)) in solution.0.into_iter().zip(puzzle.0).enumerate() {
            units[cell / 9][usize::from(digit % 16)] =
                UNIT_BITS[cell] | if given == 0 { 0 } else { CLUE };
        }
        Self { clues, marks, solution: *solution, places, units }
    }

    pub fn puzzle(&self) -> Grid {
        let mut puzzle = Grid::EMPTY;
        each_cell(self.clues).for_each(|cell| puzzle.0[cell] = self.solution.0[cell]);
        puzzle
    }

    /// Each clue on its own, in reading order.
    pub fn clues(&self) -> impl Iterator<Item = Pair> + use<> {
        each_cell(self.clues).map(|cell| [cell; 2])
    }

    pub fn has(&self, pair: Pair) -> bool {
        self.clues & cells_of(pair) != 0
    }

    pub fn remove(&mut self, pair: Pair) {
        self.clues &= !cells_of(pair);
        for cell in pair {
            self.marks.0[cell] = ANY_DIGIT as u16;
            self.units[cell / 9][usize::from(self.solution.0[cell])] &= !CLUE;
        }
    }

    /// Whether singles would put these clues back, the second one first.
    pub fn is_plainly_spare(&self, pair @ [first, second]: Pair) -> bool {
        self.is_single(first, self.clues & !(1 << first))
            && (first == second || self.is_single(second, self.clues & !cells_of(pair)))
    }

    pub fn is_plainly_needed(&self, pair @ [first, second]: Pair) -> bool {
        let can_change = |cell| self.can_swap_digits(cell) || self.can_swap_lines(cell);
        (self.clues & !cells_of(pair)).count_ones() < FEWEST_CLUES
            || can_change(first)
            || first != second && can_change(second)
    }

    /// One or two puzzles, of which some has a solution exactly if these clues are needed.
    pub fn add_trials(&self, [first, second]: Pair, trials: &mut Vec<Candidates>) {
        let mut add = |freed: usize, changed: usize| {
            trials.push(self.marks);
            let trial = trials.last_mut().expect("it has just been added");
            trial.0[freed] = ANY_DIGIT as u16;
            trial.0[changed] = ANY_DIGIT as u16 ^ self.marks.0[changed];
        };
        add(second, first);
        if first != second {
            add(second, second);
        }
    }

    fn places_of_digit_in(&self, cell: usize) -> Cells {
        self.places.0[usize::from(self.solution.0[cell]) - 1]
    }

    /// Whether `clues` leave the blank `cell` one candidate, or its digit one place in a unit.
    fn is_single(&self, cell: usize, clues: Cells) -> bool {
        let seen = self.places.0.iter().filter(|&places| places & clues & PEERS[cell] != 0);
        let rivals =
            ALL_CELLS & !(clues | 1 << cell | peers(self.places_of_digit_in(cell) & clues));
        seen.count() == 8 || units_of(cell).iter().any(|&unit| rivals & UNITS[unit] == 0)
    }

    /// Whether part of a line through `cell` can change places with a line beside it, and disturb no other
    /// clue. Each digit that comes into the line drives out the same digit elsewhere in it.
    fn can_swap_lines(&self, cell: usize) -> bool {
        let [row, column, _] = units_of(cell);
        let ways = [(row, 9, 1), (row, 9, 2), (column, 1, 1), (column, 1, 2)];
        ways.into_iter().any(|(line, stride, step)| {
            let beside = |at: usize| at + stride * ((line + step) % 3) - stride * (line % 3);
            let (mut at, clues) = (cell, self.clues & !(1 << cell));
            while clues & cells_of([at, beside(at)]) == 0 {
                at = (self.places_of_digit_in(beside(at)) & UNITS[line]).trailing_zeros() as usize;
                if at == cell {
                    return true;
                }
            }
            false
        })
    }

    /// Whether the digit in `cell` can change places with some other, and disturb no other clue. Each
    /// lane tries one digit: a cell that changes forces a change on its peers that hold either.
    fn can_swap_digits(&self, cell: usize) -> bool {
        let own = usize::from(self.solution.0[cell] % 16);
        let mut own_units = self.units.map(|row| row[own]);
        own_units[cell / 9] &= !CLUE;
        dispatch!(Level::new(), simd => {
            let zero = u32x16::splat(simd, 0);
            let mut changed = zero | UNIT_BITS[cell];
            loop {
                let before = changed;
                for row in self.units {
                    let other = u32x16::from_slice(simd, &row);
                    changed |= (other & before & !CLUE).simd_eq(0).select(zero, other);
                }
                let between = changed;
                for units in own_units {
                    changed |= (between & (units & !CLUE)).simd_eq(0).select(zero, zero | units);
                }
                let free = changed.simd_lt(CLUE).to_bitmask() & 0b11_1111_1110 & !(1 << own);
                let closed = free & changed.simd_eq(before).to_bitmask();
                if closed != 0 || free == 0 {
                    return closed != 0;
                }
            }
        })
    }
}

/// The cells that see any of these.
fn peers(cells: Cells) -> Cells {
    each_cell(cells).fold(0, |all, cell| all | PEERS[cell])
}
