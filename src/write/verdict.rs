//! Whether one answer is right.

use std::fmt;

use crate::puzzle::Mistake;
use crate::read::Cause;

/// Whether an answer solves its puzzle. It prints as `ok`, or as `wrong: ` and the first rule broken.
///
/// ```
/// use ninefold::{Grid, ParallelSolver};
///
/// let solver = ParallelSolver::new(1)?;
/// let verdict = solver.verify([(Grid::EMPTY, Grid::EMPTY)]).next().unwrap()?;
/// assert_eq!((verdict.is_right(), &*verdict.to_string()), (false, "wrong: r1c1 is blank"));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict(Result<Result<(), Mistake>, Cause>);

impl Verdict {
    /// The outer error is of an answer that could not be read.
    pub(crate) fn new(checked: Result<Result<(), Mistake>, Cause>) -> Self {
        Self(checked)
    }

    /// Whether it keeps the rules and the givens. Any solution does.
    pub fn is_right(&self) -> bool {
        matches!(self.0, Ok(Ok(())))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Ok(Ok(())) => f.write_str("ok"),
            Ok(Err(mistake)) => write!(f, "wrong: {mistake}"),
            Err(cause) => write!(f, "wrong: {cause}"),
        }
    }
}
