//! How many answers of each kind a job gave.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Stored in resume journals under these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub puzzles: u64,
    pub unsolvable: u64,
    /// Those of the unsolvable whose givens clash.
    pub clashing: u64,
    pub multiple: u64,
    pub invalid: u64,
    /// Answers that `verify` rejected.
    pub wrong: u64,
    pub guesses: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.puzzles += other.puzzles;
        self.unsolvable += other.unsolvable;
        self.clashing += other.clashing;
        self.multiple += other.multiple;
        self.invalid += other.invalid;
        self.wrong += other.wrong;
        self.guesses += other.guesses;
    }
}

/// What a finished [`Job`](crate::Job) met. That of a resumed job covers its earlier runs too.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub(crate) tally: Tally,
    /// The puzzles that earlier runs answered.
    pub(crate) resumed: u64,
}

impl Summary {
    /// All records, the invalid ones included.
    pub fn puzzles(&self) -> u64 {
        self.tally.puzzles
    }

    /// Puzzles with no solution.
    pub fn unsolvable(&self) -> u64 {
        self.tally.unsolvable
    }

    /// Puzzles found to have several solutions. [`Job::solve`](crate::Job::solve) does not look.
    pub fn multiple(&self) -> u64 {
        self.tally.multiple
    }

    /// Records that are not puzzles.
    pub fn invalid(&self) -> u64 {
        self.tally.invalid
    }
}
