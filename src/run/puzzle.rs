//! The forms in which a caller may give a puzzle.

use std::borrow::Borrow;

use crate::puzzle::{Candidates, Grid};
use crate::read::grid_value::GridValue;

/// A [`Grid`] or [`Candidates`], or a reference to one. No other type can be one.
///
/// ```
/// use ninefold::{Candidates, Grid, ParallelSolver, Puzzle};
///
/// fn is_unique(puzzle: impl Puzzle) -> Result<bool, ninefold::Error> {
///     Ok(ParallelSolver::new(1)?.count([puzzle], 2).next().unwrap()? == 1)
/// }
/// assert!(!is_unique(Grid::EMPTY)? && !is_unique(Candidates::of(&Grid::EMPTY))?);
/// # Ok::<(), ninefold::Error>(())
/// ```
pub trait Puzzle: Sealed {}

impl<T: Sealed> Puzzle for T {}

pub trait Sealed {
    fn value(&self) -> GridValue;
}

impl<T: Borrow<Grid>> Sealed for T {
    #[inline]
    fn value(&self) -> GridValue {
        GridValue::Givens(*self.borrow())
    }
}

impl Sealed for Candidates {
    fn value(&self) -> GridValue {
        GridValue::Marks(Box::new(*self))
    }
}

impl Sealed for &Candidates {
    fn value(&self) -> GridValue {
        Candidates::value(self)
    }
}
