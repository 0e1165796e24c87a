//! From inputs to answers, on every core and in input order.
//!
//! ```text
//! mapped file or stream → chunks cut at record ends → rayon: parse, search, print → channel → writer
//! ```
//!
//! The calling thread cuts the chunks (`feed`) and writes the results (`run`). The pool does the rest
//! (`work`).

mod answers;
mod feed;
mod generating;
mod grid_reader;
mod input;
mod job;
mod journal;
mod monitor;
mod ordered;
mod partial;
mod permissions;
mod printer;
mod replay;
mod run;
mod shard;
mod shuffle;
mod sink;
mod source;
mod stamp;
mod stream;
mod summary;
mod task;
#[cfg(test)]
mod tests;
mod work;

pub use grid_reader::read_puzzles;
pub use input::Input;
pub use job::Job;
pub use monitor::{Notice, Progress};
pub use partial::partial_file;
pub use shard::Shard;
pub use sink::Target;
pub use summary::Summary;
pub use task::{Kind, Task};
