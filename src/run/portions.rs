//! How many records go into a chunk, which the job's thread hands out, and into a batch, which a worker
//! answers at once.
//!
//! Each chunk costs the job's thread some microseconds, so chunks should be large. Batches should be small
//! enough to stay in the cache. Where it can, a worker therefore answers a chunk as several batches.
//! If its puzzles prove far slower than those that it was sized by, the worker shares out the rest.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::ordered::{PIECE_TIME, PIECES_PER_THREAD};
use crate::engine::Pool;
use crate::operation::{Stint, Totals};
use crate::puzzle::CELLS;

/// The most output that a batch should make, for each puzzle that the search likes to have at once.
const BYTES_PER_PUZZLE: usize = 410;

/// The puzzles in a batch that is looked up or paired in its turn. A larger one would leave the cache.
const STEPPED_PUZZLES: usize = 8192;

/// The most puzzles that wait at a gate in several batches. All of them are held in memory.
const GATED_PUZZLES: usize = 12_288;

/// The most text in a chunk of several batches. Its output may be as long, and several are under way.
const CHUNK_BYTES: usize = 2 << 20;

/// How many times [`PIECE_TIME`] a chunk may take, if it can be shared out. Slow puzzles need it to fill one.
const STRETCH: u32 = 8;

/// What a job allows a chunk to be.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Chunking {
    /// One batch, which waits its turn to be looked up among earlier ones.
    Stepped,
    /// Read whole before it [waits its turn](super::gate), so it has several batches only if they are small.
    Gated,
    /// Gated too, and dealt its grids of a second input at the gate.
    Paired,
    /// Several batches, whose outputs are joined.
    #[default]
    Joined,
    /// Joined too, but a batch may pause. It is then read again, and must come out the same.
    Pausing,
}

impl Chunking {
    fn is_gated(self) -> bool {
        matches!(self, Self::Gated | Self::Paired)
    }
}

/// What portions depend on, besides the pool.
#[derive(Default)]
pub struct Demands {
    pub chunking: Chunking,
    /// About the most that a row of output takes.
    pub row_bytes: usize,
    /// Whether rows are held back to be written, and so leave the cache anyway.
    pub holds_rows: bool,
    /// The most puzzles that the operation takes at once.
    pub most: Option<usize>,
    /// How long a worker keeps a chunk to itself, if not twice what the longest should take.
    pub patience: Option<Duration>,
}

/// What becomes of the records that are left of a chunk after a batch.
#[derive(Debug, PartialEq)]
pub enum Sequel {
    /// The same worker goes on with them.
    Joined,
    /// They are one new piece.
    HandedOn,
    /// They are new pieces of so many records each.
    Shared(usize),
}

pub struct Portions {
    chunking: Chunking,
    /// About the most records in each.
    batch: usize,
    chunk: usize,
    /// In a chunk of a stream or of a short file.
    small_chunk: usize,
    /// Whether batches are joined, and the latest needed next to no guesses.
    is_easy: AtomicBool,
    patience: Duration,
}

impl Portions {
    pub fn new(pool: &Pool, demands: Demands) -> Self {
        let Demands { chunking, row_bytes, holds_rows, most, patience } = demands;
        let fitting = BYTES_PER_PUZZLE * pool.batch_size().max(4096) / row_bytes;
        let has_step = matches!(chunking, Chunking::Stepped | Chunking::Paired);
        let liked = pool.batch_size().max(if has_step { STEPPED_PUZZLES } else { 0 });
        let full = fitting.clamp(1, liked);
        let batch = full.min(most.unwrap_or(full));
        let may_join = pool.is_quick_on_the_cpu()
            && match chunking {
                Chunking::Stepped => false,
                Chunking::Gated | Chunking::Paired => batch < full,
                Chunking::Joined | Chunking::Pausing => true,
            };
        // The output of a chunk should not leave the cache before it is written.
        let chunk = match row_bytes {
            _ if !may_join => batch,
            _ if chunking.is_gated() => fitting.min(GATED_PUZZLES),
            ..CELLS => 4 * full,
            _ if row_bytes <= CELLS + 1 || holds_rows => 2 * full,
            _ => full,
        };
        Self {
            chunking,
            batch,
            chunk,
            small_chunk: chunk.min(full).min(pool.batch_size()),
            is_easy: (chunking == Chunking::Joined).into(),
            patience: patience.unwrap_or(2 * STRETCH * PIECE_TIME),
        }
    }

    fn joins(&self) -> bool {
        self.chunk > self.batch
    }

    pub fn is_gated(&self) -> bool {
        self.chunking.is_gated()
    }

    /// The most that are read before a gate.
    pub fn batches_in_a_chunk(&self) -> usize {
        self.chunk.div_ceil(self.batch)
    }

    /// Whether a worker has kept a chunk to itself for too long.
    pub fn is_late(&self, time: Duration) -> bool {
        time > self.patience
    }

