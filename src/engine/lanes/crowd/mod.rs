//! A short cut for easy puzzles: one round of sweeps on hundreds at once, with a bit of a vector for each.
//!
//! Such a *crowd* goes in step, so it cannot guess, and a puzzle that it leaves unsolved starts again in a
//! lane. It deduces nothing that a lane's first round would not, so it changes no finding.

mod planes;
mod slicing;

use fearless_simd::prelude::*;
pub use planes::Planes;

use super::memory::Memory;
use super::transpose::Blocks;
use crate::engine::request::{Finding, Request, Starts, Stopped};
use crate::puzzle::{Grid, set_bits};

/// How many puzzles go straight to the lanes after a crowd that did not pay.
const RESPITE: usize = 1 << 16;

/// The first puzzles of a request. Each has the finding of a solved puzzle, or else an empty one.
#[derive(Clone, Copy, Default)]
pub struct Tried {
    pub puzzles: usize,
    pub solved: usize,
}

const fn crowd_size(lanes: usize) -> usize {
    lanes * u32::BITS as usize
}

/// Tries one crowd after another, for as long as they pay. No board may be in the store.
#[inline(never)]
pub fn solve_in_crowds<S: Simd, V: Blocks<S>>(
    simd: S,
    memory: &mut Memory,
    request: &mut Request<'_>,
) -> Result<Tried, Stopped> {
    let (size, mut tried) = (crowd_size(V::LEN), Tried::default());
    let (Starts::Givens(puzzles), None) = (request.puzzles, &request.sink) else {
        return Ok(tried);
    };
    let planes = memory.store.as_planes::<S, V>(simd);
    for (crowd, findings) in puzzles.chunks_exact(size).zip(request.findings.chunks_mut(size)) {
        if memory.respite > 0 {
            break;
        }
        let solved = solve(crowd, request.goal.keep_solution, findings, planes);
        tried = Tried { puzzles: tried.puzzles + size, solved: tried.solved + solved };
        memory.respite = if solved < size * 3 / 4 { RESPITE } else { 0 };
        request.sweeps += 2 * solved as u64;
        (request.watch)(solved as u64)?;
    }
    memory.respite = memory.respite.saturating_sub(puzzles.len() - tried.puzzles);
    Ok(tried)
}

/// Returns how many of the `crowd` are solved.
fn solve<S: Simd, V: Blocks<S>>(
    crowd: &[Grid],
    keep_solution: bool,
    findings: &mut [Finding],
    planes: &mut Planes<S, V>,
) -> usize {
    let solved = planes.simd.vectorize(
        #[inline(always)]
        || {
            slicing::read_givens(crowd, planes);
            planes.open_blanks();
            planes.round();
            let solved = planes.solved();
            if keep_solution {
                slicing::write_findings(planes, findings);
            }
            solved
        },
    );
    // With AVX-512 at hand, the compiler would make slow scatters of this.
    if !keep_solution {
        findings.iter_mut().for_each(|finding| (finding.solutions, finding.guesses) = (1, 0));
    }
    for (findings, &solved) in findings.chunks_mut(crowd_size(1)).zip(solved.as_slice()) {
        set_bits(!solved).for_each(|unsolved| findings[unsolved].clear());
    }
    solved.as_slice().iter().map(|bits| bits.count_ones() as usize).sum()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Fallback, u32x4};

    use super::*;
    use crate::engine::Goal;
    use crate::testing::{EASY, MINIMAL, grids};

    fn tried(puzzles: &[Grid], memory: &mut Memory) -> Tried {
        let (findings, watch) = (&mut vec![Finding::NOTHING; puzzles.len()], &mut |_| Ok(()));
        let request = &mut Request::new(Starts::Givens(puzzles), Goal::count(2), findings, watch);
        solve_in_crowds::<_, u32x4<_>>(Fallback::new(), memory, request).unwrap()
    }

    #[test]
    fn whole_crowds_solve_most_easy_puzzles() {
        let Tried { puzzles, solved } = tried(&grids(EASY)[..1100], &mut Memory::new());
        assert_eq!(puzzles, 1024);
        assert!((900..1024).contains(&solved), "{solved}");
    }

    #[test]
    fn crowds_rest_for_a_while_after_one_fails() {
        let (easy, memory) = (&grids(EASY)[..1024], &mut Memory::new());
        assert_eq!(tried(&grids(MINIMAL)[..1024], memory).puzzles, 128);
        let rested = (0..100).position(|_| tried(easy, memory).puzzles > 0);
        assert_eq!(rested, Some(RESPITE / 1024));
    }
}
