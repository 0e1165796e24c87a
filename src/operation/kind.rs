use crate::engine::Finding;
use crate::names::names;

/// What a record turns out to be, for [`Job::filter`](crate::Job::filter).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A puzzle with exactly one solution.
    Unique,
    /// A puzzle with several.
    Multiple,
    /// A puzzle with none.
    Unsolvable,
    /// Not a puzzle.
    Invalid,
}

names!(Kind as "a kind" {
    Unique => "unique",
    Multiple => "multiple",
    Unsolvable => "unsolvable",
    Invalid => "invalid",
});

impl Kind {
    /// Of a puzzle that was searched to a limit of 2 or more.
    pub(crate) fn of(finding: &Finding) -> Self {
        match finding.solutions {
            0 => Self::Unsolvable,
            1 => Self::Unique,
            _ => Self::Multiple,
        }
    }
}
