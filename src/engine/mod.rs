//! Three searches behind one batch interface, and the threads that run them.

mod backend;
mod batch;
mod big_count;
mod crew;
#[cfg_attr(not(feature = "cuda"), path = "cuda/absent.rs")]
mod cuda;
mod free_digits;
mod lanes;
mod scalar;
mod searcher;
mod searchers;
mod solver;
#[cfg(test)]
mod tests;

pub use backend::Backend;
pub use batch::{Finding, Goal};
pub use crew::{Crew, CrewOptions};
pub use free_digits::FreeDigits;
pub use searcher::Engine;
pub use solver::{Outcome, Solver};