    /// The bytes of the largest chunk, for an input of which `available` are at hand.
    pub fn largest_chunk(&self, record_bytes: usize, available: usize, pool: &Pool) -> usize {
        let small = self.small_chunk * record_bytes;
        // A short run need not count the cores.
        if available <= small {
            return small;
        }
        let share = available / (PIECES_PER_THREAD * pool.threads());
        share.min(self.chunk * record_bytes).min(CHUNK_BYTES).max(small)
    }

    /// How many times [`PIECE_TIME`] a chunk may take.
    pub fn stretch(&self) -> u32 {
        if self.chunking != Chunking::Pausing && self.joins() { STRETCH } else { 1 }
    }

    /// The most records to read next, of about so many `left`. The last batch has room to spare, so that a
    /// chunk leaves no scrap. In the others, spare records would miss the search's crowds.
    pub fn next_batch(&self, left: usize) -> usize {
        if !self.joins() {
            return 2 + self.batch * 5 / 4;
        }
        let batch = if self.is_easy.load(Relaxed) { self.batch / 4 } else { self.batch };
        let roomy = 2 + batch + batch / 64;
        if left > roomy && self.chunking == Chunking::Joined { batch.max(1) } else { roomy }
    }

    /// Takes note of a batch. Guesses leave lanes idle at the end of one, which soon costs more than the
    /// cache saves.
    pub fn learn(&self, totals: &Totals) {
        if self.chunking == Chunking::Joined {
            self.is_easy.store(totals.guesses <= totals.puzzles / 8, Relaxed);
        }
    }

    /// For a piece that has answered so many `records` with so much `output` in `time`.
    pub fn sequel(&self, records: u64, output: usize, time: Duration) -> Sequel {
        // Records may be far shorter than the first ones were.
        let has_room = records < self.chunk as u64 * 5 / 4;
        let is_late = self.is_late(time);
        match self.chunking {
            _ if !self.joins() => Sequel::HandedOn,
            // The next batch may add a whole budget. And a share would have no place to pause to.
            Chunking::Pausing if output > Stint::BUDGET * 3 / 5 || is_late => Sequel::HandedOn,
            _ if is_late => {
                let paced = records as f64 * PIECE_TIME.div_duration_f64(time);
                Sequel::Shared((paced as usize).clamp(1, self.next_batch(0)))
            }
            _ if has_room => Sequel::Joined,
            _ => Sequel::HandedOn,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::pool;

    fn portions(chunking: Chunking, row_bytes: usize, most: Option<usize>) -> Portions {
        Portions::new(&pool(2), Demands { chunking, row_bytes, most, ..Demands::default() })
    }

    #[test]
    fn only_a_long_file_gets_chunks_of_several_batches() {
        let (portions, pool) = (portions(Chunking::Joined, 3, None), &pool(2));
        let records = |available: usize| portions.largest_chunk(82, available * 82, pool) / 82;
        assert_eq!([1000, 160_000, 10_000_000].map(records), [4096, 10_000, 16_384]);
        assert_eq!(portions.largest_chunk(300, usize::MAX, pool), CHUNK_BYTES);
    }

    #[test]
    fn batches_grow_when_puzzles_need_guesses() {
        let portions = portions(Chunking::Joined, 82, None);
        let after = |guesses| {
            portions.learn(&Totals { puzzles: 1000, guesses, ..Totals::default() });
            portions.next_batch(0) / 1024
        };
        assert_eq!([600, 20].map(after), [4, 1]);
    }

    #[test]
    fn only_a_chunks_last_batch_has_room_to_spare() {
        let (usual, tiny) = (portions(Chunking::Joined, 82, None), Some(3));
        assert_eq!([8192, 1043, 1042].map(|left| usual.next_batch(left)), [1024, 1024, 1042]);
        assert_eq!(portions(Chunking::Joined, 82, tiny).next_batch(100), 1);
    }

    #[test]
    fn the_slower_a_chunk_proves_the_finer_its_rest_is_shared() {
        let portions = portions(Chunking::Joined, 5, Some(64));
        let after = |milliseconds| portions.sequel(400, 2000, Duration::from_millis(milliseconds));
        let expected = [Sequel::Joined, Sequel::Shared(18), Sequel::Shared(10), Sequel::Shared(1)];
        assert_eq!([120, 140, 310, 60_000].map(after), expected);
    }

    #[test]
    fn batches_that_may_pause_keep_their_size_and_join_within_bounds() {
        let portions = portions(Chunking::Pausing, 82, None);
        let size = portions.next_batch(0);
        portions.learn(&Totals { puzzles: 1000, ..Totals::default() });
        assert_eq!(portions.next_batch(100_000), size);
        let after = |(output, time)| portions.sequel(400, output, Duration::from_millis(time));
        let expected = [Sequel::Joined, Sequel::HandedOn, Sequel::HandedOn];
        assert_eq!([(1000, 1), (Stint::BUDGET, 1), (1000, 500)].map(after), expected);
    }
}
