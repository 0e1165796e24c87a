//! Gathers packed rows into a row group, in the buffers that the workers made them in.

use bytes::Bytes;

use crate::prefetch::prefetch;
use crate::read::parquet::packed::split_sized;
use crate::read::{Block, Spares};
use crate::write::encoder::Extent;

/// A row group ends at either of these, so the bytes depend on the rows alone.
const GROUP_ROWS: u64 = 1 << 16;
const GROUP_BYTES: usize = 16 << 20;
const ROWS_AHEAD: usize = 32;

/// Keeps the rows of `buffer` until they are encoded. It may leave one of `spare` in its place.
pub fn keep(buffer: &mut Vec<u8>, spare: &Spares) -> Bytes {
    // A group of short runs would hold a large buffer for each.
    if buffer.len() <= buffer.capacity() / 2 {
        return Bytes::copy_from_slice(buffer);
    }
    let buffer = std::mem::replace(buffer, spare.take().unwrap_or_default());
    Bytes::from_owner(Block::lent(buffer, spare))
}

#[derive(Default)]
pub struct Gathered {
    /// Each has whole rows.
    pub runs: Vec<Bytes>,
    rows: u64,
    bytes: usize,
}

impl Gathered {
    pub fn is_full(&self) -> bool {
        self.rows == GROUP_ROWS || self.bytes >= GROUP_BYTES
    }

    /// Takes the `batch` that `rows` begin with, or as much as fills it. Both lose what it takes.
    pub fn fill_from(&mut self, rows: &mut Bytes, batch: &mut Extent) {
        let room = Extent { rows: GROUP_ROWS - self.rows, bytes: GROUP_BYTES - self.bytes };
        let is_all = batch.rows <= room.rows && batch.bytes <= room.bytes;
        let taken = if is_all { *batch } else { filling(room, rows) };
        self.runs.push(rows.split_to(taken.bytes));
        (self.rows, self.bytes) = (self.rows + taken.rows, self.bytes + taken.bytes);
        (batch.rows, batch.bytes) = (batch.rows - taken.rows, batch.bytes - taken.bytes);
    }
}

/// The fewest of `rows` that use up either kind of `room`.
fn filling(room: Extent, rows: &[u8]) -> Extent {
    let mut taken = Extent { rows: 0, bytes: 0 };
    while taken.rows < room.rows && taken.bytes < room.bytes {
        let (_, rest) = split_sized(&rows[taken.bytes..]).expect("they are more than fit");
        let length = rows.len() - rest.len() - taken.bytes;
        // The rows are in another core's cache, and most are as long as the last.
        prefetch(rest.as_ptr().wrapping_add(ROWS_AHEAD * length));
        taken = Extent { rows: taken.rows + 1, bytes: taken.bytes + length };
    }
    taken
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::parquet::packed::push_sized;

    /// The rows and bytes of each group, for `count` rows of `length` that come in batches of `batch`.
    fn groups(count: usize, length: usize, batch: usize) -> Vec<(u64, usize)> {
        let (mut groups, mut row) = (vec![Gathered::default()], Vec::new());
        push_sized(&mut row, |row| row.resize(length, 0));
        for first in (0..count).step_by(batch) {
            let count = batch.min(count - first);
            let mut rows = Bytes::from(row.repeat(count));
            let mut batch = Extent { rows: count as u64, bytes: rows.len() };
            while batch.rows > 0 {
                let last = groups.last_mut().unwrap();
                last.fill_from(&mut rows, &mut batch);
                let is_full = last.is_full();
                groups.extend(is_full.then(Gathered::default));
            }
        }
        groups.iter().map(|it| (it.rows, it.runs.iter().map(Bytes::len).sum())).collect()
    }

    #[test]
    fn a_group_ends_at_the_same_row_whatever_the_batches() {
        for batch in [1, 7, 1000, 4096, 65_536, 200_000] {
            let by_rows = [(65_536, 655_360), (65_536, 655_360), (8928, 89_280)];
            assert_eq!(groups(140_000, 10, batch), by_rows);
            assert_eq!(groups(200, 100_000, batch), [(168, 16_800_000), (32, 3_200_000)]);
            assert_eq!(groups(4097, 4096, batch), [(4096, 16 << 20), (1, 4096)]);
        }
    }

    #[test]
    fn a_full_buffer_is_kept_and_goes_home_and_a_mostly_empty_one_is_copied() {
        let (spare, mut buffer) = (Spares::default(), vec![7; 100]);
        let place = buffer.as_ptr();
        let kept = keep(&mut buffer, &spare);
        assert!(kept.as_ptr() == place && buffer.is_empty() && spare.take().is_none());
        drop(kept);
        buffer = spare.take().unwrap();
        buffer.truncate(10);
        assert_eq!(keep(&mut buffer, &spare), [7; 10][..]);
        assert!(buffer.as_ptr() == place && spare.take().is_none());
    }
}
