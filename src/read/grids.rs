//! Reads an input as nothing but a list of grids, a chunk at a time.

use std::sync::Arc;

use super::answers::AnswerGrids;
use super::bytes::{Idle, Inspected, Source, Spent, Text};
use super::columns::Wanted;
use super::holders::open;
use super::layout::{Holder, Layout, Outline};
use super::records::{Records, Stop};
use crate::error::Error;

/// It cuts chunks, which any thread may read. What they hold comes back to it in order.
pub struct GridReader {
    pub input: Inspected,
    source: Source,
    layout: Arc<dyn Layout>,
    is_prose: bool,
    /// Of the chunks that have come back.
    pub lines: u64,
    bytes: u64,
    stop: Option<Stop>,
}

pub struct Chunk {
    layout: Arc<dyn Layout>,
    is_prose: bool,
    pub text: Text,
    offset: u64,
}

/// What a chunk holds.
#[derive(Default)]
pub struct Grids {
    pub grids: AnswerGrids,
    /// The line of each in the chunk, from 0.
    pub first_lines: Vec<u32>,
    pub bytes: usize,
    lines: u32,
    stop: Option<Stop>,
}

impl Grids {
    /// Whether the chunks that were cut after this one are void.
    pub fn was_miscut(&self) -> bool {
        self.stop == Some(Stop::Miscut)
    }
}

impl GridReader {
    pub fn open(
        mut input: Inspected,
        wanted: &Wanted,
        mmap: bool,
        idle: Idle<'_>,
    ) -> Result<Self, Error> {
        let (source, layout) = open(&mut input, wanted, mmap, idle)?;
        let is_prose = wanted.is_prose && layout.outline().holder != Holder::Grids;
        Ok(Self { input, bytes: source.offset, source, layout, is_prose, lines: 0, stop: None })
    }

    pub fn outline(&self) -> &Outline {
        self.layout.outline()
    }

    /// Whether the records have ended, so that later chunks do not count.
    pub fn has_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// A chunk of about `wanted` bytes, if any record has arrived. Never waits.
    pub fn cut(&mut self, wanted: usize) -> Option<Chunk> {
        let offset = self.source.offset;
        let text = self.source.guess_chunk(&*self.layout, wanted)?;
        Some(Chunk { layout: self.layout.clone(), is_prose: self.is_prose, text, offset })
    }

    /// Waits for a chunk, once all before it have come back. `None` is a proper end of the input.
    pub fn next_chunk(&mut self, wanted: usize, idle: Idle<'_>) -> Result<Option<Chunk>, Error> {
        while !self.has_stopped() && !self.source.is_used_up() {
            idle()?;
            match self.cut(wanted) {
                None => self.source.wait(idle)?,
                chunk => return Ok(chunk),
            }
        }
        self.input.check_unchanged()?;
        self.outline().check_stop(self.stop, &self.input.name, self.lines).map(|()| None)
    }

    /// Goes past the earliest chunk that had not come back.
    pub fn pass(&mut self, chunk: &Grids) -> Option<Spent> {
        self.lines += u64::from(chunk.lines);
        self.bytes += chunk.bytes as u64;
        match chunk.stop {
            Some(Stop::Miscut) => self.source.rewind(self.bytes),
            stop => self.stop = stop,
        }
        self.source.spent(self.bytes)
    }
}

impl Chunk {
    /// `batch` is room to work in, and so is `spare`: fresh memory costs as much as reading does.
    pub fn read(self, batch: &mut Records, spare: Grids) -> Grids {
        let (column, Grids { mut grids, mut first_lines, .. }) =
            (self.layout.outline().choice.main, spare);
        self.text.read(&*self.layout, self.offset, usize::MAX, batch);
        let records = batch.records.iter().filter(|record| record.is_data());
        first_lines.clear();
        first_lines.extend(records.clone().map(|record| record.line));
        match self.is_prose {
            true => {
                grids = AnswerGrids::in_column(&*self.layout, &self.text, records, column, true)
            }
            false => grids.take_puzzles(batch),
        }
        Grids { grids, first_lines, bytes: batch.used, lines: batch.lines, stop: batch.stop }
    }
}
