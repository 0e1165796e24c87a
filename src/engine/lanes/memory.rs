//! What a search keeps between batches, so that it need not allocate.

use super::board::Board;
use super::queue::SLOTS;
use super::rescue::Rescue;
use super::transpose::{PLACES, Store};
use super::vector::MAX_LANES;
use crate::puzzle::{CELLS, Grid};

pub struct Memory {
    /// The board at `depth` in `slot`'s stack has the place `depth * SLOTS + slot`.
    pub(super) store: Box<Store>,
    pub(super) rescues: Box<[Rescue; SLOTS]>,
    /// A bit for each slot whose rescue is at work. Its stalled boards have their triads counted.
    pub(super) helped: u64,
    /// Each lane's solutions, on their way to a sink.
    pub(super) twins: Box<[[Grid; 2]; MAX_LANES]>,
}

impl Memory {
    pub fn new() -> Self {
        // Each push decides a cell, which bounds the depth.
        const { assert!((CELLS + 1) * SLOTS <= PLACES) };
        let store = vec![Board::EMPTY; PLACES].try_into().unwrap_or_else(|_| unreachable!());
        let twins = Box::new([[Grid::EMPTY; 2]; MAX_LANES]);
        Self { store, rescues: Box::new([Rescue::NEW; SLOTS]), helped: 0, twins }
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
