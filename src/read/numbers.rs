//! The input of an operation that makes its own puzzles: records that have only their numbers.

use super::grid_value::Places;
use super::layout::{Holder, Layout, Outline};
use super::records::{Content, Records};
use super::value::Value;
use crate::puzzle::Grid;

/// Each byte is a record with an empty grid. So such an operation is paced and resumed like any other.
pub struct Numbers(Outline);

impl Numbers {
    pub fn new() -> Self {
        Self(Outline { record_bytes: 1, ..Outline::of(Holder::Numbers) })
    }

    /// Adds a record for each of `puzzles`.
    pub fn fill(batch: &mut Records, puzzles: impl IntoIterator<Item = Grid>) {
        batch.puzzles.extend(puzzles);
        (batch.used, batch.lines) = (batch.puzzles.len(), batch.puzzles.len() as u32);
        (0..batch.lines).for_each(|line| batch.push(0..0, line, Content::Puzzle { field: None }));
    }
}

impl Layout for Numbers {
    fn outline(&self) -> &Outline {
        &self.0
    }

    fn cut(&self, text: &[u8], _: u64, _: bool, wanted: usize) -> Option<usize> {
        Some(wanted.min(text.len())).filter(|&length| length > 0)
    }

    fn read(&self, text: &[u8], _: u64, most: usize, batch: &mut Records) {
        Self::fill(batch, std::iter::repeat_n(Grid::EMPTY, most.min(text.len())));
    }

    fn fields<'a>(&self, _: &'a [u8], _: &mut Vec<Value<'a>>) {}

    fn places(&self, _: &[u8], _: usize) -> Option<Places> {
        None
    }

    fn count_lines(&self, text: &[u8], _: u64) -> u64 {
        text.len() as u64
    }
}
