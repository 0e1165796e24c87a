//! Reads an input's records one by one on the calling thread, for those who need no workers.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::bytes::{Idle, Input, Inspected, Source};
use super::columns::{Column, Wanted};
use super::fault::Cause;
use super::framed::CUT_SHORT;
use super::holders::open;
use super::layout::{Holder, Layout, Outline};
use super::records::{Content, Records, Stop};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::puzzle::Grid;

/// A record's grid, or why it has none.
pub type AnswerGrid = Result<Grid, Cause>;

pub struct RecordReader {
    pub input: Inspected,
    source: Source,
    layout: Arc<dyn Layout>,
    is_prose: bool,
    /// With their lines.
    ready: VecDeque<(u64, AnswerGrid)>,
    batch: Records,
    lines: u64,
}

impl RecordReader {
    pub fn open(
        mut input: Inspected,
        wanted: &Wanted,
        mmap: bool,
        idle: Idle<'_>,
    ) -> Result<Self, Error> {
        let (source, layout) = open(&mut input, wanted, mmap, idle)?;
        let is_prose = wanted.is_prose && layout.outline().holder != Holder::Grids;
        let (ready, batch, lines) = Default::default();
        Ok(Self { input, source, layout, is_prose, ready, batch, lines })
    }

    pub fn outline(&self) -> &Outline {
        self.layout.outline()
    }

    /// The next record's line, counted from 0, and its grid.
    pub fn next(&mut self, idle: Idle<'_>) -> Result<Option<(u64, AnswerGrid)>, Error> {
        while self.ready.is_empty() && self.batch.stop.is_none() && !self.source.is_used_up() {
            idle()?;
            let offset = self.source.offset;
            self.source.release(offset);
            match self.source.next_chunk(&*self.layout, 1 << 16) {
                Some(text) => self.read(&text, offset),
                None => self.source.wait(idle)?,
            }
        }
        if self.ready.is_empty() {
            self.input.check_unchanged()?;
            self.outline().check_stop(self.batch.stop, &self.input.name, self.lines)?;
        }
        Ok(self.ready.pop_front())
    }

    fn read(&mut self, text: &[u8], offset: u64) {
        self.batch.clear();
        self.layout.read(text, offset, usize::MAX, &mut self.batch);
        let column = self.layout.outline().choice.main;
        for (record, puzzle) in self.batch.iter().filter(|(record, _)| record.is_data()) {
            let grid = match (record.content, puzzle) {
                _ if self.is_prose => self
                    .layout
                    .grid(&text[record.span()], column, true)
                    .map_err(|fault| fault.cause),
                (Content::Invalid(fault), _) => Err(fault.cause),
                (_, Some(index)) if self.batch.marks_of(index).is_none() => {
                    Ok(self.batch.puzzles[index])
                }
                _ => Err(Cause::PencilMarks),
            };
            self.ready.push_back((self.lines + u64::from(record.line), grid));
        }
        self.lines += u64::from(self.batch.lines);
    }
}

impl Outline {
    /// Fails unless `stop`, after so many `lines` of the input `name`, is a proper end.
    pub fn check_stop(&self, stop: Option<Stop>, name: &str, lines: u64) -> Result<(), Error> {
        let cause = match stop {
            Some(Stop::Refusal(cause)) => cause,
            None if self.holder.has_an_end() => CUT_SHORT,
            Some(Stop::End) | None => return Ok(()),
        };
        Err(Error::Input(format!("{}: {cause}", self.place(name, lines, None))))
    }
}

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
    reader: Option<RecordReader>,
    wanted: Wanted,
    cancel: Cancel,
}

impl Puzzles {
    /// Opens `input` at the first call of `next`. A file is read, and never mapped.
    pub fn new(input: Input) -> Self {
        Self {
            unopened: Some(input),
            reader: None,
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
            self.reader = Some(RecordReader::open(input.inspect()?, &self.wanted, false, idle)?);
        }
        let Some(reader) = &mut self.reader else { return Ok(None) };
        Ok(reader.next(idle)?.map(|(line, grid)| {
            grid.map_err(|cause| {
                let place = reader.outline().place(&reader.input.name, line, None);
                Error::Invalid(format!("{place}: invalid: {cause}"))
            })
        }))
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
