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

use fearless_simd::{Fallback, prelude::*, u32x4};
use fearless_simd_macros::simd;

use super::board::{Board, WORDS};
use super::choose::choose;
use super::endgame::{MOST_OPEN, RECTANGLE, lines_complete, solutions_in_sight};
use super::queue::{Queue, SLOTS, SPARE};
use super::rescue::{Advice, Rescue};
use super::sweep::{clear_peers, open_blanks, sweep};
use super::transpose::{Blocks, PLACES, Store, gather, gather_givens, scatter};
use super::triads::count_triads;
use super::vector::{Boards, MAX_LANES};
use crate::engine::request::{Goal, Request, Starts, Stopped};
use crate::puzzle::{CELLS, Candidates, Grid};

/// Steps between two reports to the batch's watcher: a millisecond or so.
const STEPS_PER_REPORT: u32 = 2048;

/// All the memory that the search needs.
pub struct Memory {
    /// The board at `depth` in `slot`'s stack has the place `depth * SLOTS + slot`.
    store: Box<Store>,
    rescues: Box<[Rescue; SLOTS]>,
    /// A bit for each slot whose rescue is at work. Its stalled boards have their triads counted.
    helped: u64,
    /// Each lane's solutions, on their way to a sink.
    twins: Box<[[Grid; 2]; MAX_LANES]>,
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
    fn forget(&mut self, slots: &[u32]) {
        if self.helped != 0 {
            for slot in slots.iter().map(|&slot| slot as usize % SLOTS) {
                self.rescues[slot].forget();
                self.helped &= !(1 << slot);
            }
        }
    }
}

struct LaneSearch<'a, 'b> {
    memory: &'a mut Memory,
    request: &'a mut Request<'b>,
    /// Each slot's puzzle, as an index into the batch.
    puzzles: [usize; SLOTS],
    admitted: usize,
    unreported_solutions: u64,
    /// The most undecided cells that a board may have for its solutions to be read off it.
    most_open: u32,
    /// A bit for each slot whose search may have restarted.
    restarted: u64,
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
    serve_queues::<S, V>(simd, memory, request)
}

/// The same in plain Rust. That is slow to optimise, and within `#[simd]` it would be optimised twice.
#[inline(never)]
pub fn search_portably(memory: &mut Memory, request: &mut Request<'_>) -> Result<(), Stopped> {
    serve_queues::<_, u32x4<_>>(Fallback::new(), memory, request)
}

#[inline(always)]
fn serve_queues<S: Simd, V: Blocks<S>>(
    simd: S,
    memory: &mut Memory,
    request: &mut Request<'_>,
) -> Result<(), Stopped> {
    let mut search = LaneSearch {
        most_open: match request.goal {
            _ if request.sink.is_some() => RECTANGLE,
            Goal { limit: 1, keep_solution: true } => 0,
            _ => MOST_OPEN,
        },
        restarted: 0,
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
            if !admit {
                gather(simd, &search.memory.store, places, &mut boards);
            } else if let Starts::Givens(puzzles) = search.request.puzzles {
                gather_givens(simd, &puzzles[search.admitted..], &mut boards);
                open_blanks(simd, &mut boards);
                search.admit(&places.as_slice()[..lanes]);
            } else if let Starts::Marks(puzzles) = search.request.puzzles {
                // With a place of their own, the other boards need never have an address.
                let mut marked = [V::splat(simd, 0); WORDS];
                search.admit_marks(simd, &puzzles[search.admitted..][..lanes], places, &mut marked);
                boards = marked;
            }
            search.advance(simd, &mut boards, places, (1 << lanes) - 1);
        }
        search.report()?;
    }
}

/// The lanes whose bits are set.
#[inline(always)]
fn each(mut lanes: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (lanes != 0).then(|| lanes.trailing_zeros() as usize % MAX_LANES);
        lanes &= lanes.wrapping_sub(1);
        lowest
    })
}

impl LaneSearch<'_, '_> {
    fn report(&mut self) -> Result<(), Stopped> {
        (self.request.watch)(std::mem::take(&mut self.unreported_solutions))
    }

    /// Gives the next puzzles these slots.
    #[inline(always)]
    fn admit(&mut self, slots: &[u32]) {
        self.memory.forget(slots);
        let findings = &mut self.request.findings[self.admitted..];
        for ((&slot, finding), puzzle) in slots.iter().zip(findings).zip(self.admitted..) {
            finding.clear();
            self.puzzles[slot as usize % SLOTS] = puzzle;
        }
        self.admitted += slots.len();
    }

    /// Kept out of line, so that the search of givens stays small.
    #[inline(never)]
    fn admit_marks<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        puzzles: &[Candidates],
        slots: V,
        boards: &mut Boards<V>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.admit(&slots.as_slice()[..puzzles.len()]);
                for (marks, &slot) in puzzles.iter().zip(slots.as_slice()) {
                    self.memory.store[slot as usize % SLOTS] = Board::of(marks);
                    let is_foreseen = self.memory.rescues[slot as usize % SLOTS].foresee(marks);
                    self.memory.helped |= u64::from(is_foreseen) << slot;
                }
                gather(simd, &self.memory.store, slots, boards);
                clear_peers(simd, boards);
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

    /// Sweeps the boards for a round, and queues each for what it needs next.
    #[inline(always)]
    fn advance<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &mut Boards<V>,
        places: V,
        used: u64,
    ) {
        // Left to the optimiser, the count's 27 terms would wait on the stack until it is needed.
        let open_before = std::hint::black_box(sweep::<S, V, false>(simd, boards).open);
        let last = sweep::<S, V, true>(simd, boards);
        scatter(boards, places, &mut self.memory.store);
        self.request.sweeps += 2 * u64::from(used.count_ones());

        let mut alive = last.broken.simd_eq(0).to_bitmask() & used;
        let ending = alive & last.open.simd_le(self.most_open).to_bitmask();
        let mut answered = 0;
        if ending != 0 {
            let complete = lines_complete(simd, boards);
            let [single, twins] =
                if self.most_open > 0 { solutions_in_sight(simd, boards) } else { [!0, 0] };
            let mut solved = ending & complete & (single | twins);
            alive &= !solved & !(ending & !complete);
            if self.request.sink.is_some() {
                answered = self.list(simd, places, solved, twins);
                solved = 0;
            }
            for lane in each(solved) {
                let is_done = self.record(simd, places[lane] as usize, 1 + (twins >> lane & 1));
                answered |= u64::from(is_done) << lane;
            }
        }

        // After so little progress, a guess gains more than another round.
        let stalled = alive & (open_before - last.open).simd_le(1).to_bitmask();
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

    /// Splits a vector of stalled boards in two each.
    #[inline(always)]
    fn guess<S: Simd, V: Blocks<S>>(&mut self, simd: S, boards: &mut Boards<V>) {
        let (places, lanes) = self.stalled.take::<S, V>(simd, V::LEN);
        gather(simd, &self.memory.store, places, boards);
        let mut unsplit = (1 << lanes) - 1;
        if self.memory.helped != 0 {
            unsplit &= !self.narrow(simd, boards, places, lanes);
        }
        let cells = choose(simd, boards);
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
            self.memory.store[child] = self.memory.store[place].split(simd, cell);
            self.moving.push(child);
        }
    }
}
