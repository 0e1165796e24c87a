//! A short cut for puzzles that need few guesses: sweeps on hundreds at once, with a bit of a vector for each.
//!
//! Such a *crowd* goes in step, so it cannot guess, and leaves its unsolved puzzles to the lanes. It deduces
//! nothing that a lane would not before its first guess, so it changes no finding.

mod planes;
mod slicing;

use fearless_simd::prelude::*;
pub use planes::Planes;
use planes::{Swept, Verdict};

use super::memory::{MOST_UNSOLVED, Memory};
use super::transpose::Blocks;
use crate::engine::request::{Finding, Request, Starts, Stopped};
use crate::puzzle::{Grid, set_bits};

/// How many puzzles go straight to the lanes after a crowd that did not pay.
const RESPITE: usize = 1 << 16;

/// The first puzzles of a request. The unsolved ones are listed in [`Memory`], and the finding of each holds
/// the grid to go on from.
#[derive(Clone, Copy, Default)]
pub struct Tried {
    pub puzzles: usize,
    pub solved: usize,
}

const fn crowd_size(lanes: usize) -> usize {
    lanes * u32::BITS as usize
}

/// Tries one crowd after another, for as long as they pay. No board may be in the store.
#[inline(always)]
pub fn solve_in_crowds<S: Simd, V: Blocks<S>>(
    simd: S,
    memory: &mut Memory,
    request: &mut Request<'_>,
) -> Result<Tried, Stopped> {
    let (size, mut tried) = (crowd_size(V::LEN), Tried::default());
    memory.unsolved.clear();
    let (Starts::Givens(puzzles), None) = (request.puzzles, &request.sink) else {
        return Ok(tried);
    };
    while let (0, Some(crowd)) = (memory.respite, puzzles[tried.puzzles..].get(..size))
        && memory.unsolved.len() + size <= MOST_UNSOLVED
    {
        let findings = &mut request.findings[tried.puzzles..][..size];
        let planes = memory.store.as_planes::<S, V>(simd);
        let unsolved = solve(crowd, request.goal.keep_solution, findings, planes);
        members(unsolved).for_each(|puzzle| memory.unsolved.push(tried.puzzles + puzzle));
        let solved = size - count(unsolved);
        tried = Tried { puzzles: tried.puzzles + size, solved: tried.solved + solved };
        memory.respite = if solved < size / 3 { RESPITE } else { 0 };
        (request.watch)(solved as u64)?;
    }
    memory.respite = memory.respite.saturating_sub(puzzles.len() - tried.puzzles);
    Ok(tried)
}

/// Returns those of the `crowd` that are not solved.
#[inline(never)]
fn solve<S: Simd, V: Blocks<S>>(
    crowd: &[Grid],
    keep_solution: bool,
    findings: &mut [Finding],
    planes: &mut Planes<S, V>,
) -> V {
    let (solved, garbled) = planes.simd.vectorize(
        #[inline(always)]
        || {
            slicing::read_givens(crowd, planes);
            sweep_while_it_pays(planes);
            let Verdict { solved, garbled } = planes.verdict();
            // A count needs digits only to give the lanes a start.
            if !keep_solution && count(!solved) < crowd.len() / 8 {
                return (solved, None);
            }
            slicing::write_findings(planes, findings);
            (solved, Some(garbled))
        },
    );
    // No finding has been written. With AVX-512 at hand, the compiler would make slow scatters of this.
    if garbled.is_none() {
        findings.iter_mut().for_each(|finding| (finding.solutions, finding.guesses) = (1, 0));
    }
    members(garbled.unwrap_or(!solved))
        .for_each(|puzzle| findings[puzzle].solution = crowd[puzzle]);
    !solved
}

/// Hidden singles go far by themselves, so naked ones wait until some of the crowd have stalled, and then
/// have every other sweep.
#[inline(always)]
fn sweep_while_it_pays<S: Simd, V: Blocks<S>>(planes: &mut Planes<S, V>) {
    let (size, mut with_naked_singles) = (crowd_size(V::LEN), false);
    loop {
        let Swept { open, moving } = planes.sweep(with_naked_singles);
        let hopeful = if with_naked_singles { moving } else { open };
        if count(hopeful) < size / 8 {
            return;
        }
        with_naked_singles = !with_naked_singles && count(open & !moving) >= size / 16;
    }
}

