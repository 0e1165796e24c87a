//! A vector's slots at work on one puzzle, which would otherwise have a single lane.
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
use crate::engine::request::Request;

/// Sparser grids have solutions everywhere, so the first lane is done before the others can help.
const FEWEST_CLUES: usize = 17;

/// For so many guesses, a team that may leap guesses in every band at once.
const LEAPING_GUESSES: u64 = 12;
/// Meanwhile its boards have stalled when a sweep decides no more cells than this.
pub const LEAPING_PROGRESS: u32 = 6;

pub struct Team {
    stretches: [Stretch; MAX_LANES],
}

#[derive(Clone, Copy)]
struct Stretch {
    start: u64,
    length: u64,
}

impl Team {
    /// A team, if the request wants one and can use one.
    #[inline(always)]
    pub fn of(request: &Request<'_>) -> Option<Self> {
        (request.lone_puzzle()?.clues() >= FEWEST_CLUES)
            .then_some(Self { stretches: [Stretch { start: 0, length: u64::MAX }; MAX_LANES] })
    }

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
    /// Whether a team would rather guess too much than wait, since it has lanes to spare.
    #[inline(always)]
    pub(super) fn is_team_leaping(&self) -> bool {
        self.team.is_some() && self.may_leap && self.request.findings[0].guesses < LEAPING_GUESSES
    }

    /// Splits the boards in the `stalled` lanes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn guess_as_team<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        mut places: V,
        stalled: u64,
        choices: [Choice<V>; 3],
    ) {
        let choices = &choices[..if self.is_team_leaping() { 3 } else { 1 }];
        let guesses = &mut self.request.findings[0].guesses;
        *guesses += u64::from(stalled.count_ones());
        if *guesses > PATIENCE {
            // A single lane might have been rescued by now, and so find another solution first.
            self.team = None;
            return self.start_over(V::LEN);
        }
        for &Choice { cells, lanes } in choices {
            let lanes = lanes & stalled;
            let mut children = places;
            for lane in each(lanes) {
                let place = places[lane] as usize;
                let idle =
                    self.team.as_mut().and_then(|team| team.recruit(place % SLOTS, &mut self.free));
                if let Some(idle) = idle {
                    self.memory.forget(&[idle as u32]);
                    self.moving.push(place);
                }
                children[lane] = idle.unwrap_or(place + SLOTS) as u32;
            }
            split(simd, &mut self.memory.store, places, children, Choice { cells, lanes });
            places = children;
        }
        self.moving.push_lanes(places, stalled);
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
