//! The depth-first searches of many puzzles, interleaved so that every vector is full.
//!
//! Each puzzle in flight owns a *slot*, with a stack of boards. The slot's top board waits in one of
//! four queues, and each step serves a queue that can fill a vector:
//!
//! ```text
//! free ──admit──▶ moving ──sweep──▶ stalled ──guess, push──▶ moving
//!                            ├────▶ moving     (cells are still being decided)
//!                            ├────▶ ending ──judge──▶ solved, dead, stalled or moving
//!                            └────▶ dead or solved: pop, to moving or to free
//! ```
//!
//! A board's course depends on that board alone, so answers do not depend on the vector width.

mod answer;
mod guess;
mod team;

use answer::reads_off_lanes;
use fearless_simd::{Fallback, prelude::*, u32x4};
use fearless_simd_macros::simd;
use team::Team;

use super::board::{Board, WORDS};
use super::crowd::{Tried, solve_in_crowds};
use super::digits::gather_givens;
use super::endgame::{MOST_OPEN, RECTANGLE};
use super::memory::{Memory, PLACES};
use super::queue::{Queue, SLOTS};
use super::scout::scout;
use super::sweep::{Round, clear_peers, open_blanks, round};
use super::transpose::{Blocks, gather, scatter};
use super::vector::{Boards, MAX_LANES};
use crate::engine::request::{Goal, Request, Starts, Stopped};
use crate::puzzle::{Candidates, Grid, set_bits};

/// Steps between two reports to the batch's watcher: a millisecond or so.
const STEPS_PER_REPORT: u32 = 2048;
/// Added to the place of a board that a leap has made. It likely has many solutions, and guesses again sooner.
const HASTY: u32 = PLACES as u32;
/// Added to the place of a puzzle whose first guess must wait until no deduction is left. Every order of
/// deductions ends at the same board, so a crowd may make the first ones and change no finding.
const PATIENT: u32 = 2 * HASTY;
/// Added to the place of an ending board that has also stalled.
const STALLED: u32 = 2 * PATIENT;
/// Takes all three off.
const UNMARKED: u32 = HASTY - 1;

struct LaneSearch<'a, 'b> {
    memory: &'a mut Memory,
    request: &'a mut Request<'b>,
    /// Each slot's puzzle, as an index into the batch. The spare's is always the first.
    puzzles: [usize; SLOTS],
    tried: Tried,
    /// How many are still to be admitted.
    waiting: usize,
    unreported_solutions: u64,
    /// The most undecided cells that a board may have for its solutions to be read off it.
    most_open: u32,
    /// Whether a board may get several guesses at once. That changes which solution comes first.
    may_leap: bool,
    /// A bit for each slot whose search may have restarted.
    restarted: u64,
    /// A bit for each slot whose search has restarted, and will find a reported solution again.
    repeating: u64,
    team: Option<Team>,
    free: Queue,
    moving: Queue,
    stalled: Queue,
    ending: Queue,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Admit,
    Sweep,
    Guess,
    Judge,
}

/// What is known of the boards in a vector, with a bit for each lane.
#[derive(Clone, Copy)]
struct Fates {
    used: u64,
    /// Neither dead nor solved.
    alive: u64,
    /// So nearly full that their solutions may be in sight.
    ending: u64,
    /// Known to have no undecided cell.
    full: u64,
    /// Making so little progress that a guess gains more than another round.
    stalled: u64,
    /// Their puzzles need no more search.
    answered: u64,
}

