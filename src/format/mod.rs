//! Bytes to records and answers to bytes, with no input or output. `docs/input.md` has the grammar.

mod answer;
mod cells;
#[cfg(any(test, feature = "internals"))]
mod check;
mod cut;
mod diagnose;
mod fault;
mod fields;
mod grids;
mod header;
mod layout;
mod lines;
mod pretty;
mod reader;
mod sniff;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Format, Source, Style, write_solution_lines};
pub use cells::{parse_cells, separated_cells};
#[cfg(any(test, feature = "internals"))]
pub use check::check_reader;
pub use cut::cut;
pub use fault::{Cause, Fault};
pub use grids::grid_spans;
pub use layout::{Column, Layout, Role, Shape};
pub use lines::{count_lines, lines};
pub use reader::{Content, Reader, Record, Records, Stop};
pub use sniff::{HEAD, sniff};
