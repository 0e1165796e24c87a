//! The step that gets stalled boards moving again.

use fearless_simd::prelude::*;

use super::{HASTY, LaneSearch, PATIENT, UNMARKED, each};
use crate::engine::lanes::board::Board;
use crate::engine::lanes::choose::{Choice, choose};
use crate::engine::lanes::memory::{PLACES, Store};
use crate::engine::lanes::queue::{SLOTS, SPARE};
use crate::engine::lanes::rescue::{Advice, Rescue};
use crate::engine::lanes::split::site_of;
use crate::engine::lanes::sweep::locked_out;
use crate::engine::lanes::transpose::{Blocks, scatter};
use crate::engine::lanes::triads::count_triads;
use crate::engine::lanes::vector::Boards;

/// Puts the first side of each lane's guess at its child, and leaves the second in its place.
#[inline(always)]
pub fn split<S: Simd, V: Blocks<S>>(
    simd: S,
    store: &mut Store,
    places: V,
    children: V,
    Choice { sites, lanes }: Choice<V>,
) {
    for lane in each(lanes) {
        let child = store[places[lane] as usize % PLACES].split(simd, sites[lane] as usize);
        store[children[lane] as usize % PLACES] = child;
    }
}

impl LaneSearch<'_, '_> {
    /// Splits a vector of stalled boards in two each.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn guess<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &Boards<V>,
        places: V,
        mut unsplit: u64,
    ) {
        let patient = unsplit & places.simd_ge(PATIENT).to_bitmask();
        if patient != 0 {
            let unsettled = patient & !locked_out(boards).simd_eq(0).to_bitmask();
            self.moving.push_lanes(places, unsettled);
            unsplit ^= unsettled;
        }
        let places = places & UNMARKED;
        if self.memory.helped != 0 {
            unsplit &= !self.narrow(simd, boards, places, unsplit);
        }
        let [Choice { mut sites, .. }, second] = choose(simd, boards);
        if self.team.is_some() {
            return self.guess_as_team(simd, places, Choice { sites, lanes: unsplit });
        }
        let (mut children, [diving, unusual]) =
            (places + SLOTS as u32, self.count_guesses(places, unsplit));
        for lane in each(unusual) {
            let is_split =
                self.redirect(places[lane] as usize, &mut sites[lane], &mut children[lane]);
            unsplit ^= u64::from(!is_split) << lane;
        }
        split(simd, &mut self.memory.store, places, children, Choice { sites, lanes: unsplit });
        if self.may_leap {
            // While guesses keep holding, solutions are likely many, and the rounds between them a waste.
            let lanes = diving & second.lanes;
            let tops = (children + SLOTS as u32) | HASTY;
            split(simd, &mut self.memory.store, children, tops, Choice { lanes, ..second });
            children = V::Mask::from_bitmask(simd, lanes).select(tops, children);
        }
        self.moving.push_lanes(children, unsplit);
    }

    /// Counts the guess of each of the `lanes`. Returns those that are as deep as they have made guesses,
    /// and those that are left to [`Self::redirect`].
    #[inline(always)]
    fn count_guesses<S: Simd, V: Blocks<S>>(&mut self, places: V, lanes: u64) -> [u64; 2] {
        let (findings, mut diving, mut unusual) = (&mut *self.request.findings, 0, 0);
        for lane in each(lanes) {
            let place = places[lane % V::LEN] as usize;
            let finding = &mut findings[self.puzzles[place % SLOTS]];
            if Rescue::is_needed(finding) || finding.solutions >= 2 {
                unusual |= 1 << lane;
            } else {
                diving |= u64::from(finding.guesses <= (place / SLOTS) as u64) << lane;
                finding.guesses += 1;
            }
        }
        [diving, unusual]
    }

    /// Changes the guess of a search that is lost, or that may be shared. Returns false if there is none.
    #[inline(always)]
    fn redirect(&mut self, place: usize, site: &mut u32, child: &mut u32) -> bool {
        let slot = place % SLOTS;
        let finding = &mut self.request.findings[self.puzzles[slot]];
        if Rescue::is_needed(finding) {
            self.memory.helped |= 1 << slot;
            // A count may be shared among slots from its second solution on, and a sink cannot
            // be asked for its first one back.
            let may_restart = finding.solutions < 1 + u64::from(self.request.sink.is_none());
            let (rescue, board) = (&mut self.memory.rescues[slot], &self.memory.store[place]);
            match rescue.advise(board, place, finding.guesses, may_restart) {
                Advice::Restart => {
                    self.repeating |= std::mem::take(&mut finding.solutions) << slot;
                    self.restarted |= 1 << slot;
                    self.restart(slot);
                    return false;
                }
                Advice::GoOn => {}
                Advice::Guess(cell) => *site = site_of(cell).into(),
            }
        } else if self.request.sink.is_none() {
            // Only a count gets this far, and its order is free: half can go to an idle slot.
            if finding.solutions == self.request.goal.limit {
                self.free.push(slot);
                return false;
            }
            if self.waiting == 0
                && let Some(idle) = self.free.pop()
            {
                self.memory.forget(&[idle as u32]);
                self.puzzles[idle] = self.puzzles[slot];
                self.moving.push(place);
                *child = idle as u32;
            }
        }
        finding.guesses += 1;
        true
    }

    /// Counts the triads of those stalled boards that need it. Gives the lanes of those that have lost
    /// candidates by that, and are moving again.
    #[inline(never)]
    fn narrow<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &Boards<V>,
        places: V,
        lanes: u64,
    ) -> u64 {
        simd.vectorize(
            #[inline(always)]
            || {
                let is_wanted =
                    |lane: usize| self.memory.helped >> (places[lane] as usize % SLOTS) & 1;
                let wanted = each(lanes).fold(0, |all, lane| all | is_wanted(lane) << lane);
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
                self.moving.push_lanes(places, changed);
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
