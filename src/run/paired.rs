//! A second input, which the workers read a little ahead, and which is dealt out in step with the puzzles.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crc32fast::Hasher;

use super::ordered::{Ordered, Product};
use super::worker::Stage;
use crate::engine::Pool;
use crate::error::{Error, printable};
use crate::read::{
    AnswerGrid, Chunk, GridReader, Grids, Idle, Inspected, Outline, Records, Wanted,
};
use crate::stash::Stash;

/// The grids in a chunk, about. A stream's blocks would have to be copied to make larger ones.
const CHUNK_GRIDS: usize = 4096;

pub struct Paired {
    reader: GridReader,
    ahead: Ordered<Grids>,
    batches: Arc<Stash<Records>>,
    /// The chunk that is being dealt out, and how much of it has been.
    latest: Arc<Grids>,
    dealt: usize,
    /// The chunks before it. Once no piece needs one, its memory is used again.
    earlier: VecDeque<Arc<Grids>>,
    counts_empty_lines: bool,
    taken: u64,
}

/// The grids that go with a batch's records, where they lie.
pub struct PairedGrids(Vec<(Arc<Grids>, Range<usize>)>);

impl PairedGrids {
    pub fn to_vec(&self) -> Vec<AnswerGrid<'_>> {
        let mut grids = Vec::with_capacity(self.0.iter().map(|(_, part)| part.len()).sum());
        for (chunk, part) in &self.0 {
            grids.extend(part.clone().map(|record| chunk.grids.get(record)));
        }
        grids
    }
}

impl Product for Grids {
    fn bytes(&self) -> usize {
        self.grids.bytes() + self.bytes
    }

    fn size(&self) -> Option<usize> {
        (self.grids.count() < 2 * CHUNK_GRIDS).then_some(self.bytes)
    }
}

pub fn add_to_checksum(grids: &[AnswerGrid<'_>], checksum: &mut Hasher) {
    grids.iter().for_each(|grid| checksum.update(grid.map_or(b"?", |grid| &grid.0[..])));
}

impl Paired {
    pub fn open(
        input: Inspected,
        wanted: &Wanted,
        mmap: bool,
        pool: Arc<Pool>,
        idle: Idle<'_>,
    ) -> Result<Self, Error> {
        let reader = GridReader::open(input, wanted, mmap, idle)?;
        let largest = CHUNK_GRIDS * reader.outline().record_bytes;
        let ahead = Ordered::new(pool, largest / 64, largest);
        let (batches, latest, dealt, earlier, taken) = Default::default();
        Ok(Self {
            reader,
            ahead,
            batches,
            latest,
            dealt,
            earlier,
            counts_empty_lines: wanted.is_prose,
            taken,
        })
    }

    pub fn name(&self) -> &str {
        &self.reader.input.name
    }

    pub fn outline(&self) -> &Outline {
        self.reader.outline()
    }

    /// It is an error if there are not so many.
    pub fn take(&mut self, mut count: usize, idle: Idle<'_>) -> Result<PairedGrids, Error> {
        let mut parts = Vec::new();
        while count > 0 {
            if !self.has_more(idle)? {
                let fewer = format!("fewer answers ({}) than there are puzzles", self.taken);
                return Err(self.mismatch(&fewer));
            }
            let part = self.dealt..self.latest.grids.count().min(self.dealt + count);
            (self.dealt, count) = (part.end, count - part.len());
            self.taken += part.len() as u64;
            parts.push((self.latest.clone(), part));
        }
        Ok(PairedGrids(parts))
    }

    /// Reads past the grids that an earlier run used, and returns their checksum.
    pub fn skip(&mut self, count: u64, idle: Idle<'_>) -> Result<u32, Error> {
        let mut checksum = Hasher::new();
        while self.taken < count {
            let grids = self.take((count - self.taken).min(CHUNK_GRIDS as u64) as usize, idle)?;
            add_to_checksum(&grids.to_vec(), &mut checksum);
        }
        Ok(checksum.finalize())
    }

    /// It is an error if any are left.
    pub fn finish(&mut self, idle: Idle<'_>) -> Result<(), Error> {
        match self.has_more(idle)? {
            true => {
                Err(self.mismatch(&format!("more answers than there are puzzles ({})", self.taken)))
            }
            false => Ok(()),
        }
    }

    /// Waits until the latest chunk has a grid to deal out, or the input has ended.
    fn has_more(&mut self, idle: Idle<'_>) -> Result<bool, Error> {
        while self.dealt == self.latest.grids.count() {
            if self.ahead.is_empty() || self.reader.has_stopped() {
                let Some(chunk) = self.reader.next_chunk(self.ahead.next_size(), idle)? else {
                    return Ok(false);
                };
                self.hand_out(chunk);
            }
            self.ahead.collect();
            while self.ahead.is_short()
                && let Some(chunk) = self.reader.cut(self.ahead.next_size())
            {
                self.hand_out(chunk);
            }
            if let Some(chunk) = self.ahead.pop() {
                self.earlier.push_back(std::mem::replace(&mut self.latest, Arc::new(chunk?)));
                self.dealt = 0;
                if let Some(pages) = self.reader.pass(&self.latest) {
                    self.ahead.discard(pages);
                }
                if self.latest.was_miscut() {
                    self.ahead.clear();
                }
            } else {
                idle()?;
                self.ahead.wait(None);
            }
        }
        Ok(true)
    }

    fn hand_out(&mut self, chunk: Chunk) {
        let (batches, ahead) = (self.batches.clone(), self.ahead.most_running());
        let unused = self.earlier.iter().position(|chunk| Arc::strong_count(chunk) == 1);
        let spare = unused.and_then(|index| Arc::into_inner(self.earlier.remove(index)?));
        self.ahead.spawn(move |_| {
            chunk.text.prepare_cut(ahead);
            let mut batch = batches.take().unwrap_or_default();
            let grids = chunk.read(&mut batch, spare.unwrap_or_default());
            batches.put(batch);
            Ok(Stage::Done(grids))
        });
    }

    fn mismatch(&self, what: &str) -> Error {
        let rule = match (self.outline().holder.has_lines(), self.counts_empty_lines) {
            (false, _) => "",
            (true, true) => "; an answer of several lines needs a quoted field or JSON",
            (true, false) => "; empty lines and comments do not count",
        };
        Error::Input(format!("{} has {what}{rule}", printable(self.name())))
    }
}
