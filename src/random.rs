//! Seeded random numbers that are the same on every machine.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use twox_hash::XxHash3_128;

/// A stream of random choices.
pub struct Random(Pcg64Mcg);

impl Random {
    /// A stream of its own for each `place`, so that no result depends on how work is divided.
    pub fn new(seed: u64, place: [u64; 3]) -> Self {
        let place = place.map(u64::to_le_bytes);
        Self(Pcg64Mcg::new(XxHash3_128::oneshot_with_seed(seed, place.as_flattened())))
    }

    /// Another stream, decided by this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64(), [0; 3])
    }

    /// A number from 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// The numbers from `first` on, in a random order.
    pub fn order<const N: usize>(&mut self, first: u8) -> [u8; N] {
        let mut order = std::array::from_fn(|i| first + i as u8);
        self.shuffle(&mut order);
        order
    }
}
