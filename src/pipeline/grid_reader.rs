//! Reads an input's grids one by one on the calling thread, for those who need no pipeline.

use std::collections::VecDeque;

use super::input::{Input, Inspected};
use super::source::{Idle, Source};
use super::work::long_line;
use crate::format::{Cause, Column, Content, Layout, Reader, Records, Role, Stop};
use crate::{Error, Grid};

/// A record's grid, or why it has none.
pub type Attempt = Result<Grid, Cause>;

pub fn add_to_checksum(attempt: &Attempt, checksum: &mut crc32fast::Hasher) {
    match attempt {
        Ok(grid) => checksum.update(&grid.0),
        Err(_) => checksum.update(b"?"),
    }
}

pub struct GridReader {
    source: Source,
    pub layout: Layout,
    ready: VecDeque<Attempt>,
    batch: Records,
    lines: u64,
    stop: Option<Stop>,
}

impl GridReader {
    pub fn open(
        input: &mut Inspected,
        role: Role,
        column: Option<&Column>,
        mmap: bool,
        idle: Idle<'_>,
    ) -> Result<Self, Error> {
        let mut source = input.open(mmap)?;
        let layout = source.layout(role, [column, None], idle)?;
        Ok(Self {
            source,
            layout,
            ready: VecDeque::new(),
            batch: Records::default(),
            lines: 0,
            stop: None,
        })
    }

    pub fn next(&mut self, idle: Idle<'_>) -> Result<Option<Attempt>, Error> {
        while self.ready.is_empty() && self.stop.is_none() && !self.source.is_used_up() {
            let offset = self.source.offset;
            self.source.release(offset);
            match self.source.next_chunk(&self.layout, 1 << 16) {
                Some(text) => self.read(&text, offset),
                None => self.source.wait(idle)?,
            }
        }
        match self.ready.pop_front() {
            None if self.stop == Some(Stop::LongLine) => {
                Err(long_line(&self.source.name, self.lines + 1))
            }
            attempt => Ok(attempt),
        }
    }

    fn read(&mut self, text: &[u8], offset: u64) {
        let mut reader = Reader::new(&self.layout, text, offset);
        reader.read(usize::MAX, &mut self.batch);
        let mut grids = self.batch.puzzles.iter().copied();
        self.ready.extend(self.batch.records.iter().filter_map(|record| match record.content {
            Content::Puzzle { .. } => grids.next().map(Ok),
            Content::Invalid(fault) => Some(Err(fault.cause)),
            Content::Header { .. } => None,
        }));
        self.lines += u64::from(reader.lines);
        self.stop = reader.stop;
    }
}

/// The first `most` records of `input`.
pub fn read_puzzles(
    input: Input,
    column: Option<&Column>,
    most: usize,
) -> Result<Vec<Attempt>, Error> {
    let idle = &mut || Ok(());
    let mut reader = GridReader::open(&mut input.inspect()?, Role::Puzzles, column, true, idle)?;
    std::iter::from_fn(|| reader.next(idle).transpose()).take(most).collect()
}
