//! Passes over grids that are laid out like one that was read, without reading them.

use crate::puzzle::CELLS;
use crate::read::grid_value::RowStyle;

/// Grids to a comparison. Sixteen of any length are whole vectors.
const GRIDS: usize = 16;
/// The most bytes of a grid and the lines before it that are worth comparing.
const LONGEST: usize = 1024;

/// The text of some grids, with holes for their cells.
pub struct Stencil {
    text: Vec<u8>,
    is_hole: Vec<bool>,
}

impl Stencil {
    /// `grid` runs from the end of one grid to the end of the next, which is whole.
    pub fn of(grid: &[u8], style: RowStyle) -> Option<Self> {
        let mut is_hole = (grid.len() <= LONGEST).then(|| vec![false; grid.len()])?;
        let cells = style.spans(grid).filter(|span| span.len() == 1 && is_cell(grid[span.start]));
        (cells.map(|span| is_hole[span.start] = true).count() == CELLS)
            .then(|| Self { text: grid.repeat(GRIDS), is_hole: is_hole.repeat(GRIDS) })
    }

    /// How much of the start of `text` is such grids.
    pub fn fitting(&self, text: &[u8]) -> usize {
        let fits = |grids: &&[u8]| {
            let bytes = grids.iter().zip(&self.text).zip(&self.is_hole);
            // With no branch, this is vectorised.
            bytes.fold(true, |all, ((byte, own), hole)| {
                all & ((byte == own) | hole & is_cell(*byte))
            })
        };
        text.chunks_exact(self.text.len()).take_while(fits).count() * self.text.len()
    }
}

pub fn is_cell(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == b'.')
}
