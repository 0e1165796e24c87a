//! What a search keeps between batches, so that it need not allocate.

use std::ops::{Deref, DerefMut};

use fearless_simd::Simd;

use super::board::Board;
use super::crowd::Planes;
use super::queue::SLOTS;
use super::rescue::Rescue;
use super::vector::{MAX_LANES, Words};
use crate::puzzle::{CELLS, Grid};

/// A power of two, so that a mask stands in for a bounds check.
pub const PLACES: usize = 8192;

/// The room for puzzles that crowds leave to the lanes. When it is full, the rest of a batch gets no crowd.
pub const MOST_UNSOLVED: usize = 8192;

/// Where boards wait while they are not in a lane.
pub type Store = [Board; PLACES];

/// A store that takes memory only as deep as searches go. An allocator leaves zeroed bytes untouched,
/// but not if it is asked to align them.
pub struct LazyStore(Box<[u8]>);

impl LazyStore {
    fn new() -> Self {
        Self(vec![0; size_of::<Store>() + align_of::<Store>()].into())
    }

    #[inline(always)]
    fn start(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() % align_of::<Store>()
    }

    /// The same memory, as a crowd's. What it holds means nothing until it is written.
    pub fn as_planes<S: Simd, V: Words<S>>(&mut self, _: S) -> &mut Planes<S, V> {
        const {
            assert!(size_of::<Planes<S, V>>() <= size_of::<Store>() && size_of::<S>() == 0);
            assert!(align_of::<Planes<S, V>>() <= align_of::<Store>());
        }
        // SAFETY: they fit. They are vectors of integers, which any bytes make, and empty tokens like the
        // one that the caller has shown.
        unsafe { &mut *self.as_mut_ptr().cast() }
    }
}

impl Deref for LazyStore {
    type Target = Store;

    #[inline(always)]
    fn deref(&self) -> &Store {
        // SAFETY: the bytes from `start` on are aligned for a store and enough for one, and any make one.
        unsafe { &*self.0.as_ptr().add(self.start()).cast() }
    }
}

impl DerefMut for LazyStore {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Store {
        let start = self.start();
        // SAFETY: as above.
        unsafe { &mut *self.0.as_mut_ptr().add(start).cast() }
    }
}

pub struct Memory {
    /// The board at `depth` in `slot`'s stack has the place `depth * SLOTS + slot`.
    pub(super) store: LazyStore,
    pub(super) rescues: Box<[Rescue; SLOTS]>,
    /// A bit for each slot whose rescue is at work. Its stalled boards have their triads counted.
    pub(super) helped: u64,
    /// Each lane's solutions, on their way to a sink.
    pub(super) twins: Box<[[Grid; 2]; MAX_LANES]>,
    /// How many more puzzles are to go by before a crowd is tried.
    pub(super) respite: usize,
    /// The indices of the puzzles that crowds have left to the lanes.
    pub(super) unsolved: Vec<usize>,
}

impl Memory {
    pub fn new() -> Self {
        // Each push decides a cell, which bounds the depth.
        const { assert!((CELLS + 1) * SLOTS <= PLACES) };
        let store = LazyStore::new();
        let twins = Box::new([[Grid::EMPTY; 2]; MAX_LANES]);
        let (rescues, unsolved) =
            (Box::new([Rescue::NEW; SLOTS]), Vec::with_capacity(MOST_UNSOLVED));
        Self { store, rescues, helped: 0, twins, respite: 0, unsolved }
    }

    /// Makes these slots ready for other puzzles.
    #[inline(always)]
    pub(super) fn forget(&mut self, slots: &[u32]) {
        if self.helped != 0 {
            for slot in slots.iter().map(|&slot| slot as usize % SLOTS) {
                self.rescues[slot].forget();
                self.helped &= !(1 << slot);
            }
        }
    }
}
