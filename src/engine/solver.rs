//! The library's solver for grids in memory.

use std::fmt;

use super::request::{Finding, Goal, Request, Sink, Starts};
use super::searcher::Searcher;
use super::{Backend, Engine};
use crate::error::Error;
use crate::puzzle::Grid;

/// Puzzles searched at a time: enough that the lanes seldom run dry.
const BLOCK: usize = 4096;

/// What solving a puzzle gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// A solution.
    Solved(Grid),
    /// There is no solution.
    Unsolvable,
    /// There are several. Only a search for a unique solution says so.
    Multiple,
}

impl Outcome {
    pub(crate) fn of(finding: &Finding) -> Self {
        match finding.solutions {
            0 => Self::Unsolvable,
            1 => Self::Solved(finding.solution),
            _ => Self::Multiple,
        }
    }

    /// The solution, if this is [`Solved`](Self::Solved).
    pub fn solution(self) -> Option<Grid> {
        match self {
            Self::Solved(solution) => Some(solution),
            Self::Unsolvable | Self::Multiple => None,
        }
    }
}

/// Solves grids on the calling thread. Make one and reuse it: it allocates only when it is made.
///
/// A batch keeps the vector lanes full, so a call for each puzzle takes several times as long.
///
/// ```
/// use ninefold::{Grid, Outcome, Solver};
///
/// let mut solver = Solver::new();
/// assert!(solver.solve(&Grid::EMPTY).is_some());
///
/// let clashing: Grid = format!("11{}", ".".repeat(79)).parse()?;
/// let mut outcomes = [Outcome::Unsolvable; 2];
/// solver.solve_unique_batch(&[Grid::EMPTY, clashing], &mut outcomes);
/// assert_eq!(outcomes, [Outcome::Multiple, Outcome::Unsolvable]);
/// # Ok::<(), ninefold::ParseGridError>(())
/// ```
pub struct Solver {
    searcher: Searcher,
    findings: Box<[Finding]>,
}

impl Solver {
    /// The `lanes` engine on the best back end that this CPU has.
    pub fn new() -> Self {
        Self::with(Engine::Lanes, Backend::Auto).expect("the portable back end runs anywhere")
    }

    /// Fails if `backend` is not one that this CPU has, or is named for an engine other than `lanes`.
    pub fn with(engine: Engine, backend: Backend) -> Result<Self, Error> {
        Ok(Self {
            searcher: Searcher::new(engine, backend)?,
            findings: vec![Finding::NOTHING; BLOCK].into(),
        })
    }

    /// A solution, if there is any.
    pub fn solve(&mut self, puzzle: &Grid) -> Option<Grid> {
        let mut outcome = [Outcome::Unsolvable];
        self.solve_batch(&[*puzzle], &mut outcome);
        outcome[0].solution()
    }

    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count(&mut self, puzzle: &Grid, limit: u64) -> u64 {
        let mut count = [0];
        self.count_batch(&[*puzzle], limit, &mut count);
        count[0]
    }

    /// Calls `found` with each solution of `puzzle`, once, up to `limit` of them.
    ///
    /// ```
    /// let mut solutions = std::collections::HashSet::new();
    /// let mut solver = ninefold::Solver::new();
    /// solver.for_each_solution(&ninefold::Grid::EMPTY, 5, |grid| _ = solutions.insert(*grid));
    /// assert_eq!(solutions.len(), 5);
    /// ```
    pub fn for_each_solution(&mut self, puzzle: &Grid, limit: u64, mut found: impl FnMut(&Grid)) {
        if limit > 0 {
            let (puzzles, watch) = (Starts::Givens(std::slice::from_ref(puzzle)), &mut |_| Ok(()));
            let request = Request::new(puzzles, Goal::count(limit), &mut self.findings[..1], watch);
            let found = &mut |_, solutions: &[Grid]| solutions.iter().for_each(&mut found);
            let request = &mut Request { sink: Some(Sink::new(found)), ..request };
            self.searcher.search(request).expect("this watcher stops nothing");
        }
    }

    /// Finds a solution of each puzzle. Panics if the slices differ in length.
    pub fn solve_batch(&mut self, puzzles: &[Grid], outcomes: &mut [Outcome]) {
        self.search(puzzles, Goal::solve(false), outcomes, Outcome::of);
    }

    /// Finds each puzzle's only solution. Panics if the slices differ in length.
    pub fn solve_unique_batch(&mut self, puzzles: &[Grid], outcomes: &mut [Outcome]) {
        self.search(puzzles, Goal::solve(true), outcomes, Outcome::of);
    }

    /// Counts each puzzle's solutions, up to `limit`. Panics if the slices differ in length.
    pub fn count_batch(&mut self, puzzles: &[Grid], limit: u64, counts: &mut [u64]) {
        self.search(puzzles, Goal::count(limit.max(1)), counts, |finding| {
            finding.solutions.min(limit)
        });
    }

    fn search<T>(
        &mut self,
        puzzles: &[Grid],
        goal: Goal,
        results: &mut [T],
        read: impl Fn(&Finding) -> T,
    ) {
        assert_eq!(puzzles.len(), results.len(), "there must be one result for each puzzle");
        for (puzzles, results) in puzzles.chunks(BLOCK).zip(results.chunks_mut(BLOCK)) {
            let findings = &mut self.findings[..puzzles.len()];
            let watch = &mut |_| Ok(());
            let request = Request::new(Starts::Givens(puzzles), goal, findings, watch);
            let finished = self.searcher.search(&mut Request { may_guess_ahead: true, ..request });
            finished.expect("this watcher stops nothing");
            results.iter_mut().zip(findings).for_each(|(result, finding)| *result = read(finding));
        }
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
