//! Lists of grids that have no bound, made a little at a time.

mod last_clue;
mod lister;
mod neighbors;
mod solutions;
#[cfg(test)]
mod tests;

pub use lister::{Lister, Next};
pub use neighbors::Neighbors;
pub use solutions::Solutions;
