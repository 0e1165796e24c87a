//! A batch of records, with all that is known of where it comes from.

use std::sync::Arc;

use super::answers::AnswerGrid;
use super::layout::{Layout, Outline};
use super::records::{Record, Records};

/// One of a job's inputs, as its workers know it.
pub struct Origin {
    pub name: String,
    /// Among the job's inputs, from 0.
    pub number: usize,
    pub is_last: bool,
    pub layout: Arc<dyn Layout>,
}

pub struct Batch<'a> {
    pub origin: &'a Origin,
    /// The text that `records` were read from.
    pub text: &'a [u8],
    /// The lines of the input before it. Known only to jobs that need line numbers.
    pub lines_before: u64,
    pub records: &'a mut Records,
    /// A grid for each record but the headers, if the job has a second input to pair with them.
    pub paired: Option<&'a [AnswerGrid<'a>]>,
}

impl<'a> Batch<'a> {
    pub fn outline(&self) -> &'a Outline {
        self.origin.layout.outline()
    }

    pub fn bytes_of(&self, record: &Record) -> &'a [u8] {
        &self.text[record.span()]
    }

    /// Counted from 0.
    pub fn line_of(&self, record: &Record) -> u64 {
        self.lines_before + u64::from(record.line)
    }
}
