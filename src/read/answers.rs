//! The grids that some records give as their answers.

use fearless_simd::{Level, dispatch};

use super::fault::Cause;
use super::grid_value::convert;
use super::layout::Layout;
use super::records::{Content, Record, Records};
use crate::puzzle::{CELLS, Grid};

/// A record's grid, or why it has none.
pub type AnswerGrid<'a> = Result<&'a Grid, Cause>;

/// An [`AnswerGrid`] for each record. The grids lie apart, so that they can stay where they were read.
#[derive(Default)]
pub struct AnswerGrids {
    grids: Vec<Grid>,
    entries: Vec<Result<usize, Cause>>,
}

impl AnswerGrids {
    /// Trades its grids for the puzzles of `batch`, whose headers are left out.
    pub fn take_puzzles(&mut self, batch: &mut Records) {
        self.entries.clear();
        for (record, puzzle) in batch.iter().filter(|(record, _)| record.is_data()) {
            self.entries.push(match (record.content, puzzle) {
                (Content::Invalid(fault), _) => Err(fault.cause),
                (_, Some(index)) if batch.marks_of(index).is_none() => Ok(index),
                _ => Err(Cause::PencilMarks),
            });
        }
        std::mem::swap(&mut self.grids, &mut batch.puzzles);
    }

    /// What [`Layout::grid`] gives for each of `records`, which were read from `text`.
    pub fn in_column<'a>(
        layout: &dyn Layout,
        text: &[u8],
        records: impl Iterator<Item = &'a Record>,
        column: usize,
        is_prose: bool,
    ) -> Self {
        let most = records.size_hint().1.unwrap_or(0);
        let (mut grids, mut entries) = (Vec::with_capacity(most), Vec::with_capacity(most));
        dispatch!(Level::new(), simd => for record in records {
            let beside = match record.content {
                Content::Puzzle { field: Some(at) } => {
                    layout.cells_beside(&text[at as usize + CELLS..record.span().end], column)
                }
                _ => None,
            };
            let index = grids.len();
            grids.push(Grid::EMPTY);
            let read = match beside {
                Some(cells) if convert(simd, cells, &mut grids[index]) => Ok(()),
                _ => layout.grid(&text[record.span()], column, is_prose).map(|it| grids[index] = it),
            };
            entries.push(read.map(|()| index).map_err(|fault| fault.cause));
        });
        Self { grids, entries }
    }

    /// How many records there are, with a grid or without.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, record: usize) -> AnswerGrid<'_> {
        self.entries[record].map(|index| &self.grids[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = AnswerGrid<'_>> {
        (0..self.count()).map(|record| self.get(record))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.grids[..]) + size_of_val(&self.entries[..])
    }
}
