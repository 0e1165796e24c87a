//! The steps that a person follows link by link: assume a mark true or false, and see what must follow.
//!
//! A *node* of a proof is a mark that is on (true) or off. A mark that is on turns off its rivals, and
//! the last mark left of a cell, or of a digit in a unit, turns on. Longer proofs are dearer.

mod bits;
pub mod dynamic;
pub mod forks;
mod links;
pub mod nested;
mod reach;
pub mod simple;
mod trail;
mod trials;

pub use links::{GROUPS, Links, Node};
pub use trials::Trials;
