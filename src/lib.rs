//! Solves Sudoku in bulk, with one puzzle in each lane of the CPU's vectors.
//!
//! - A [`Grid`] is a puzzle or a solution, and [`Candidates`] are a puzzle given as pencil marks.
//! - A [`Solver`] solves and counts grids in memory, on the calling thread.
//! - A [`ParallelSolver`] does that and every other job on them, on all cores.
//! - A [`Job`] answers whole files on all cores, as the `ninefold` command does.
//! - [`Puzzles`] reads a file's puzzles one by one.
//!
//! ```
//! use ninefold::{Grid, Solver};
//!
//! // Arto Inkala's puzzle of 2012.
//! let puzzle: Grid =
//!     "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..".parse()?;
//! let mut solver = Solver::new();
//! assert!(solver.solve(&puzzle).unwrap().to_string().starts_with("812753649"));
//! assert_eq!(solver.count(&puzzle, 2), 1);
//! # Ok::<(), ninefold::ParseGridError>(())
//! ```
//!
//! The default feature `cli` brings in what only the command needs, so depend on the library with
//! `default-features = false`. The feature `formats` adds Parquet, NumPy, XML, zip, tar and bzip2, and
//! `cuda` adds [`Backend::Cuda`].
//!
//! Unoptimised, the search is hundreds of times slower. To make it fast in your debug builds too, put
//! these two lines in your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package.ninefold]
//! opt-level = 3
//! ```

// Each of these uses only those above it.
mod error;

mod cancel;
mod names;
mod prefetch;
mod random;
mod stash;

mod puzzle;

mod engine;

mod analysis;

mod read;

mod write;

mod operation;

mod run;

#[cfg(test)]
mod testing;

pub use analysis::{Difficulty, Level, Rating, Recipe, Symmetry};
pub use cancel::Cancel;
pub use engine::{Backend, Engine, Outcome, Solver};
pub use error::{Error, printable};
pub use operation::{Criteria, Description, Duplicates, Fields, Grading, Histogram, Kind, Score};
pub use puzzle::{Candidates, Grid};
pub use read::grid_value::ParseGridError;
pub use read::{Column, Input, Puzzles};
pub use run::{Job, Notice, ParallelSolver, Progress, Puzzle, Shard, Summary};
pub use write::{Fact, Format, Verdict};

/// For the benchmarks and the fuzzer in this repository. It may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::engine::{Finding, Goal, Pool, PoolOptions};
    pub use crate::puzzle::{Transform, verify};
    pub use crate::random::Random;
    pub use crate::read::check_reader;
    pub use crate::write::csv_field;
}

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
