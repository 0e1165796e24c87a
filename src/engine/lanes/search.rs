//! The depth-first searches of many puzzles, interleaved so that every vector is full.
//!
//! Each puzzle in flight owns a *slot*, with a stack of boards. The slot's top board waits in one of
//! three queues, and each step serves a queue that can fill a vector:
//!
//! ```text
//! free ──admit──▶ moving ──sweep──▶ stalled ──guess, push──▶ moving
//!                            ├────▶ moving     (cells are still being decided)
//!                            └────▶ dead or solved: pop, to moving or to free
//! ```
//!
//! A board's course depends on that board alone, so answers do not depend on the vector width.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::board::{Board, WORDS};
use super::choose::choose;
use super::endgame::{MOST_OPEN, lines_complete, solutions_in_sight};
use super::queue::{Queue, SLOTS};
use super::rescue::{Advice, Rescue};
use super::sweep::{open_blanks, sweep};
use super::transpose::{Blocks, PLACES, Store, gather, gather_givens, scatter};
use super::vector::Boards;
use crate::engine::request::{Request, Starts, Stopped};
use crate::puzzle::CELLS;

/// Steps between two reports to the batch's watcher: a millisecond or so.
const STEPS_PER_REPORT: u32 = 2048;

/// All the memory that the search needs.
pub struct Memory {
    /// The board at `depth` in `slot`'s stack has the place `depth * SLOTS + slot`.
    store: Box<Store>,
    rescues: Box<[Rescue]>,
}

impl Memory {
    pub fn new() -> Self {
        // Each push decides a cell, which bounds the depth.
        const { assert!((CELLS + 1) * SLOTS <= PLACES) };
        let store = vec![Board::EMPTY; PLACES].try_into().unwrap_or_else(|_| unreachable!());
        Self { store, rescues: vec![Rescue::NEW; SLOTS].into() }
    }
}

struct LaneSearch<'a, 'b> {
    memory: &'a mut Memory,
    request: &'a mut Request<'b>,
    /// Each slot's puzzle, as an index into the batch.
    puzzles: [usize; SLOTS],
    admitted: usize,
    unreported_solutions: u64,
    /// A bit for each slot whose search has restarted, and will find a reported solution again.
    repeating: u64,
    free: Queue,
    moving: Queue,
    stalled: Queue,
}

/// Searches every puzzle of `batch`, `V::LEN` boards at a time.
#[simd]
pub fn search<S: Simd, V: Blocks<S>>(
    simd: S,
    memory: &mut Memory,
    request: &mut Request<'_>,
) -> Result<(), Stopped> {
    let mut search = LaneSearch {
        memory,
        request,
        puzzles: [0; SLOTS],
        admitted: 0,
        unreported_solutions: 0,
        repeating: 0,
        free: Queue::EMPTY,
        moving: Queue::EMPTY,
        stalled: Queue::EMPTY,
    };
    // With three vectors of slots in three queues, one queue can always fill a vector.
    (0..3 * V::LEN).for_each(|slot| search.free.push(slot));
    let mut boards = [V::splat(simd, 0); WORDS];
    loop {
        for _ in 0..STEPS_PER_REPORT {
            let waiting = search.request.puzzles.len() - search.admitted;
            let admit = waiting > 0 && search.free.len() >= V::LEN;
            if !admit && search.stalled.len() > search.moving.len().min(V::LEN - 1) {
                search.guess(simd, &mut boards);
                continue;
            }
            let (places, lanes) = match admit {
                true => search.free.take::<S, V>(simd, waiting),
                false => search.moving.take(simd, V::LEN),
            };
            if lanes == 0 {
                return search.report();
            }
            if !(admit && search.admit(simd, &places.as_slice()[..lanes], &mut boards)) {
                gather(simd, &search.memory.store, places, &mut boards);
            }
            search.advance(simd, &mut boards, places, (1 << lanes) - 1);
        }
        search.report()?;
    }
}

impl LaneSearch<'_, '_> {
    fn report(&mut self) -> Result<(), Stopped> {
        (self.request.watch)(std::mem::take(&mut self.unreported_solutions))
    }

