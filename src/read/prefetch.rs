//! A hint for readers that are so quick that they would wait for memory.

/// The hardware's own prefetching stops at the end of each page.
const AHEAD: usize = 4096;

/// Asks for the text that a reader of grids, now at `at`, will soon come to.
#[inline(always)]
pub fn prefetch(text: &[u8], at: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in [0, 64] {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 has the instruction, and it faults on no address.
        unsafe {
            _mm_prefetch::<_MM_HINT_T1>(text.as_ptr().wrapping_add(at + AHEAD + line).cast())
        };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (text, at, AHEAD);
}
