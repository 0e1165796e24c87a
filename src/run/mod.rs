//! Runs an operation on every core and in input order, over files or over grids in memory.
//!
//! ```text
//! source → chunks cut at record ends → rayon: read, operate, encode → channel → writer
//! ```
//!
//! The calling thread cuts the chunks (`feed`) and writes the results (`runner`). The pool does the rest
//! (`piece`). Nothing here but the constructors of `Job` and `ParallelSolver` names an operation.

mod answered;
mod bell;
mod collect;
mod feed;
mod gate;
mod in_memory;
mod job;
mod monitor;
mod numbering;
mod ordered;
mod outlet;
mod paired;
mod parallel_solver;
mod piece;
mod plan;
mod portions;
mod puzzle;
mod resume;
mod runner;
mod settings;
mod shard;
mod summary;
#[cfg(test)]
mod tests;
mod turn;
mod turnstile;
mod worker;
mod writer;

pub use job::Job;
pub use monitor::{Notice, Progress};
pub use parallel_solver::ParallelSolver;
pub use puzzle::Puzzle;
pub use shard::Shard;
pub use summary::Summary;