    /// Gives the next puzzles these slots. Returns whether their boards are now in the lanes, as those
    /// of givens are. Those of pencil marks are in the store.
    #[inline(always)]
    fn admit<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        slots: &[u32],
        boards: &mut Boards<V>,
    ) -> bool {
        let first = self.admitted;
        for slot in slots.iter().map(|&slot| slot as usize % SLOTS) {
            self.memory.rescues[slot].forget();
            self.request.findings[self.admitted].clear();
            self.puzzles[slot] = self.admitted;
            self.admitted += 1;
        }
        let Starts::Givens(puzzles) = self.request.puzzles else {
            slots.iter().for_each(|&slot| self.store_first_board(slot as usize));
            return false;
        };
        gather_givens(simd, &puzzles[first..], boards);
        open_blanks(simd, boards);
        true
    }

    #[inline(never)]
    fn store_first_board(&mut self, slot: usize) {
        let marks = self.request.puzzles.candidates(self.puzzles[slot]);
        let transform = self.memory.rescues[slot].transform();
        self.memory.store[slot] =
            Board::of(&transform.map_or(marks, |it| it.apply_to_marks(&marks)));
    }

    /// Sweeps the boards for a round, and queues each for what it needs next.
    #[inline(always)]
    fn advance<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &mut Boards<V>,
        places: V,
        used: u64,
    ) {
        let first = sweep::<S, V, false>(simd, boards);
        let last = sweep::<S, V, true>(simd, boards);
        scatter(boards, places, &mut self.memory.store);
        self.request.sweeps += 2 * u64::from(used.count_ones());

        let mut alive = last.broken.simd_eq(0).to_bitmask() & used;
        // A sink needs every solution written out, so none is counted by sight.
        let counting = self.request.goal.limit > 1 && self.request.sink.is_none();
        let ending = alive & last.open.simd_le(if counting { MOST_OPEN } else { 0 }).to_bitmask();
        let mut answered = 0;
        if ending != 0 {
            let complete = lines_complete(simd, boards);
            let [single, twins] = if counting { solutions_in_sight(simd, boards) } else { [!0, 0] };
            let mut solved = ending & complete & (single | twins);
            alive &= !solved & !(ending & !complete);
            while solved != 0 {
                let lane = solved.trailing_zeros() as usize;
                answered |=
                    u64::from(self.record(simd, places[lane] as usize, 1 + (twins >> lane & 1)))
                        << lane;
                solved &= solved - 1;
            }
        }

        // After so little progress, a guess gains more than another round.
        let stalled = alive & (first.open - last.open).simd_le(1).to_bitmask();
        let popped = used & !alive;
        let freed = answered | popped & places.simd_lt(SLOTS as u32).to_bitmask();
        let tops = V::Mask::from_bitmask(simd, popped).select(places - SLOTS as u32, places);
        self.free.push_lanes(simd, places & (SLOTS as u32 - 1), freed);
        self.stalled.push_lanes(simd, places, stalled);
        self.moving.push_lanes(simd, tops, used & !freed & !stalled);
    }

    /// Counts a board's solutions. Returns whether its puzzle has now reached the limit.
    #[inline(always)]
    fn record<S: Simd>(&mut self, simd: S, place: usize, solutions: u64) -> bool {
        let (slot, sink) = (place % SLOTS, &mut self.request.sink);
        let finding = &mut self.request.findings[self.puzzles[slot]];
        // A board with two solutions still has open cells, and so no digits to write.
        if self.request.goal.keep_solution && finding.solutions + solutions == 1 || sink.is_some() {
            self.memory.store[place % PLACES].write_solution(simd, &mut finding.solution);
            if let Some(transform) = self.memory.rescues[slot].transform() {
                finding.solution = transform.undo(&finding.solution);
            }
            if let Some(sink) = sink {
                sink(self.puzzles[slot], &finding.solution);
            }
        }
        let wanted = solutions.min(self.request.goal.limit - finding.solutions);
        finding.solutions += wanted;
        self.unreported_solutions += wanted - (self.repeating >> slot & 1);
        self.repeating &= !(1 << slot);
        finding.solutions == self.request.goal.limit
    }

    /// Splits a vector of stalled boards in two each.
    #[inline(always)]
    fn guess<S: Simd, V: Blocks<S>>(&mut self, simd: S, boards: &mut Boards<V>) {
        let (places, lanes) = self.stalled.take::<S, V>(simd, V::LEN);
        gather(simd, &self.memory.store, places, boards);
        let cells = choose(simd, boards);
        let nothing_to_admit = self.admitted == self.request.puzzles.len();
        for lane in 0..lanes {
            let (place, mut cell) = (places[lane] as usize % PLACES, cells[lane] as usize);
            let slot = place % SLOTS;
            let finding = &mut self.request.findings[self.puzzles[slot]];
            let board = &mut self.memory.store[place];
            let mut child = place + SLOTS;
            if Rescue::is_needed(finding) {
                // A count may be shared among slots from its second solution on, and a sink cannot
                // be asked for its first one back.
                let may_restart = finding.solutions < 1 + u64::from(self.request.sink.is_none());
                match self.memory.rescues[slot].advise(
                    board,
                    place,
                    cell,
                    finding.guesses,
                    may_restart,
                ) {
                    Advice::Restart => {
                        self.repeating |= std::mem::take(&mut finding.solutions) << slot;
                        self.store_first_board(slot);
                        self.moving.push(slot);
                        continue;
                    }
                    Advice::Guess(better) => cell = better,
                    Advice::Sweep => {
                        self.moving.push(place);
                        continue;
                    }
                }
            } else if finding.solutions >= 2 && self.request.sink.is_none() {
                // Only a count gets this far, and its order is free: half can go to an idle slot.
                if finding.solutions == self.request.goal.limit {
                    self.free.push(slot);
                    continue;
                }
                if nothing_to_admit && let Some(idle) = self.free.pop() {
                    self.memory.rescues[idle].forget();
                    self.puzzles[idle] = self.puzzles[slot];
                    self.moving.push(place);
                    child = idle;
                }
            }
            finding.guesses += 1;
            self.memory.store[child] = board.split(simd, cell);
            self.moving.push(child);
        }
    }
}
