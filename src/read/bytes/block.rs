//! Some bytes, in a buffer that goes back to whoever filled it.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::{Arc, Weak};

use crate::stash::Stash;

/// The most that one read brings.
pub const BLOCK: usize = 1 << 18;
/// Left free before those bytes, for the start of a record that the last block cut off.
const HEADROOM: usize = 1 << 12;

pub type Spares = Arc<Stash<Vec<u8>>>;

#[derive(Default)]
pub struct Block {
    buffer: Vec<u8>,
    text: Range<usize>,
    home: Weak<Stash<Vec<u8>>>,
}

impl Block {
    /// What one read gives.
    pub fn read(reader: &mut impl Read, spares: &Spares) -> io::Result<Self> {
        let mut buffer = spares.take().unwrap_or_else(|| vec![0; HEADROOM + BLOCK]);
        let length = reader.read(&mut buffer[HEADROOM..])?;
        let block =
            Self { buffer, text: HEADROOM..HEADROOM + length, home: Arc::downgrade(spares) };
        // A few lines may wait long for their turn, and must not each hold a whole buffer.
        Ok(if length < BLOCK / 4 { block.as_ref().into() } else { block })
    }

    /// All of `buffer`, which joins `spares` when it is dropped.
    #[cfg(feature = "formats")]
    pub fn lent(buffer: Vec<u8>, spares: &Spares) -> Self {
        Self { text: 0..buffer.len(), buffer, home: Arc::downgrade(spares) }
    }

    /// Puts `earlier` before the text, or returns false for want of room.
    pub fn prepend(&mut self, earlier: &[u8]) -> bool {
        let Some(start) = self.text.start.checked_sub(earlier.len()) else { return false };
        self.buffer[start..self.text.start].copy_from_slice(earlier);
        self.text.start = start;
        true
    }

    pub fn append(&mut self, later: &[u8]) {
        self.home = Weak::new();
        self.buffer.truncate(self.text.end);
        self.buffer.extend_from_slice(later);
        self.text.end = self.buffer.len();
    }
}

impl From<&[u8]> for Block {
    fn from(text: &[u8]) -> Self {
        Self { buffer: text.into(), text: 0..text.len(), home: Weak::new() }
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        &self.buffer[self.text.clone()]
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(home) = self.home.upgrade() {
            home.put(std::mem::take(&mut self.buffer));
        }
    }
}
