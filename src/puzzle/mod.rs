//! What a puzzle is: its cells, its rules, and the changes that leave it the same puzzle.

mod bits;
mod candidates;
mod geometry;
mod grid;
mod rules;
mod transform;

pub use bits::set_bits;
pub use candidates::{ANY_DIGIT, Candidates};
pub use geometry::{CELLS, CELLS_OF, UNITS_OF, are_peers};
pub use grid::Grid;
pub use rules::{Mistake, clash, verify, verify_marks};
pub use transform::Transform;
