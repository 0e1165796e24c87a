//! Boards waiting for the same kind of work, until there are enough to fill a vector.

use fearless_simd::prelude::*;

use super::vector::{MAX_LANES, Words};

/// How many puzzles can be in flight: a power of two, with room for nearly four vectors and the spare.
pub const SLOTS: usize = 4 * MAX_LANES;
/// The board that lanes with nothing to do work on.
pub const SPARE: usize = SLOTS - 1;

/// Places in the board store, last in, first out.
pub struct Queue {
    /// Whole vectors are written past the end, hence the room to spare.
    places: [u32; SLOTS + MAX_LANES],
    len: usize,
}

impl Queue {
    pub const EMPTY: Self = Self { places: [0; SLOTS + MAX_LANES], len: 0 };

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, place: usize) {
        self.places[self.len] = place as u32;
        self.len += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        Some(self.places[self.len] as usize)
    }

    /// Adds the places in the lanes whose bits are set.
    #[inline(always)]
    pub fn push_lanes<S: Simd, V: Words<S>>(&mut self, simd: S, places: V, lanes: u64) {
        let packed = places.compress(V::Mask::from_bitmask(simd, lanes));
        packed.store_slice(&mut self.places[self.len..][..V::LEN]);
        self.len += lanes.count_ones() as usize;
    }

    /// Takes up to `most` places and says how many. The other lanes get the spare board.
    #[inline(always)]
    pub fn take<S: Simd, V: Words<S>>(&mut self, simd: S, most: usize) -> (V, usize) {
        let taken = self.len.min(most).min(V::LEN);
        self.len -= taken;
        let places = V::from_slice(simd, &self.places[self.len..][..V::LEN]);
        let used = V::Mask::from_bitmask(simd, (1 << taken) - 1);
        (used.select(places, V::splat(simd, SPARE as u32)), taken)
    }
}
