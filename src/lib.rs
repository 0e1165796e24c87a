//! Solves Sudoku in bulk, with one puzzle in each lane of the CPU's vectors.
//!
//! - A [`Grid`] is a puzzle or a solution.
//! - A [`Solver`] solves and counts grids in memory, on the calling thread.
//! - A [`Job`] answers whole files on all cores, as the `ninefold` command does.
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
//! `default-features = false`. The feature `cuda` lets a [`Job`] use [`Backend::Cuda`].

// Some of the shared machinery serves only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod bench;
mod cancel;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
mod format;
mod generate;
mod grid;
mod pipeline;
mod random;
mod stash;
#[cfg(test)]
mod testing;
mod transform;
mod verify;

pub use cancel::Cancel;
pub use engine::{Backend, Engine, Outcome, Solver};
pub use error::Error;
pub use format::{Column, Format};
pub use grid::{Grid, ParseGridError};
pub use pipeline::{Input, Job, Kind, Notice, Progress, Shard, Summary};

/// For the Python package and the fuzzer in this repository. It may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::engine::{Crew, CrewOptions, Finding, Goal};
    pub use crate::format::check_reader;
    pub use crate::generate::{Level, Recipe, Symmetry};
    pub use crate::random::fresh_seed;
    pub use crate::transform::Transform;
    pub use crate::verify::verify;
}

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
