//! How many records go into a chunk, which the job's thread hands out, and into a batch, which a worker
//! answers at once.
//!
//! Each chunk costs the job's thread some microseconds, so chunks should be large. Batches should be small
//! enough to stay in the cache. Where it can, a worker therefore answers a chunk as several batches.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::engine::Pool;
use crate::operation::Totals;
use crate::puzzle::CELLS;

/// The most output that a batch should make, for each puzzle that the search likes to have at once.
const BYTES_PER_PUZZLE: usize = 410;

/// The puzzles in a stepped chunk. All are read before any is answered, so a larger one would leave the cache.
const STEPPED_PUZZLES: usize = 8192;

/// Into how many chunks a file is cut at the least, for each thread, so that all finish together.
const CHUNKS_PER_THREAD: usize = 8;

/// What a job allows a chunk to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Chunking {
    OneBatch,
    /// One batch, which waits its turn to be paired with a second input or looked up among earlier ones.
    Stepped,
    /// Several batches, whose outputs are joined.
    Joined,
}

pub struct Portions {
    /// About the most records in each.
    batch: usize,
    chunk: usize,
    /// In a chunk of a stream or of a short file.
    small_chunk: usize,
    /// The share of `batch` that suits puzzles like the latest, if batches are joined.
    quarters: AtomicUsize,
}

impl Portions {
    /// For rows of about `row_bytes`, and an operation that takes at `most` so many puzzles at once.
    pub fn new(pool: &Pool, chunking: Chunking, row_bytes: usize, most: usize) -> Self {
        let fitting = BYTES_PER_PUZZLE * pool.batch_size().max(4096) / row_bytes;
        let liked =
            pool.batch_size().max(if chunking == Chunking::Stepped { STEPPED_PUZZLES } else { 0 });
        let batch = fitting.clamp(1, liked).min(most);
        // The output of a chunk should not leave the cache before it is written.
        let batches = match row_bytes {
            _ if chunking != Chunking::Joined || !pool.is_quick_on_the_cpu() => 1,
            ..CELLS => 4,
            _ if row_bytes <= CELLS + 1 => 2,
            _ => 1,
        };
        let small_chunk = batch.min(pool.batch_size());
        Self { batch, chunk: batches * batch, small_chunk, quarters: 1.into() }
    }

    pub fn joins(&self) -> bool {
        self.chunk > self.batch
    }

    /// The bytes of the largest chunk, for an input of which `available` are at hand.
    pub fn largest_chunk(&self, record_bytes: usize, available: usize, pool: &Pool) -> usize {
        let small = self.small_chunk * record_bytes;
        // A short run need not count the cores.
        if available <= small {
            return small;
        }
        (available / (CHUNKS_PER_THREAD * pool.threads())).clamp(small, self.chunk * record_bytes)
    }

    /// The most records to read next. It has room to spare, so that a chunk leaves no scrap of a batch.
    pub fn next_batch(&self) -> usize {
        if !self.joins() {
            return 2 + self.batch * 5 / 4;
        }
        let batch = self.batch * self.quarters.load(Relaxed) / 4;
        2 + batch + batch / 64
    }

    /// Takes note of a batch. Guesses leave lanes idle at the end of one, which soon costs more than the
    /// cache saves.
    pub fn learn(&self, totals: &Totals) {
        let quarters = match totals.guesses {
            guesses if guesses <= totals.puzzles / 8 => 1,
            guesses if guesses <= totals.puzzles * 5 => 2,
            _ => 4,
        };
        self.quarters.store(quarters, Relaxed);
    }

    /// Whether another batch may join so many `records`. They may be far shorter than the first ones were.
    pub fn has_room(&self, records: u64) -> bool {
        self.joins() && records < self.chunk as u64 * 5 / 4
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::pool;

    #[test]
    fn only_a_long_file_gets_chunks_of_several_batches() {
        let pool = &pool(2);
        let portions = Portions::new(pool, Chunking::Joined, 3, usize::MAX);
        let records = |available: usize| portions.largest_chunk(82, available * 82, pool) / 82;
        assert_eq!([1000, 160_000, 10_000_000].map(records), [4096, 10_000, 16_384]);
    }

    #[test]
    fn batches_grow_when_puzzles_need_guesses() {
        let portions = Portions::new(&pool(1), Chunking::Joined, 82, usize::MAX);
        let after = |guesses| {
            portions.learn(&Totals { puzzles: 1000, guesses, ..Totals::default() });
            portions.next_batch() / 1024
        };
        assert_eq!([40_000, 600, 20].map(after), [4, 2, 1]);
    }
}
