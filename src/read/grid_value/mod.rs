//! The one reader of a grid, whatever holds it: 81 cells, nine rows, a list, or 729 pencil marks.

mod cells;
mod look;
mod marks;
mod places;
mod prose;
mod rows;
mod separated;
#[cfg(test)]
mod tests;
mod tokens;
mod whole;

pub use cells::{
    cell, convert, count_cells, count_unsolved_grids, is_exponent, may_hide_a_puzzle, parse_cells,
};
pub use look::{Look, is_nearly_puzzle};
pub use marks::MARKS;
pub use places::Places;
pub use rows::{Assembled, Assembler, RowStyle, bare_grid};
pub use separated::spread_cells;
#[cfg(feature = "formats")]
pub use tokens::{NO_CELL, number_cell, token_cell};
pub use whole::{GridValue, ParseGridError, answer, read};
