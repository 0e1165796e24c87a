//! The step that reads solutions off ending boards, and what becomes of them.

use fearless_simd::prelude::*;

use super::{Fates, LaneSearch, each};
use crate::engine::lanes::digits::Solutions;
use crate::engine::lanes::endgame::{solutions_in_sight, units_complete};
use crate::engine::lanes::memory::PLACES;
use crate::engine::lanes::queue::SLOTS;
use crate::engine::lanes::transpose::Blocks;
use crate::engine::lanes::vector::{Boards, MAX_LANES};
use crate::puzzle::Candidates;

/// Only the widest vectors can shuffle one board's bytes more quickly than a lane's.
pub const fn reads_off_lanes(lanes: usize) -> bool {
    lanes < MAX_LANES
}

impl LaneSearch<'_, '_> {
    /// Whether any full board is either dead, or its puzzle's answer just as it stands.
    #[inline(always)]
    pub(super) fn wants_only_solutions(&self) -> bool {
        self.most_open == 0 && self.team.is_none() && self.restarted == 0
    }

    /// Finds which of the ending boards are solved or dead. The others go on like any board.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn judge<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &Boards<V>,
        places: V,
        fates: &mut Fates,
    ) {
        let (ending, complete) = (std::mem::take(&mut fates.ending), units_complete(simd, boards));
        let [single, twins] =
            if ending & !fates.full != 0 { solutions_in_sight(simd, boards) } else { [!0, 0] };
        let solved = ending & complete & (single | twins);
        if self.request.sink.is_some() {
            fates.answered = self.list(simd, places, solved, twins);
        } else if self.team.is_some() {
            fates.answered = self.record_as_team(simd, places, fates.used, [solved, twins]);
        } else if self.wants_only_solutions() {
            self.record_only_solutions(simd, boards, places, solved);
            fates.answered = solved;
        } else {
            for lane in each(solved) {
                let is_done = self.record(simd, places[lane] as usize, 1 + (twins >> lane & 1));
                fates.answered |= u64::from(is_done) << lane;
            }
        }
        fates.alive &= !(solved | ending & !complete | fates.answered);
    }

    /// As `record` for all the `solved` lanes, when one solution of each is all that is wanted.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn record_only_solutions<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &Boards<V>,
        places: V,
        solved: u64,
    ) {
        let in_lanes = if reads_off_lanes(V::LEN) { Some(Solutions::of(boards)) } else { None };
        for lane in each(solved) {
            let place = places[lane] as usize % PLACES;
            let finding = &mut self.request.findings[self.puzzles[place % SLOTS]];
            finding.solutions = 1;
            match &in_lanes {
                Some(solutions) => solutions.write(lane, &mut finding.solution),
                None => self.memory.store[place].write_solution(simd, &mut finding.solution),
            }
        }
        self.unreported_solutions += u64::from(solved.count_ones());
    }

    /// Counts a board's solutions. Returns whether its puzzle has now reached the limit.
    #[inline(always)]
    pub(super) fn record<S: Simd>(&mut self, simd: S, place: usize, solutions: u64) -> bool {
        let (slot, goal) = (place % SLOTS, self.request.goal);
        let finding = &mut self.request.findings[self.puzzles[slot]];
        let is_first = finding.solutions == 0;
        let wanted = solutions.min(goal.limit - finding.solutions);
        finding.solutions += wanted;
        self.unreported_solutions += wanted;
        let is_done = finding.solutions == goal.limit;
        if self.restarted >> slot & 1 == 1 {
            self.record_restarted(simd, place, is_first && solutions == 1);
        } else if goal.keep_solution && is_first {
            self.memory.store[place % PLACES].write_solution(simd, &mut finding.solution);
        }
        is_done
    }

    /// A board with two solutions has no digits to write, and so never `is_the_only_one`.
    #[cold]
    #[inline(never)]
    fn record_restarted<S: Simd>(&mut self, simd: S, place: usize, is_the_only_one: bool) {
        let (slot, board) = (place % SLOTS, &self.memory.store[place % PLACES]);
        let solution = &mut self.request.findings[self.puzzles[slot]].solution;
        let transform = self.memory.rescues[slot].transform();
        if is_the_only_one {
            simd.vectorize(
                #[inline(always)]
                || board.write_solution(simd, solution),
            );
            transform.iter().for_each(|transform| *solution = transform.undo(solution));
        }
        self.unreported_solutions =
            self.unreported_solutions.saturating_sub(self.repeating >> slot & 1);
        self.repeating &= !(1 << slot);
        self.restarted &= !(u64::from(transform.is_none()) << slot);
    }

    /// Gives the sink the solutions of the `solved` lanes, of which `twins` have an open rectangle.
    /// Returns the lanes whose puzzles have now reached the limit.
    #[inline(never)]
    fn list<S: Simd, V: Blocks<S>>(&mut self, simd: S, places: V, solved: u64, twins: u64) -> u64 {
        simd.vectorize(
            #[inline(always)]
            || {
                // All are written first, since bytes that have just been written are slow to copy.
                for lane in each(solved) {
                    let board = &self.memory.store[places[lane] as usize % PLACES];
                    board.write_twins(simd, &mut self.memory.twins[lane]);
                }
                let mut answered = 0;
                for lane in each(solved) {
                    let (place, count) = (places[lane] as usize % PLACES, 1 + (twins >> lane & 1));
                    answered |= u64::from(self.hand_over(place, lane, count as usize)) << lane;
                }
                answered
            },
        )
    }

    #[inline(always)]
    fn hand_over(&mut self, place: usize, lane: usize, count: usize) -> bool {
        let grids = &mut self.memory.twins[lane][..count];
        let (slot, limit) = (place % SLOTS, self.request.goal.limit);
        let (puzzle, transform) = (self.puzzles[slot], self.memory.rescues[slot].transform());
        let (Some(sink), finding) = (&mut self.request.sink, &mut self.request.findings[puzzle])
        else {
            return false;
        };
        if let Some(transform) = transform {
            grids.iter_mut().for_each(|grid| *grid = transform.undo(grid));
        }
        let (wanted, others) =
            grids.split_at(grids.len().min((limit - finding.solutions).min(2) as usize));
        (sink.solutions)(puzzle, wanted);
        finding.solutions += wanted.len() as u64;
        self.unreported_solutions += wanted.len() as u64;
        if finding.solutions < limit {
            return false;
        }
        if let Some(rest) = self.request.rest_of(puzzle) {
            let stack = (slot..place).step_by(SLOTS).rev().map(|it| self.memory.store[it].marks());
            rest.extend(others.iter().map(Candidates::of));
            rest.extend(stack.map(|marks| transform.map_or(marks, |it| it.undo_marks(&marks))));
        }
        true
    }
}
