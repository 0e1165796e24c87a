//! Which clues a puzzle can spare.
//!
//! A clue is needed exactly when the puzzle has a solution with another digit in its cell. That is one
//! small search, and `draft` settles about half of them without it.

mod draft;
mod rounds;
#[cfg(test)]
mod tests;

pub use draft::Draft;
pub use rounds::{are_minimal, trimmed};
