//! Bytes to records. `docs/input.md` has the grammar.
//!
//! `bytes` fetches and unpacks an input. `holders` tells from its first bytes what holds its records,
//! and gives a [`Layout`], which cuts the bytes into chunks and reads each chunk's records. All holders
//! share one reader of a grid (`grid_value`) and one choice of columns (`columns`).

mod answers;
mod batch;
mod bytes;
#[cfg(any(test, feature = "internals"))]
mod check;
mod columns;
mod fault;
mod framed;
pub mod grid_value;
mod grids;
mod holders;
pub mod json;
mod layout;
mod lines;
mod numbers;
#[cfg(feature = "formats")]
pub mod numpy;
#[cfg(feature = "formats")]
pub mod parquet;
mod puzzles;
mod records;
mod survey;
#[cfg(all(test, feature = "formats"))]
mod tests;
mod text;
mod value;
#[cfg(feature = "formats")]
mod xml;

pub use answers::{AnswerGrid, AnswerGrids};
pub use batch::{Batch, Origin};
#[cfg(feature = "formats")]
pub use bytes::{Block, Spares};
pub use bytes::{
    Blocks, Idle, Input, Inspected, Plain, Source, TICK, Text, is_regular, is_windows_pipe,
};
#[cfg(any(test, feature = "internals"))]
pub use check::check_reader;
pub use columns::{Column, Role, Wanted};
pub use fault::{Cause, Fault};
pub use grids::{Chunk, GridReader, Grids};
pub use holders::open;
pub use layout::{Holder, Layout, Outline};
pub use lines::{count_lines, lines, split_line_end};
pub use numbers::Numbers;
pub use puzzles::Puzzles;
pub use records::{Content, Record, Records, Stop};
pub use value::{Type, Value};
