//! Boards waiting for the same kind of work, until there are enough to fill a vector.

use fearless_simd::prelude::*;

use super::vector::{MAX_LANES, Words};

/// How many puzzles can be in flight: a power of two, with room for nearly four vectors and the spare.
pub const SLOTS: usize = 4 * MAX_LANES;
/// The board that lanes with nothing to do work on.
pub const SPARE: usize = SLOTS - 1;

/// How far a queue moves along its array before it is moved back.
const TRAVEL: usize = 128;

/// Places in the board store, first in, first out, so that a step need not wait for the one before.
pub struct Queue {
    /// Whole vectors are written past the end, hence the room to spare.
    places: [u32; TRAVEL + SLOTS + MAX_LANES],
    start: usize,
    end: usize,
}

impl Queue {
    pub const EMPTY: Self = Self { places: [0; _], start: 0, end: 0 };

    pub fn len(&self) -> usize {
        self.end - self.start
    }

    pub fn clear(&mut self) {
        (self.start, self.end) = (0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, place: usize) {
        self.places[self.end] = place as u32;
        self.end += 1;
    }

    /// Takes the place that came last.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        self.end = self.start + self.len().checked_sub(1)?;
        Some(self.places[self.end] as usize)
    }

    /// Adds the places in the lanes whose bits are set.
    #[inline(always)]
    pub fn push_lanes<S: Simd, V: Words<S>>(&mut self, places: V, lanes: u64) {
        places.packed(lanes).store_slice(&mut self.places[self.end..][..V::LEN]);
        self.end += lanes.count_ones() as usize;
    }

    /// Takes up to `most` places and says how many. The other lanes get the spare board.
    #[inline(always)]
    pub fn take<S: Simd, V: Words<S>>(&mut self, simd: S, most: usize) -> (V, usize) {
        let mut places = V::from_slice(simd, &self.places[self.start..][..V::LEN]);
        let mut taken = V::LEN;
        if self.len().min(most) < V::LEN {
            // Without a branch, every step would wait to learn the length.
            taken = std::hint::black_box(self.len().min(most));
            let used = V::Mask::from_bitmask(simd, (1 << taken) - 1);
            places = used.select(places, V::splat(simd, SPARE as u32));
        }
        self.start += taken;
        if self.start > TRAVEL {
            self.places.copy_within(self.start..self.start + SLOTS, 0);
            (self.start, self.end) = (0, self.len());
        }
        (places, taken)
    }
}
