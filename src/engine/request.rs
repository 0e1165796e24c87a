//! What every engine is given, and what it gives back.

use crate::puzzle::{Candidates, Grid};

/// The puzzles of one request, in either form.
#[derive(Clone, Copy)]
pub enum Starts<'a> {
    Givens(&'a [Grid]),
    Marks(&'a [Candidates]),
}

impl Starts<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Givens(puzzles) => puzzles.len(),
            Self::Marks(puzzles) => puzzles.len(),
        }
    }

    pub fn candidates(self, index: usize) -> Candidates {
        match self {
            Self::Givens(puzzles) => Candidates::of(&puzzles[index]),
            Self::Marks(puzzles) => puzzles[index],
        }
    }
}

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

    /// Count solutions. With none to keep or list, the search is free to make other guesses.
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
    /// Means nothing unless `solutions` is 1, and there is no sink.
    pub solution: Grid,
}

impl Finding {
    /// Room for a finding.
    pub const NOTHING: Self = Self { solutions: 0, guesses: 0, solution: Grid::EMPTY };

    /// The solution, if just one was found.
    #[inline(always)]
    pub(crate) fn only_solution(&self) -> Option<&Grid> {
        (self.solutions == 1).then_some(&self.solution)
    }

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

/// Where solutions go, if all are wanted.
pub struct Sink<'a> {
    /// Is given each once, with its puzzle's index. One puzzle's come in the same order on every back end.
    pub solutions: &'a mut dyn FnMut(usize, &[Grid]),
    /// If wanted, a list for each puzzle, of what its search had left to do when it reached the limit:
    /// puzzles that have between them each other solution once.
    pub rests: Option<&'a mut [Vec<Candidates>]>,
}

impl<'a> Sink<'a> {
    pub fn new(solutions: &'a mut dyn FnMut(usize, &[Grid])) -> Self {
        Self { solutions, rests: None }
    }

    pub(super) fn reborrow(&mut self) -> Sink<'_> {
        Sink { solutions: self.solutions, rests: self.rests.as_deref_mut() }
    }
}

/// Puzzles to search, and a finding for each.
pub struct Request<'a> {
    pub puzzles: Starts<'a>,
    pub goal: Goal,
    pub sink: Option<Sink<'a>>,
    pub findings: &'a mut [Finding],
    pub watch: Watch<'a>,
    /// Whether a lone puzzle may be searched in several places at once. That changes only its guesses.
    pub may_guess_ahead: bool,
    /// Sweeps made by the lane search, over all lanes in use.
    pub sweeps: u64,
}

impl<'a> Request<'a> {
    /// Where to leave the rest of a puzzle's search, if that is wanted.
    pub fn rest_of(&mut self, puzzle: usize) -> Option<&mut Vec<Candidates>> {
        self.sink.as_mut()?.rests.as_mut().map(|rests| &mut rests[puzzle])
    }

    pub fn new(
        puzzles: Starts<'a>,
        goal: Goal,
        findings: &'a mut [Finding],
        watch: Watch<'a>,
    ) -> Self {
        assert_eq!(puzzles.len(), findings.len());
        Self { puzzles, goal, sink: None, findings, watch, may_guess_ahead: false, sweeps: 0 }
    }

    /// Its only puzzle, if idle lanes may guess ahead for that. Higher counts are shared out anyway.
    #[inline(always)]
    pub fn lone_puzzle(&self) -> Option<&'a Grid> {
        let Starts::Givens([puzzle]) = self.puzzles else { return None };
        (self.may_guess_ahead && self.goal.limit <= 2 && self.sink.is_none()).then_some(puzzle)
    }
}
