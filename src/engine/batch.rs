//! What every engine is given, and what it gives back.

use crate::grid::Grid;

/// How far to search each puzzle.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// Stop at this many solutions: one or more.
    pub limit: u64,
    /// Whether [`Finding::solution`] is wanted.
    pub keep_solution: bool,
}

impl Goal {
    /// Find a solution, and with `unique` look for a second.
    pub fn solve(unique: bool) -> Self {
        Self { limit: 1 + u64::from(unique), keep_solution: true }
    }

    /// Count solutions.
    pub fn count(limit: u64) -> Self {
        Self { limit, keep_solution: false }
    }
}

/// What a search learnt of one puzzle.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// At most the goal's limit.
    pub solutions: u64,
    /// With a limit of 1 or 2, the same on every CPU back end and in any batch.
    pub guesses: u64,
    /// Means nothing unless `solutions` is 1.
    pub solution: Grid,
}

impl Finding {
    /// Room for a finding.
    pub const NOTHING: Self = Self { solutions: 0, guesses: 0, solution: Grid::EMPTY };

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.solutions, self.guesses) = (0, 0);
    }
}

/// The watcher ended a search before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Hears, every millisecond or so and at the end, how many more solutions were found.
pub type Watch<'a> = &'a mut dyn FnMut(u64) -> Result<(), Stopped>;

/// Puzzles to search, and a finding for each.
pub struct Batch<'a> {
    pub puzzles: &'a [Grid],
    pub goal: Goal,
    pub findings: &'a mut [Finding],
    pub watch: Watch<'a>,
    /// Sweeps made by the lane search, over all lanes in use.
    pub sweeps: u64,
}

impl<'a> Batch<'a> {
    pub fn new(
        puzzles: &'a [Grid],
        goal: Goal,
        findings: &'a mut [Finding],
        watch: Watch<'a>,
    ) -> Self {
        assert_eq!(puzzles.len(), findings.len());
        Self { puzzles, goal, findings, watch, sweeps: 0 }
    }
}
