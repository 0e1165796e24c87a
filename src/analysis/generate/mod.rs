//! New puzzles, each with exactly one solution.
//!
//! Puzzle number `n` depends only on the recipe and on `n`, so a seed gives the same puzzles however
//! the work is divided. Each is cut from its own random solution, and there are 6.7e21 of those.

mod climb;
mod level;
mod order;
mod recipe;
mod reduce;
mod solutions;
mod symmetry;
#[cfg(test)]
mod tests;

pub use level::Level;
pub use recipe::Recipe;
pub use symmetry::Symmetry;
