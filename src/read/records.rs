//! What reading a stretch of an input gives.

use std::ops::Range;

use super::fault::Fault;
use super::grid_value::GridValue;
use crate::puzzle::{Candidates, Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The next of the batch's puzzles, and where it starts if it is written as 81 cells in a row.
    Puzzle {
        field: Option<u32>,
    },
    Invalid(Fault),
    Header {
        repeat: bool,
    },
}

/// Offsets and lines count from the start of the text that was read, and from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    start: u32,
    end: u32,
    pub line: u32,
    pub content: Content,
}

impl Record {
    #[inline]
    pub fn new(span: Range<usize>, line: u32, content: Content) -> Self {
        Self { start: span.start as u32, end: span.end as u32, line, content }
    }

    /// With its last line end.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether it gets an answer.
    pub fn is_data(&self) -> bool {
        !matches!(self.content, Content::Header { .. })
    }
}

/// Why a reader went no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It has passed the end of the records: an `end` line, or the close of an array.
    End,
    /// What comes next is damaged or past a limit, and no record after it can be trusted.
    Refusal(&'static str),
    /// The end of the chunk was guessed wrongly, so the text from here on must be cut again.
    Miscut,
}

/// A batch of records. Their puzzles lie apart from them, so that an engine can take them as they are.
#[derive(Debug, Default)]
pub struct Records {
    pub records: Vec<Record>,
    pub puzzles: Vec<Grid>,
    /// The index of each puzzle that is pencil marks, in order. `puzzles` has its lone candidates.
    pub marks: Vec<(usize, Candidates)>,
    /// The first record that holds an unsolved grid besides its puzzle.
    pub crowded: Option<Record>,
    /// The bytes and the lines that were read.
    pub used: usize,
    pub lines: u32,
    pub stop: Option<Stop>,
    /// The start of the first record that more text could have lengthened.
    pub unsettled: Option<usize>,
}

impl Records {
    pub fn clear(&mut self) {
        self.records.clear();
        self.puzzles.clear();
        self.marks.clear();
        (self.crowded, self.stop, self.unsettled) = (None, None, None);
        (self.used, self.lines) = (0, 0);
    }

    #[inline]
    pub fn push(&mut self, span: Range<usize>, line: u32, content: Content) {
        self.records.push(Record::new(span, line, content));
    }

    /// Adds the record at `span`, whose fault counts from its own start.
    #[inline]
    pub fn push_value(
        &mut self,
        span: Range<usize>,
        line: u32,
        value: Result<GridValue, Fault>,
        field: Option<usize>,
    ) {
        let content = match value {
            Err(fault) => Content::Invalid(fault.after(span.start)),
            Ok(GridValue::Givens(grid)) => {
                self.puzzles.push(grid);
                Content::Puzzle { field: field.map(|field| (span.start + field) as u32) }
            }
            Ok(GridValue::Marks(marks)) => {
                self.marks.push((self.puzzles.len(), *marks));
                self.puzzles.push(marks.givens());
                Content::Puzzle { field: None }
            }
        };
        self.push(span, line, content);
    }

    /// Notes that the last record holds several unsolved grids, if `is_so`.
    pub fn note_crowding(&mut self, is_so: impl FnOnce() -> bool) {
        if self.crowded.is_none() && is_so() {
            self.crowded = self.records.last().copied();
        }
    }

    pub fn marks_of(&self, puzzle: usize) -> Option<&Candidates> {
        let found = self.marks.binary_search_by_key(&puzzle, |&(index, _)| index).ok()?;
        Some(&self.marks[found].1)
    }

    /// Each record, with the index of its puzzle if it has one.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&Record, Option<usize>)> {
        let mut puzzles = 0..;
        self.records.iter().map(move |record| match record.content {
            Content::Puzzle { .. } => (record, puzzles.next()),
            Content::Invalid(_) | Content::Header { .. } => (record, None),
        })
    }

    /// Makes invalid each puzzle in which `fault`, given its record and its index, finds one.
    pub fn reject(&mut self, mut fault: impl FnMut(&Record, usize) -> Option<Fault>) {
        let (mut kept, mut marks) = (0, std::mem::take(&mut self.marks).into_iter().peekable());
        let puzzles =
            self.records.iter_mut().filter(|it| matches!(it.content, Content::Puzzle { .. }));
        for (index, record) in puzzles.enumerate() {
            let marks = marks.next_if(|&(marked, _)| marked == index);
            if let Some(fault) = fault(record, index) {
                record.content = Content::Invalid(fault);
                continue;
            }
            self.marks.extend(marks.map(|(_, marks)| (kept, marks)));
            self.puzzles[kept] = self.puzzles[index];
            kept += 1;
        }
        self.puzzles.truncate(kept);
    }
}
