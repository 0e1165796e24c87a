//! A second input, whose records are read in step with the puzzles.

use std::ops::Deref;
use std::sync::Arc;

use crc32fast::Hasher;

use crate::error::{Error, printable};
use crate::read::{AnswerGrid, Idle, Inspected, Outline, RecordReader, Wanted};

pub struct Paired {
    reader: RecordReader,
    counts_empty_lines: bool,
    taken: u64,
}

/// The grids that go with a piece's records.
#[derive(Clone)]
pub struct PairedGrids {
    grids: Arc<Vec<AnswerGrid>>,
    first: usize,
}

impl PairedGrids {
    pub fn after(&self, used: usize) -> Self {
        Self { grids: self.grids.clone(), first: self.first + used }
    }
}

impl Deref for PairedGrids {
    type Target = [AnswerGrid];

    fn deref(&self) -> &[AnswerGrid] {
        &self.grids[self.first..]
    }
}

pub fn add_to_checksum(grid: &AnswerGrid, checksum: &mut Hasher) {
    checksum.update(grid.as_ref().map_or(b"?", |grid| &grid.0[..]));
}

impl Paired {
    pub fn open(
        input: Inspected,
        wanted: &Wanted,
        mmap: bool,
        idle: Idle<'_>,
    ) -> Result<Self, Error> {
        let reader = RecordReader::open(input, wanted, mmap, idle)?;
        Ok(Self { reader, counts_empty_lines: wanted.is_prose, taken: 0 })
    }

    pub fn name(&self) -> &str {
        &self.reader.input.name
    }

    pub fn outline(&self) -> &Outline {
        self.reader.outline()
    }

    fn next(&mut self, idle: Idle<'_>) -> Result<AnswerGrid, Error> {
        let Some((_, grid)) = self.reader.next(idle)? else {
            return Err(
                self.mismatch(&format!("fewer answers ({}) than there are puzzles", self.taken))
            );
        };
        self.taken += 1;
        Ok(grid)
    }

    /// It is an error if there are not so many.
    pub fn take(&mut self, count: usize, idle: Idle<'_>) -> Result<PairedGrids, Error> {
        let grids = (0..count).map(|_| self.next(idle)).collect::<Result<_, _>>()?;
        Ok(PairedGrids { grids: Arc::new(grids), first: 0 })
    }

    /// Reads past the grids that an earlier run used, and returns their checksum.
    pub fn skip(&mut self, count: u64, idle: Idle<'_>) -> Result<u32, Error> {
        let mut checksum = Hasher::new();
        (0..count)
            .try_for_each(|_| self.next(idle).map(|grid| add_to_checksum(&grid, &mut checksum)))?;
        Ok(checksum.finalize())
    }

    /// It is an error if any are left.
    pub fn finish(mut self, idle: Idle<'_>) -> Result<(), Error> {
        match self.reader.next(idle)? {
            None => Ok(()),
            Some(_) => {
                Err(self.mismatch(&format!("more answers than there are puzzles ({})", self.taken)))
            }
        }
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
