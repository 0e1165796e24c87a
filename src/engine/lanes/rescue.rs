//! Slower, stronger reasoning for the rare search that is lost.
//!
//! A sparse grid can hide a small contradiction that the sweep cannot see. The search then refutes
//! it again under every combination of guesses elsewhere, millions of times. Counting digits in
//! triads sees most such contradictions outright, and guessing where guesses have failed before
//! finds the rest. What both miss is nearly always bad luck in how the grid is turned, so a search that
//! stays lost starts again on an equivalent.

use super::board::Board;
use crate::engine::request::Finding;
use crate::puzzle::{CELLS, Transform};

/// Guesses before help arrives. Few of the hardest puzzles need this many, so they seldom pay.
const PATIENCE: u64 = 400;
/// A count is not lost while it keeps finding solutions.
const GUESSES_PER_SOLUTION: u64 = 4;

/// Guesses before the first fresh start.
const FIRST_RESTART: u64 = 1000;
/// The guesses of a fresh start that go to the usual cells. Most equivalents need no more.
const USUAL_GUESSES: u64 = 100;

pub enum Advice {
    /// Drop the stack, and search the puzzle from its start under [`Rescue::transform`].
    Restart,
    /// The board has lost candidates, so sweep it again.
    Sweep,
    Guess(usize),
}

/// What one slot has learnt about where its search fails.
#[derive(Clone)]
pub struct Rescue {
    failures: [u32; CELLS],
    /// The cell of the latest guess, and the place of the board that it split.
    latest: Option<(usize, usize)>,
    restarts: u64,
    /// The guesses before the latest restart.
    restarted_at: u64,
}

impl Rescue {
    pub const NEW: Self = Self { failures: [0; CELLS], latest: None, restarts: 0, restarted_at: 0 };

    #[inline(always)]
    pub fn is_needed(finding: &Finding) -> bool {
        finding.guesses > PATIENCE + GUESSES_PER_SOLUTION * finding.solutions
    }

    /// Starts afresh for another puzzle. The failures are cleared only if they come to be used.
    #[inline(always)]
    pub fn forget(&mut self) {
        (self.latest, self.restarts) = (None, 0);
    }

    /// What turns the puzzle into the equivalent that is being searched, if one is.
    pub fn transform(&self) -> Option<Transform> {
        (self.restarts > 0).then(|| Transform::seeded(0, 0, 0, self.restarts))
    }

    /// `usual` is the cell that the search would choose, and `guesses` all that it has made.
    #[cold]
    pub fn advise(
        &mut self,
        board: &mut Board,
        place: usize,
        usual: usize,
        guesses: u64,
        may_restart: bool,
    ) -> Advice {
        let (spent, allowance) = match self.restarts {
            0 => (guesses, FIRST_RESTART),
            // Allowances grow without bound, so some try is sure to finish.
            _ => (guesses - self.restarted_at, 2 * USUAL_GUESSES + self.restarted_at / 16),
        };
        if may_restart && spent >= allowance {
            (self.latest, self.restarts, self.restarted_at) = (None, self.restarts + 1, guesses);
            return Advice::Restart;
        }
        if count_triads(board) {
            return Advice::Sweep;
        }
        if spent < USUAL_GUESSES {
            return Advice::Guess(usual);
        }
        match self.latest {
            None => self.failures = [0; CELLS],
            // The stack has not grown: one side of the latest guess has failed, or both have.
            Some((cell, split)) if place <= split => {
                self.failures[cell] =
                    self.failures[cell].saturating_add(1 + u32::from(place < split));
            }
            Some(_) => {}
        }
        // 2520 divides by every number of candidates.
        let urgency = |cell: usize| match board.candidates(cell).count_ones() {
            0 | 1 => 0,
            candidates => (1 + u64::from(self.failures[cell])) * u64::from(2520 / candidates),
        };
        let cell = (0..CELLS).max_by_key(|&cell| urgency(cell)).unwrap_or_default();
        self.latest = Some((cell, place));
        Advice::Guess(cell)
    }
}

/// Uses the fact that a triad holds exactly three digits. Returns whether the board changed.
fn count_triads(board: &mut Board) -> bool {
    let before = board.0;
    // Strides between lines and along them: rows first, then columns.
    for (across, along) in [(9, 1), (1, 9)] {
        let cells =
            |line: usize, third: usize| [0, 1, 2].map(|i| line * across + (3 * third + i) * along);
        let triads: [[u32; 3]; 9] = std::array::from_fn(|line| {
            [0, 1, 2].map(|third| {
                cells(line, third).iter().fold(0, |all, &cell| all | board.candidates(cell))
            })
        });
        for line in 0..9 {
            for third in 0..3 {
                let in_line = [1, 2].map(|step| (line, (third + step) % 3));
                let in_box = [1, 2].map(|step| (line / 3 * 3 + (line + step) % 3, third));
                let union = |[a, b]: [(usize, usize); 2]| triads[a.0][a.1] | triads[b.0][b.1];
                let digits = triads[line][third];
                let confined = digits & !(union(in_line) & union(in_box));
                let mut remove = |(line, third), digits| {
                    cells(line, third).into_iter().for_each(|cell| board.remove(cell, digits));
                };
                match (digits.count_ones(), confined.count_ones()) {
                    // No solution: emptied cells tell the sweep so.
                    (0..=2, _) | (_, 4..) => remove((line, third), digits),
                    (3, 0..=2) => {
                        in_line.into_iter().chain(in_box).for_each(|other| remove(other, digits))
                    }
                    (4.., 3) => remove((line, third), digits & !confined),
                    _ => {}
                }
            }
        }
    }
    board.0 != before
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::FreeDigits;
    use crate::testing::{MINIMAL, grids};
    use crate::{Grid, Solver};

    fn board_of(puzzle: &Grid) -> Board {
        let (state, mut board) =
            (FreeDigits::new(puzzle).unwrap(), Board([super::super::board::DIGITS; 32]));
        for (cell, &given) in puzzle.0.iter().enumerate() {
            let is_possible =
                |digit| if given == 0 { state.candidates(cell).has(digit) } else { digit == given };
            (1..=9)
                .filter(|&digit| !is_possible(digit))
                .for_each(|digit| board.remove(cell, 1 << (digit - 1)));
        }
        board
    }

    #[test]
    fn counting_triads_removes_candidates_but_never_the_solutions() {
        let (mut solver, mut narrowed) = (Solver::new(), 0);
        for puzzle in grids(MINIMAL) {
            let (solution, mut board) = (solver.solve(&puzzle).unwrap(), board_of(&puzzle));
            while count_triads(&mut board) {
                narrowed += 1;
            }
            assert!(
                (0..CELLS).all(|cell| board.candidates(cell) >> (solution.0[cell] - 1) & 1 == 1),
                "{puzzle}"
            );
        }
        assert!(narrowed > 1000, "{narrowed}");
    }
}