impl Fates {
    /// Of boards from the queue of ending ones, whose `places` lose their marks.
    #[inline(always)]
    fn of_ending<S: Simd, V: Blocks<S>>(places: &mut V, used: u64, are_full: bool) -> Self {
        let stalled = places.simd_ge(STALLED).to_bitmask();
        *places &= !STALLED;
        Self {
            used,
            alive: used,
            ending: used,
            full: if are_full { used } else { 0 },
            stalled,
            answered: 0,
        }
    }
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

/// Unoptimised, this and its steps have frames of their own, or together they would overflow a small stack.
#[cfg_attr(not(unoptimised), inline(always))]
fn serve_queues<S: Simd, V: Blocks<S>>(
    simd: S,
    memory: &mut Memory,
    request: &mut Request<'_>,
) -> Result<(), Stopped> {
    let mut scouted = None;
    if let Some(puzzle) = request.lone_puzzle() {
        let finding = &mut request.findings[0];
        scouted = scout(simd, &mut memory.store, puzzle, request.goal.limit, finding);
        if scouted.is_none() {
            return (request.watch)(finding.solutions);
        }
    }
    let tried = solve_in_crowds::<S, V>(simd, memory, request)?;
    let mut search = LaneSearch {
        most_open: match request.goal {
            _ if request.sink.is_some() => RECTANGLE,
            Goal { limit: 1, keep_solution: true } => 0,
            _ => MOST_OPEN,
        },
        may_leap: !request.goal.keep_solution && request.sink.is_none(),
        restarted: 0,
        team: None,
        memory,
        request,
        puzzles: [0; SLOTS],
        tried,
        waiting: 0,
        unreported_solutions: 0,
        repeating: 0,
        free: Queue::EMPTY,
        moving: Queue::EMPTY,
        stalled: Queue::EMPTY,
        ending: Queue::EMPTY,
    };
    match scouted {
        Some(top) => search.start_as_team(top, V::LEN),
        None => search.start_over(V::LEN),
    }
    let mut boards = [V::splat(simd, 0); WORDS];
    loop {
        for _ in 0..STEPS_PER_REPORT {
            let step = search.next_step(V::LEN);
            let (mut places, lanes) = match step {
                Step::Admit => search.free.take::<S, V>(simd, search.waiting),
                Step::Sweep => search.moving.take(simd, V::LEN),
                Step::Guess => search.stalled.take(simd, V::LEN),
                Step::Judge => search.ending.take(simd, V::LEN),
            };
            if lanes == 0 {
                return search.report();
            }
            if step != Step::Admit {
                gather(simd, &search.memory.store, places, &mut boards);
            } else if let Starts::Givens(puzzles) = search.request.puzzles {
                search.admit(&places.as_slice()[..lanes]);
                let grids = unroll!(lane in 16 => search.start(puzzles, places[lane % V::LEN]));
                gather_givens(simd, grids, &mut boards);
                open_blanks(simd, &mut boards);
                if search.request.sink.is_none() {
                    places |= PATIENT;
                }
            } else if let Starts::Marks(puzzles) = search.request.puzzles {
                // With a place of their own, the other boards need never have an address.
                let mut marked = [V::splat(simd, 0); WORDS];
                search.admit_marks(
                    simd,
                    &puzzles[search.admitted()..][..lanes],
                    places,
                    &mut marked,
                );
                boards = marked;
            }
            let mut to_split = (1 << lanes) - 1;
            if step != Step::Guess {
                let mut fates = match step {
                    Step::Judge => Fates::of_ending(&mut places, to_split, search.most_open == 0),
                    _ => search.sweep(simd, &mut boards, places, to_split),
                };
                // Judging costs the same for one lane as for all, so a few boards wait for others.
                let may_wait = if search.team.is_some() { 0 } else { lanes as u32 / 2 };
                if fates.ending.count_ones() > may_wait {
                    search.judge(simd, &boards, places, &mut fates);
                }
                to_split = search.requeue(simd, places, fates);
            }
            if to_split != 0 {
                search.guess(simd, &boards, places, to_split);
            }
        }
        search.report()?;
    }
}

/// The lanes whose bits are set.
#[inline(always)]
fn each(lanes: u64) -> impl Iterator<Item = usize> {
    set_bits(lanes).map(|lane| lane % MAX_LANES)
}

impl LaneSearch<'_, '_> {
    /// Frees every slot, and goes back to the first puzzle.
    #[inline(always)]
    fn start_over(&mut self, lanes: usize) {
        self.unreported_solutions = 0;
        self.waiting = self.request.puzzles.len() - self.tried.solved;
        let queues = [&mut self.free, &mut self.moving, &mut self.stalled, &mut self.ending];
        // With so many slots, one queue can always fill a vector.
        let slots = queues.len() * (lanes - 1) + 1;
        queues.into_iter().for_each(Queue::clear);
        (0..slots).for_each(|slot| self.free.push(slot));
    }

