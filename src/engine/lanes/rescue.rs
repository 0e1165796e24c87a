//! Slower, stronger reasoning for the rare search that is lost.
//!
//! A sparse grid can hide a small contradiction that the sweep cannot see. The search then refutes
//! it again under every combination of guesses elsewhere, millions of times. Counting digits in
//! triads sees most such contradictions outright, and guessing where guesses have failed before
//! finds the rest. What both miss is nearly always bad luck in how the grid is turned, so a search that
//! stays lost starts again on an equivalent.

use super::board::Board;
use crate::engine::request::Finding;
use crate::puzzle::{ANY_DIGIT, CELLS, Candidates, Transform};

/// Guesses before help arrives. Few of the hardest puzzles need this many, so they seldom pay.
pub const PATIENCE: u64 = 400;
/// A count is not lost while it keeps finding solutions.
const GUESSES_PER_SOLUTION: u64 = 4;

/// Guesses before the first fresh start.
const FIRST_RESTART: u64 = 1000;
/// The least that each fresh start is allowed. Most equivalents need no more.
const ALLOWANCE: u64 = 200;

/// Pencil marks that need more are not lost but hard. Help then only slows them.
const MOST_RESTARTS_OF_MARKS: u64 = 16;

pub enum Advice {
    /// Drop the stack, and search the puzzle from its start under [`Rescue::transform`].
    Restart,
    /// Guess where the search would by itself.
    GoOn,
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
    is_foreseen: bool,
}

impl Rescue {
    pub const NEW: Self = Self {
        failures: [0; CELLS],
        latest: None,
        restarts: 0,
        restarted_at: 0,
        is_foreseen: false,
    };

    #[inline(always)]
    pub fn is_needed(finding: &Finding) -> bool {
        finding.guesses > PATIENCE + GUESSES_PER_SOLUTION * finding.solutions
    }

    /// Notes whether the puzzle is pencil marks with hardly a given. Those hide far more from a sweep.
    #[inline(always)]
    pub fn foresee(&mut self, puzzle: &Candidates) -> bool {
        let count =
            |test: fn(u16) -> bool| puzzle.0.iter().map(|&it| u16::from(test(it))).sum::<u16>();
        let givens = count(|marks| marks & marks.wrapping_sub(1) == 0);
        self.is_foreseen =
            givens < 17 && givens + count(|marks| marks == ANY_DIGIT as u16) < CELLS as u16 - 1;
        self.is_foreseen
    }

    /// Starts afresh for another puzzle. The failures are cleared only if they come to be used.
    #[inline(always)]
    pub fn forget(&mut self) {
        (self.latest, self.restarts, self.is_foreseen) = (None, 0, false);
    }

    /// What turns the puzzle into the equivalent that is being searched, if one is.
    #[inline]
    pub fn transform(&self) -> Option<Transform> {
        (self.restarts > 0).then(|| Transform::seeded(0, 0, 0, self.restarts))
    }

    /// `guesses` are all that the search has made.
    #[cold]
    pub fn advise(
        &mut self,
        board: &Board,
        place: usize,
        guesses: u64,
        may_restart: bool,
    ) -> Advice {
        let (spent, allowance) = match self.restarts {
            0 => (guesses, FIRST_RESTART),
            // Allowances grow without bound, so some try is sure to finish.
            _ => (guesses - self.restarted_at, ALLOWANCE + self.restarted_at / 16),
        };
        if self.is_foreseen && self.restarts == MOST_RESTARTS_OF_MARKS {
            return Advice::GoOn;
        }
        if may_restart && spent >= allowance {
            (self.latest, self.restarts, self.restarted_at) = (None, self.restarts + 1, guesses);
            return Advice::Restart;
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
