//! The step that gets stalled boards moving again.

use fearless_simd::prelude::*;

use super::{LaneSearch, each};
use crate::engine::lanes::board::Board;
use crate::engine::lanes::choose::choose;
use crate::engine::lanes::memory::PLACES;
use crate::engine::lanes::queue::{SLOTS, SPARE};
use crate::engine::lanes::rescue::{Advice, Rescue};
use crate::engine::lanes::transpose::{Blocks, scatter};
use crate::engine::lanes::triads::count_triads;
use crate::engine::lanes::vector::Boards;

impl LaneSearch<'_, '_> {
    /// Splits a vector of stalled boards in two each.
    #[inline(always)]
    pub(super) fn guess<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &Boards<V>,
        places: V,
        lanes: usize,
    ) {
        let mut unsplit = (1 << lanes) - 1;
        if self.memory.helped != 0 {
            unsplit &= !self.narrow(simd, boards, places, lanes);
        }
        let cells = choose(simd, boards);
        if self.team.is_some() {
            return self.guess_as_team(simd, &places.as_slice()[..lanes], cells);
        }
        let nothing_to_admit = self.admitted == self.request.puzzles.len();
        for lane in each(unsplit) {
            let (place, mut cell) = (places[lane] as usize % PLACES, cells[lane] as usize);
            let slot = place % SLOTS;
            let finding = &mut self.request.findings[self.puzzles[slot]];
            let mut child = place + SLOTS;
            if Rescue::is_needed(finding) {
                self.memory.helped |= 1 << slot;
                // A count may be shared among slots from its second solution on, and a sink cannot
                // be asked for its first one back.
                let may_restart = finding.solutions < 1 + u64::from(self.request.sink.is_none());
                match self.memory.rescues[slot].advise(
                    &self.memory.store[place],
                    place,
                    cell,
                    finding.guesses,
                    may_restart,
                ) {
                    Advice::Restart => {
                        self.repeating |= std::mem::take(&mut finding.solutions) << slot;
                        self.restarted |= 1 << slot;
                        self.restart(slot);
                        continue;
                    }
                    Advice::Guess(better) => cell = better,
                }
            } else if finding.solutions >= 2 && self.request.sink.is_none() {
                // Only a count gets this far, and its order is free: half can go to an idle slot.
                if finding.solutions == self.request.goal.limit {
                    self.free.push(slot);
                    continue;
                }
                if nothing_to_admit && let Some(idle) = self.free.pop() {
                    self.memory.forget(&[idle as u32]);
                    self.puzzles[idle] = self.puzzles[slot];
                    self.moving.push(place);
                    child = idle;
                }
            }
            finding.guesses += 1;
            self.split(simd, place, cell, child);
        }
    }

    /// Queues the first side of a guess at `child`, and leaves the second at `place`.
    #[inline(always)]
    pub(super) fn split<S: Simd>(&mut self, simd: S, place: usize, cell: usize, child: usize) {
        self.memory.store[child] = self.memory.store[place].split(simd, cell);
        self.moving.push(child);
    }

    /// Counts the triads of those stalled boards that need it. Gives the lanes of those that have lost
    /// candidates by that, and are moving again.
    #[inline(never)]
    fn narrow<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &Boards<V>,
        places: V,
        lanes: usize,
    ) -> u64 {
        simd.vectorize(
            #[inline(always)]
            || {
                let is_wanted =
                    |lane: usize| self.memory.helped >> (places[lane] as usize % SLOTS) & 1;
                let wanted = (0..lanes).fold(0, |all, lane| all | is_wanted(lane) << lane);
                if wanted == 0 {
                    return 0;
                }
                let (mut narrowed, mut lost) = (*boards, V::splat(simd, 0));
                count_triads(&mut narrowed);
                unroll!(i in 27 => lost |= narrowed[i] ^ boards[i]);
                // Shown where `lost` comes from, the optimiser ponders the portable code for many seconds.
                let changed = wanted & !std::hint::black_box(lost).simd_eq(0).to_bitmask();
                let targets = V::Mask::from_bitmask(simd, changed)
                    .select(places, V::splat(simd, SPARE as u32));
                scatter(&narrowed, targets, &mut self.memory.store);
                self.moving.push_lanes(simd, places, changed);
                changed
            },
        )
    }

    /// Queues the equivalent that the slot's search has restarted on.
    #[cold]
    #[inline(never)]
    fn restart(&mut self, slot: usize) {
        self.moving.push(slot);
        let marks = self.request.puzzles.candidates(self.puzzles[slot]);
        let transform = self.memory.rescues[slot].transform();
        self.memory.store[slot] =
            Board::of(&transform.map_or(marks, |it| it.apply_to_marks(&marks)));
    }
}
