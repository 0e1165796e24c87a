//! The value of a field that is worked out from a puzzle.

use crate::puzzle::Grid;
use crate::read::Value;

/// One field of one puzzle, from [`ParallelSolver::fields`](crate::ParallelSolver::fields).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fact {
    /// The puzzle has no such value.
    None,
    /// A puzzle or a solution.
    Grid(Grid),
    /// A count or a depth.
    Integer(u64),
    /// A rating or a mean.
    Float(f64),
    /// The answer to a question.
    Boolean(bool),
    /// A status or a technique.
    Word(&'static str),
}

impl Fact {
    #[inline]
    pub(super) fn value(&self) -> Value<'_> {
        match self {
            Self::None => Value::Null,
            Self::Grid(grid) => Value::Grid(grid),
            Self::Integer(number) => Value::Integer((*number).into()),
            Self::Float(number) => Value::Float(*number),
            Self::Boolean(truth) => Value::Boolean(*truth),
            Self::Word(word) => Value::Word(word),
        }
    }
}
