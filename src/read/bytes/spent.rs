//! Mapped pages that have been read, and would otherwise go on counting as our memory.

use std::ops::Range;
use std::sync::Arc;

use memmap2::Mmap;

/// Gives its pages back when it is dropped, which takes long enough to be left to a worker.
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix can give pages back"))]
pub struct Spent {
    pub(super) map: Arc<Mmap>,
    pub(super) range: Range<usize>,
}

#[cfg(unix)]
impl Drop for Spent {
    fn drop(&mut self) {
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: the map is of a file and read-only, so pages that are touched again come back as
        // they were. Failure only leaves them in place.
        _ = unsafe { self.map.unchecked_advise_range(advice, self.range.start, self.range.len()) };
    }
}
