//! How hard a puzzle is for a person, on Sudoku Explainer's scale, and how deep trial and error must go.
//!
//! A solver takes the cheapest step that there is, again and again, and the rating is the dearest that
//! it took. `ladder` does that. The steps are `patterns`, and `chains` of reasoning.

mod chains;
mod depth;
mod ladder;
mod patterns;
mod scale;
mod steps;
#[cfg(test)]
mod tests;

pub use depth::{depth, falls_to_singles};
pub use ladder::rate;
pub use scale::{Difficulty, Rating};
