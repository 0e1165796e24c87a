//! Work on batches of puzzles that needs the search, and nothing of files.

mod generate;

pub use generate::{Level, Recipe, Symmetry};
