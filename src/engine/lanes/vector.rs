//! Boards side by side: one vector holds the same word of 4, 8 or 16 of them.

use fearless_simd::prelude::*;

use super::board::{DIGITS, GUARDS, WORDS};

pub const MAX_LANES: usize = 16;

/// Word `i` of every lane's board is in vector `i`.
pub type Boards<V> = [V; WORDS];

/// A vector with one word in each lane, and the questions to ask of a word's three cells at once.
pub trait Words<S: Simd>: SimdInt<S, Element = u32> {
    /// Sets the guard of each cell that has a candidate, and clears all else.
    #[inline(always)]
    fn occupied(self) -> Self {
        (self + DIGITS) & GUARDS
    }

    /// Removes each cell's lowest candidate.
    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & (self + DIGITS)
    }

    /// Turns each guard into all nine candidates of its cell.
    #[inline(always)]
    fn spread(self) -> Self {
        self - (self >> 9)
    }

    /// Brings the cell `bands` further down the column into each cell's place, wrapping around.
    /// The two bits above the cells are left dirty.
    #[inline(always)]
    fn rotate_bands(self, bands: u32) -> Self {
        self >> (10 * bands) | self << (30 - 10 * bands)
    }
}

impl<S: Simd, V: SimdInt<S, Element = u32>> Words<S> for V {}
