//! A vector's slots at work on a lone puzzle that has proved too large for a scout.
//!
//! A guess's first side goes to an idle slot, so each slot has a stretch of the ordered search. The
//! solution that counts is the one in the earliest stretch: the one that a single lane would find.

use fearless_simd::prelude::*;

use super::guess::split;
use super::{LaneSearch, each};
use crate::engine::lanes::choose::Choice;
use crate::engine::lanes::queue::{Queue, SLOTS};
use crate::engine::lanes::rescue::PATIENCE;
use crate::engine::lanes::transpose::Blocks;
use crate::engine::lanes::vector::MAX_LANES;

pub struct Team {
    stretches: [Stretch; MAX_LANES],
}

#[derive(Clone, Copy)]
struct Stretch {
    start: u64,
    length: u64,
}

impl Team {
    const NEW: Self = Self { stretches: [Stretch { start: 0, length: u64::MAX }; MAX_LANES] };

    /// Gives an idle slot the first half of `slot`'s stretch, if there is one and it can be halved.
    #[inline(always)]
    fn recruit(&mut self, slot: usize, free: &mut Queue) -> Option<usize> {
        let Stretch { start, length } = self.stretches[slot];
        let (idle, length) = (if length > 1 { free.pop()? } else { return None }, length / 2);
        self.stretches[idle] = Stretch { start, length };
        self.stretches[slot] = Stretch { start: start + length, length };
        Some(idle)
    }

    #[inline(always)]
    fn start(&self, place: u32) -> u64 {
        self.stretches[place as usize % SLOTS].start
    }
}

impl LaneSearch<'_, '_> {
    /// Shares out the stack that a scout has left in the first slot, up to the place `top`.
    #[inline(never)]
    pub(super) fn start_as_team(&mut self, top: usize, lanes: usize) {
        self.team = Some(Team::NEW);
        self.unreported_solutions = self.request.findings[0].solutions;
        self.memory.forget(&[0]);
        (1..lanes).for_each(|slot| self.free.push(slot));
        let mut place = 0;
        for scouted in (SLOTS..=top).step_by(SLOTS) {
            place = self.place_for_first_side(place);
            self.memory.store[place] = self.memory.store[scouted];
        }
        self.moving.push(place);
    }

    /// An idle slot's, which lets the second side at `place` go on at once, or else the next on its stack.
    #[inline(always)]
    fn place_for_first_side(&mut self, place: usize) -> usize {
        let idle = self.team.as_mut().and_then(|team| team.recruit(place % SLOTS, &mut self.free));
        let Some(idle) = idle else { return place + SLOTS };
        self.memory.forget(&[idle as u32]);
        self.moving.push(place);
        idle
    }

    /// Splits the boards in the lanes of `choice`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn guess_as_team<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        places: V,
        choice: Choice<V>,
    ) {
        let guesses = &mut self.request.findings[0].guesses;
        *guesses += u64::from(choice.lanes.count_ones());
        if *guesses > PATIENCE {
            // A single lane might have been rescued by now, and so find another solution first.
            self.team = None;
            return self.start_over(V::LEN);
        }
        let mut children = places;
        for lane in each(choice.lanes) {
            children[lane] = self.place_for_first_side(places[lane] as usize) as u32;
        }
        split(simd, &mut self.memory.store, places, children, choice);
        self.moving.push_lanes(children, choice.lanes);
    }

    /// Records the `solved` lanes, and returns those of the `used` that have nothing left to find.
    /// Every slot at work is in a lane.
    #[inline(always)]
    pub(super) fn record_as_team<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        places: V,
        used: u64,
        [mut solved, twins]: [u64; 2],
    ) -> u64 {
        let mut needless = used;
        if let Some(team) = &self.team
            && let Some(first) = each(solved).min_by_key(|&lane| team.start(places[lane]))
            && self.request.goal.limit == 1
            && self.request.goal.keep_solution
        {
            let is_later = |lane: usize| team.start(places[lane]) >= team.start(places[first]);
            needless = each(used).fold(0, |all, lane| all | u64::from(is_later(lane)) << lane);
            // A solution from before was in a later stretch, or this slot would have been stopped.
            (self.request.findings[0].solutions, self.unreported_solutions) = (0, 0);
            solved = 1 << first;
        }
        for lane in each(solved) {
            if self.record(simd, places[lane] as usize, 1 + (twins >> lane & 1)) {
                return needless;
            }
        }
        0
    }
}
