//! What a running job tells its caller, and hears from it.

use std::fmt;

use super::resume::Mark;
use crate::cancel::Cancel;
use crate::engine::Pool;
use crate::error::Error;

/// How far a [`Job`](crate::Job) has got.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// Puzzles whose answers are written.
    pub puzzles: u64,
    /// The share of the input that they make up, from 0 to 1. `None` for text in a stream or an archive.
    pub fraction: Option<f64>,
    /// Solutions found so far, also by counts that are still running.
    pub solutions: u64,
    /// Drafts that this run has tried, if it generates puzzles to an order of clues or rating.
    pub tried: u64,
    /// Rows written, if the job lists solutions or neighbours.
    pub listed: u64,
}

/// Something that a user should hear of, though the job goes on: an invalid record, say. It prints as
/// one line, `file:line:column: cause`, with no control characters.
#[derive(Clone, Debug)]
pub struct Notice(String);

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Monitor<'a> {
    pub cancel: Cancel,
    pub on_progress: Box<dyn FnMut(&Progress) + 'a>,
    pub on_notice: Box<dyn FnMut(&Notice) + 'a>,
    pub progress: Progress,
    /// How many records there are, if the only input says so.
    pub total_rows: Option<u64>,
    /// Whether rows are the items of lists, and not puzzles.
    pub lists: bool,
}

impl Monitor<'_> {
    pub fn new() -> Self {
        Self {
            cancel: Cancel::new(),
            on_progress: Box::new(|_| {}),
            on_notice: Box::new(|_| {}),
            progress: Progress::default(),
            total_rows: None,
            lists: false,
        }
    }

    /// Works out the progress that `mark` stands for.
    pub fn measure(&mut self, mark: &Mark, total_bytes: Option<u64>, pool: &Pool) {
        let used = mark.finished.iter().map(|finished| finished.used).sum::<u64>() + mark.used;
        let by_rows = self.total_rows.map(|total| (mark.tally.totals.puzzles, total));
        let share = total_bytes.map(|total| (used, total)).or(by_rows);
        let listed = if self.lists { mark.rows } else { 0 };
        self.progress = Progress {
            puzzles: mark.tally.totals.puzzles.max(mark.rows - listed),
            listed,
            fraction: share.map(|(done, total)| done.min(total) as f64 / total.max(1) as f64),
            solutions: pool.solutions(),
            ..self.progress
        };
    }

    /// Shows progress, and fails if the job is cancelled.
    pub fn tick(&mut self) -> Result<(), Error> {
        (self.on_progress)(&self.progress);
        self.cancel.check()
    }

    pub fn notify(&mut self, message: String) {
        (self.on_notice)(&Notice(crate::error::printable(&message)));
    }
}
