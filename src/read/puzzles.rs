//! Reads an input's puzzles one by one on the calling thread, for those who need no workers.

use std::fmt;
use std::ops::Range;

use super::bytes::Input;
use super::columns::{Column, Wanted};
use super::grids::{GridReader, Grids};
use super::records::Records;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::puzzle::Grid;

const CHUNK_BYTES: usize = 1 << 16;

/// The puzzles of an input, one by one, from anything that a [`Job`](crate::Job) reads.
///
/// A record that is no puzzle gives [`Error::Invalid`], and reading goes on. Any other error is the last
/// item.
///
/// ```
/// use ninefold::{Error, Input, Puzzles};
///
/// let text = format!("id,puzzle\n1,{}\n2,oops\n", ".".repeat(81));
/// let read: Vec<_> = Puzzles::new(Input::reader("list", std::io::Cursor::new(text))).collect();
/// assert!(matches!(read[..], [Ok(_), Err(Error::Invalid(_))]));
/// ```
#[must_use = "nothing is read until it is iterated"]
pub struct Puzzles {
    unopened: Option<Input>,
    reader: Option<GridReader>,
    /// The latest chunk, the records that are left of it, and the lines before it.
    latest: Grids,
    left: Range<usize>,
    lines_before: u64,
    batch: Records,
    wanted: Wanted,
    cancel: Cancel,
}

impl Puzzles {
    /// Opens `input` at the first call of `next`. A file is read, and never mapped.
    pub fn new(input: Input) -> Self {
        Self {
            unopened: Some(input),
            reader: None,
            latest: Grids::default(),
            left: 0..0,
            lines_before: 0,
            batch: Records::default(),
            wanted: Wanted::default(),
            cancel: Cancel::new(),
        }
    }

    /// Which field holds the puzzle, where the header or the first puzzle should not decide.
    pub fn column(mut self, column: Column) -> Self {
        self.wanted.main = Some(column);
        self
    }

    /// Ends with [`Error::Cancelled`] when `cancel` is raised, even while it waits for input.
    pub fn cancel_on(mut self, cancel: &Cancel) -> Self {
        self.cancel = cancel.clone();
        self
    }

    fn read(&mut self) -> Result<Option<Result<Grid, Error>>, Error> {
        let idle = &mut || self.cancel.check();
        if let Some(input) = self.unopened.take() {
            self.reader = Some(GridReader::open(input.inspect()?, &self.wanted, false, idle)?);
        }
        let Some(reader) = &mut self.reader else { return Ok(None) };
        loop {
            if let Some(record) = self.left.next() {
                return Ok(Some(self.latest.grids.get(record).copied().map_err(|cause| {
                    let line = self.lines_before + u64::from(self.latest.first_lines[record]);
                    let place = reader.outline().place(&reader.input.name, line, None);
                    Error::Invalid(format!("{place}: invalid: {cause}"))
                })));
            }
            let Some(chunk) = reader.next_chunk(CHUNK_BYTES, idle)? else { return Ok(None) };
            let chunk = chunk.read(&mut self.batch, std::mem::take(&mut self.latest));
            self.lines_before = reader.lines;
            reader.pass(&chunk);
            (self.left, self.latest) = (0..chunk.grids.count(), chunk);
        }
    }
}

impl Iterator for Puzzles {
    type Item = Result<Grid, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().unwrap_or_else(|error| {
            self.reader = None;
            Some(Err(error))
        })
    }
}

impl fmt::Debug for Puzzles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzles").finish_non_exhaustive()
    }
}
