use crate::operation::Totals;

/// What a finished [`Job`](crate::Job) met. That of a resumed job covers its earlier runs too.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub(super) totals: Totals,
    pub(super) resumed: u64,
}

impl Summary {
    /// All records, the invalid ones included.
    pub fn puzzles(&self) -> u64 {
        self.totals.puzzles
    }

    /// Those that earlier runs answered.
    pub fn resumed(&self) -> u64 {
        self.resumed
    }

    /// Puzzles with no solution.
    pub fn unsolvable(&self) -> u64 {
        self.totals.unsolvable
    }

    /// Those of the unsolvable whose givens clash.
    pub fn clashing(&self) -> u64 {
        self.totals.clashing
    }

    /// Puzzles found to have several solutions. [`Job::solve`](crate::Job::solve) does not look.
    pub fn multiple(&self) -> u64 {
        self.totals.multiple
    }

    /// Puzzles whose [list of solutions](crate::Job::solutions) was cut at the limit.
    pub fn cut(&self) -> u64 {
        self.totals.cut
    }

    /// Records that are not puzzles.
    pub fn invalid(&self) -> u64 {
        self.totals.invalid
    }

    /// The guesses that the search made. They may change between releases, and in a count beyond 2,
    /// between runs.
    pub fn guesses(&self) -> u64 {
        self.totals.guesses
    }
}