/// The puzzles whose bits are set.
#[inline(always)]
fn members<S: Simd, V: Blocks<S>>(plane: V) -> impl Iterator<Item = usize> {
    (0..V::LEN).flat_map(move |lane| set_bits(plane[lane]).map(move |bit| crowd_size(lane) + bit))
}

#[inline(always)]
fn count<S: Simd, V: Blocks<S>>(plane: V) -> usize {
    plane.as_slice().iter().map(|bits| bits.count_ones() as usize).sum()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Fallback, u32x4};

    use super::*;
    use crate::engine::{Goal, Solver};
    use crate::puzzle::{CELLS, clash};
    use crate::testing::{EASY, HARD, SPARSE, grids, random};

    fn tried(puzzles: &[Grid], goal: Goal, memory: &mut Memory) -> (Tried, Vec<Finding>) {
        let (mut findings, watch) = (vec![Finding::NOTHING; puzzles.len()], &mut |_| Ok(()));
        let request = &mut Request::new(Starts::Givens(puzzles), goal, &mut findings, watch);
        (solve_in_crowds::<_, u32x4<_>>(Fallback::new(), memory, request).unwrap(), findings)
    }

    #[test]
    fn whole_crowds_solve_most_easy_puzzles() {
        let (Tried { puzzles, solved }, _) =
            tried(&grids(EASY)[..1100], Goal::count(2), &mut Memory::new());
        assert_eq!(puzzles, 1024);
        assert!((900..1024).contains(&solved), "{solved}");
    }

    #[test]
    fn the_lanes_take_over_a_crowds_digits() {
        let puzzles = &grids(SPARSE)[..128];
        for goal in [Goal::solve(false), Goal::count(2)] {
            let memory = &mut Memory::new();
            let (Tried { solved, .. }, findings) = tried(puzzles, goal, memory);
            let is_advanced = |&&index: &&usize| findings[index].solution != puzzles[index];
            let advanced = memory.unsolved.iter().filter(is_advanced).count();
            assert!(solved > 40 && advanced > 40, "{solved}, {advanced}");
        }
    }

    #[test]
    fn a_crowd_hands_on_every_given_of_a_puzzle_that_clashes() {
        let (mut random, mut solver) = (random(1), Solver::new());
        let mut clashing = |easy: &Grid| loop {
            let mut grid = solver.solve(easy).unwrap();
            (0..random.below(90)).for_each(|_| grid.0[random.below(CELLS)] = 0);
            (0..random.below(20))
                .for_each(|_| grid.0[random.below(CELLS)] = 1 + random.below(9) as u8);
            if clash(&grid).is_some() {
                return grid;
            }
        };
        for crowd in grids(EASY).chunks_exact(128) {
            let puzzles = Vec::from_iter(crowd.iter().map(&mut clashing));
            let (Tried { solved, .. }, findings) =
                tried(&puzzles, Goal::solve(false), &mut Memory::new());
            assert_eq!(solved, 0);
            for (puzzle, finding) in puzzles.iter().zip(findings) {
                let is_kept = |cell: usize| [0, finding.solution.0[cell]].contains(&puzzle.0[cell]);
                assert!((0..CELLS).all(is_kept), "{puzzle}");
            }
        }
    }

    #[test]
    fn crowds_stop_before_their_list_of_unsolved_puzzles_would_grow() {
        let (pair, memory) = ([grids(EASY)[0], grids(HARD)[0]], &mut Memory::new());
        let (Tried { puzzles, .. }, _) =
            tried(&pair.repeat(MOST_UNSOLVED + 200), Goal::solve(false), memory);
        assert!((MOST_UNSOLVED..2 * MOST_UNSOLVED).contains(&puzzles), "{puzzles}");
        assert!(memory.unsolved.iter().copied().eq((1..puzzles).step_by(2)));
    }

    #[test]
    fn crowds_rest_for_a_while_after_one_fails() {
        let (easy, memory) = (&grids(EASY)[..1024], &mut Memory::new());
        assert_eq!(tried(&grids(HARD), Goal::solve(false), memory).0.puzzles, 128);
        let rested = (0..100).position(|_| tried(easy, Goal::solve(false), memory).0.puzzles > 0);
        assert_eq!(rested, Some(RESPITE / 1024));
    }
}
