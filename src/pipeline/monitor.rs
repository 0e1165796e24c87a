//! What a running job tells its caller, and hears from it.

use std::fmt;

use crate::{Cancel, Error};

/// How far a [`Job`](crate::Job) has got.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// Puzzles whose answers are written.
    pub puzzles: u64,
    /// The share of the input that they make up, from 0 to 1. `None` for a stream or an archive.
    pub fraction: Option<f64>,
    /// Solutions found so far, also by counts that are still running.
    pub solutions: u64,
}

/// Something that a user should hear of, though the job goes on: an invalid record, say. It prints as
/// one line, `file:line:column: cause`, with no control characters.
#[derive(Clone, Debug)]
pub struct Notice(pub(super) String);

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// How many invalid records get a notice each, and how many clashes.
pub const MOST_NOTICES: u64 = 10;

pub struct Monitor<'a> {
    pub cancel: Cancel,
    pub on_progress: Box<dyn FnMut(&Progress) + 'a>,
    pub on_notice: Box<dyn FnMut(&Notice) + 'a>,
    pub progress: Progress,
    /// The columns that `verify` has graded.
    pub graded: Vec<crate::Column>,
}

impl Monitor<'_> {
    pub fn new() -> Self {
        Self {
            cancel: Cancel::new(),
            on_progress: Box::new(|_| {}),
            on_notice: Box::new(|_| {}),
            progress: Progress::default(),
            graded: Vec::new(),
        }
    }

    /// Shows progress, and fails if the job is cancelled.
    pub fn tick(&mut self) -> Result<(), Error> {
        (self.on_progress)(&self.progress);
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn notify(&mut self, message: String) {
        (self.on_notice)(&Notice(message));
    }
}
