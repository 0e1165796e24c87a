//! A puzzle that may lose clues, and what can be said of a clue without a search.

use crate::analysis::marks::{ALL_CELLS, Cells, Marks, PEERS, UNITS, each_cell, units_of};
use crate::puzzle::{ANY_DIGIT, CELLS, Candidates, Grid};

/// No puzzle with fewer has one solution: McGuire, Tugemann and Civario, 2012.
const FEWEST_CLUES: u32 = 17;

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
}

impl Draft {
    /// `solution` must be the only one.
    pub fn new(puzzle: &Grid, solution: &Grid) -> Self {
        let clues = (0..CELLS).fold(0, |all, cell| all | Cells::from(puzzle.0[cell] != 0) << cell);
        let (marks, places) = (Candidates::of(puzzle), Marks::given(solution));
        Self { clues, marks, solution: *solution, places }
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
        pair.into_iter().for_each(|cell| self.marks.0[cell] = ANY_DIGIT as u16);
    }

    /// Whether singles would put these clues back, the second one first.
    pub fn is_plainly_spare(&self, pair @ [first, second]: Pair) -> bool {
        self.is_single(first, self.clues & !(1 << first))
            && (first == second || self.is_single(second, self.clues & !cells_of(pair)))
    }

    pub fn is_plainly_needed(&self, pair @ [first, second]: Pair) -> bool {
        let others = self.clues & !cells_of(pair);
        others.count_ones() < FEWEST_CLUES
            || self.can_swap(first, others)
            || first != second && self.can_swap(second, others)
    }

    /// One or two puzzles, of which some has a solution exactly if these clues are needed.
    pub fn add_trials(&self, [first, second]: Pair, trials: &mut Vec<Candidates>) {
        let any_other = |cell: usize| ANY_DIGIT as u16 ^ self.marks.0[cell];
        trials.push(self.marks.with(second, ANY_DIGIT as u16).with(first, any_other(first)));
        if first != second {
            trials.push(self.marks.with(second, any_other(second)));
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

    /// Whether the digit in `cell` can change places with some other, and disturb none of `clues`.
    /// Each cell that changes forces a change on its peers that hold either digit.
    fn can_swap(&self, cell: usize, clues: Cells) -> bool {
        let own = self.places_of_digit_in(cell);
        let is_free = |other: &&Cells| **other != own && **other & PEERS[cell] & clues == 0;
        self.places.0.iter().filter(is_free).any(|&other| {
            let (mut changed, mut latest): (Cells, _) = (1 << cell, other & PEERS[cell]);
            while latest != 0 && latest & clues == 0 {
                changed |= latest;
                latest = peers(latest) & (own | other) & !changed;
            }
            latest == 0
        })
    }
}

/// The cells that see any of these.
fn peers(cells: Cells) -> Cells {
    each_cell(cells).fold(0, |all, cell| all | PEERS[cell])
}
