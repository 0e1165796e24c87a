//! A puzzle that may lose clues, and what can be said of a clue without a search.

use fearless_simd::{Level, dispatch, prelude::*, u32x8};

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
    /// For each row and column, and in it for each digit from 0: its cell.
    cells: [[u8; 9]; 18],
    /// For each row, and in it for each digit from 0: a bit for each unit of its cell, and [`CLUE`]. The
    /// digits go round twice, so that the eight others follow any one.
    units: [[u32; 18]; 9],
}

impl Draft {
    /// `solution` must be the only one.
    pub fn new(puzzle: &Grid, solution: &Grid) -> Self {
        let (mut cells, mut units) = ([[0; 9]; 18], [[0; 18]; 9]);
        for row in 0..9 {
            for column in 0..9 {
                let cell = 9 * row + column;
                let digit = usize::from(solution.0[cell] - 1);
                let bits = UNIT_BITS[cell] | if puzzle.0[cell] == 0 { 0 } else { CLUE };
                (cells[row][digit], cells[9 + column][digit]) = (cell as u8, cell as u8);
                (units[row][digit], units[row][digit + 9]) = (bits, bits);
            }
        }
        let (clues, places) = (Marks::given(puzzle).cells(), Marks::given(solution));
        Self { clues, marks: Candidates::of(puzzle), solution: *solution, places, cells, units }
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
            let (digit, units) = (self.digit_in(cell), &mut self.units[cell / 9]);
            units[digit] &= !CLUE;
            units[digit + 9] &= !CLUE;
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

    /// Counted from 0.
    fn digit_in(&self, cell: usize) -> usize {
        usize::from(self.solution.0[cell] - 1)
    }

    fn is_blank(&self, cell: usize) -> bool {
        self.marks.0[cell] == ANY_DIGIT as u16
    }

    /// Whether `clues` leave the blank `cell` one candidate, or its digit one place in a unit.
    fn is_single(&self, cell: usize, clues: Cells) -> bool {
        let seen = self.places.0.iter().filter(|&places| places & clues & PEERS[cell] != 0);
        let own = self.places.0[self.digit_in(cell)] & clues;
        let rivals = ALL_CELLS & !(clues | 1 << cell | peers(own));
        let places = units_of(cell).map(|unit| rivals & UNITS[unit]);
        (seen.count() == 8) | places.contains(&0)
    }

    /// Whether part of a line through `cell` can change places with a line beside it, and disturb no other
    /// clue. Each digit that comes into the line drives out the same digit elsewhere in it.
    fn can_swap_lines(&self, cell: usize) -> bool {
        let [row, column, _] = units_of(cell);
        let ways = [(row, 9, 1), (row, 9, 2), (column, 1, 1), (column, 1, 2)];
        ways.into_iter().any(|(line, stride, step)| {
            let beside = |at: usize| at + stride * ((line + step) % 3) - stride * (line % 3);
            let mut at = cell;
            while self.is_blank(beside(at)) {
                at = self.cells[line][self.digit_in(beside(at))].into();
                if at == cell || !self.is_blank(at) {
                    return at == cell;
                }
            }
            false
        })
    }

    /// Whether the digit in `cell` can change places with some other, and disturb no other clue. Each
    /// lane tries one digit: a cell that changes forces a change on its peers that hold either.
    fn can_swap_digits(&self, cell: usize) -> bool {
        let own = self.digit_in(cell);
        let mut own_units = self.units.map(|row| row[own]);
        own_units[cell / 9] &= !CLUE;
        dispatch!(Level::new(), simd => {
            let zero = u32x8::splat(simd, 0);
            let mut changed = zero | UNIT_BITS[cell];
            loop {
                let before = changed;
                for row in &self.units {
                    let other = u32x8::from_slice(simd, &row[own + 1..][..8]);
                    changed |= (other & before & !CLUE).simd_eq(0).select(zero, other);
                }
                let between = changed;
                for units in own_units {
                    changed |= (between & (units & !CLUE)).simd_eq(0).select(zero, zero | units);
                }
                let free = changed.simd_lt(CLUE).to_bitmask();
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
