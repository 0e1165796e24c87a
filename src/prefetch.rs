//! A hint for loops that are so quick that they would wait for memory.

/// Asks for the cache line of `address`, which need not be valid.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 has the instruction, and it faults on no address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Asks for what a loop over grids, now at `item`, will soon come to.
#[inline(always)]
pub fn prefetch_beyond<T>(item: *const T) {
    // The hardware's own prefetching stops at the end of each page.
    for ahead in [4096, 4096 + 64] {
        prefetch(item.cast::<u8>().wrapping_add(ahead));
    }
}