    /// Serves a queue that can fill a vector, or else the longest.
    #[inline(always)]
    fn next_step(&self, lanes: usize) -> Step {
        if self.waiting > 0 && self.free.len() >= lanes {
            Step::Admit
        } else if self.ending.len() > self.moving.len().max(self.stalled.len()).min(lanes - 1) {
            Step::Judge
        } else if self.stalled.len() > self.moving.len().min(lanes - 1) {
            Step::Guess
        } else {
            Step::Sweep
        }
    }

    fn report(&mut self) -> Result<(), Stopped> {
        (self.request.watch)(std::mem::take(&mut self.unreported_solutions))
    }

    #[inline(always)]
    fn admitted(&self) -> usize {
        self.request.puzzles.len() - self.tried.solved - self.waiting
    }

    /// Gives these slots to the next puzzles that no crowd has solved.
    #[inline(always)]
    fn admit(&mut self, slots: &[u32]) {
        self.memory.forget(slots);
        for (number, &slot) in (self.admitted()..).zip(slots) {
            let puzzle = *self.memory.unsolved.get(number).unwrap_or(&(number + self.tried.solved));
            self.request.findings[puzzle].clear();
            self.puzzles[slot as usize % SLOTS] = puzzle;
        }
        self.waiting -= slots.len();
    }

    /// The grid that a slot's puzzle starts from: as it was given, or as a crowd has left it.
    #[inline(always)]
    fn start<'a>(&'a self, puzzles: &'a [Grid], slot: u32) -> &'a Grid {
        match self.puzzles[slot as usize % SLOTS] {
            index if index < self.tried.puzzles => &self.request.findings[index].solution,
            index => &puzzles[index],
        }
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

    /// Sweeps the boards for as many rounds as all keep moving, and stores them if they may be needed.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sweep<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        boards: &mut Boards<V>,
        places: V,
        used: u64,
    ) -> Fates {
        // A board has stalled when a sweep decides so few cells.
        let little = places.simd_ge(HASTY).select(V::splat(simd, 3), V::splat(simd, 1));
        let little = places.simd_ge(PATIENT).select(V::splat(simd, 0), little);
        loop {
            let Round { open, progress, broken } = round(simd, boards);
            self.request.sweeps += 2 * u64::from(used.count_ones());
            let alive = used & broken.simd_eq(0).to_bitmask();
            let ending = alive & open.simd_le(self.most_open).to_bitmask();
            let stalled = progress.simd_le(little).to_bitmask();
            if alive & !(ending | stalled) != used {
                // Full boards that are read off the lanes at once will not be needed again.
                if ending != used || !reads_off_lanes(V::LEN) || !self.wants_only_solutions() {
                    scatter(boards, places, &mut self.memory.store);
                }
                let full = open.simd_eq(0).to_bitmask();
                return Fates { used, alive, ending, full, stalled, answered: 0 };
            }
        }
    }

    /// Queues each board for what it needs next. A team has no others to wait for, so the lanes of its
    /// stalled boards are returned instead.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn requeue<S: Simd, V: Blocks<S>>(&mut self, simd: S, places: V, fates: Fates) -> u64 {
        let Fates { used, alive, ending, stalled, answered, .. } = fates;
        let marked = V::Mask::from_bitmask(simd, stalled).select(places | STALLED, places);
        let (popped, stalled) = (used & !alive, alive & stalled & !ending);
        let unmarked = places & UNMARKED;
        let freed = answered | popped & unmarked.simd_lt(SLOTS as u32).to_bitmask();
        let tops = V::Mask::from_bitmask(simd, popped).select(unmarked - SLOTS as u32, places);
        self.free.push_lanes(places & (SLOTS as u32 - 1), freed);
        self.ending.push_lanes(marked, ending);
        self.moving.push_lanes(tops, used & !(freed | ending | stalled));
        if self.team.is_some() {
            return stalled;
        }
        self.stalled.push_lanes(places, stalled);
        0
    }
}
