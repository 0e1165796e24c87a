//! Slower, stronger reasoning for the rare search that is lost.
//!
//! A sparse grid can hide a small contradiction that the sweep cannot see. The search then refutes
//! it again under every combination of guesses elsewhere, millions of times. Counting digits in
//! triads sees most such contradictions outright, and guessing where guesses have failed before
//! finds the rest. The guesses at the bottom of the stack were made before any of that was known, so
//! a search that stays lost starts again without them.

use super::board::Board;
use crate::engine::batch::Finding;
use crate::grid::CELLS;

/// Guesses before help arrives. Few of the hardest puzzles need this many, so they seldom pay.
const PATIENCE: u64 = 400;
/// A count is not lost while it keeps finding solutions.
const GUESSES_PER_SOLUTION: u64 = 4;

/// Guesses before the first fresh start, and between it and the second.
const FIRST_RESTART: u64 = 1000;
const FIRST_ALLOWANCE: u64 = 100;

pub enum Advice {
    /// Drop the stack, and search the puzzle from its start.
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
    /// The guesses at which to start again, and how many more the next try gets.
    restart_at: u64,
    allowance: u64,
}

impl Rescue {
    pub const NEW: Self = Self {
        failures: [0; CELLS],
        latest: None,
        restart_at: FIRST_RESTART,
        allowance: FIRST_ALLOWANCE,
    };

    #[inline(always)]
    pub fn is_needed(finding: &Finding) -> bool {
        finding.guesses > PATIENCE + GUESSES_PER_SOLUTION * finding.solutions
    }

    /// Starts afresh for another puzzle. The rest is cleared only if it comes to be used.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.latest = None;
    }

    #[cold]
    pub fn advise(&mut self, board: &mut Board, place: usize, finding: &Finding) -> Advice {
        if count_triads(board) {
            return Advice::Sweep;
        }
        match self.latest {
            None => *self = Self::NEW,
            // With two solutions a count may be shared among slots, and cannot be called back.
            Some((cell, _)) if finding.guesses >= self.restart_at && finding.solutions < 2 => {
                // Allowances grow without bound, so some try is sure to finish.
                self.restart_at = finding.guesses + self.allowance;
                self.allowance += self.allowance / 2;
                self.latest = Some((cell, 0));
                return Advice::Restart;
            }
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
