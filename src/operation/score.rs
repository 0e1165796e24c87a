use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// How many answers were right, and how many of the cells that they had to fill.
///
/// ```
/// use ninefold::{Grid, ParallelSolver, Solver};
///
/// let solution = Solver::new().solve(&Grid::EMPTY).unwrap();
/// let score = ParallelSolver::new(0)?.score([(Grid::EMPTY, solution), (Grid::EMPTY, Grid::EMPTY)])?;
/// assert_eq!((score.right, score.answers, score.right_blanks, score.blanks), (1, 2, 81, 162));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// Answers to puzzles that are not invalid.
    pub answers: u64,
    /// Those that solve their puzzles.
    pub right: u64,
    /// The blank cells of those puzzles.
    pub blanks: u64,
    /// Those in which the answer has the solution's digit.
    pub right_blanks: u64,
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.answers += other.answers;
        self.right += other.right;
        self.blanks += other.blanks;
        self.right_blanks += other.right_blanks;
    }
}
