//! Three searches behind one interface, and the threads that run them.

mod backend;
mod big_count;
#[cfg_attr(not(feature = "cuda"), path = "cuda/absent.rs")]
mod cuda;
mod free_digits;
mod lanes;
mod pool;
mod request;
mod scalar;
mod search;
mod searcher;
mod shared_searchers;
mod solver;
#[cfg(test)]
mod tests;
mod threads;

pub use backend::Backend;
pub use free_digits::FreeDigits;
pub use pool::{Pool, PoolOptions};
pub use request::{Finding, Goal, Sink};
pub use search::Search;
pub use searcher::Engine;
pub use solver::{Outcome, Solver};
