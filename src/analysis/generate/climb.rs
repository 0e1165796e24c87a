//! Breeds a hard puzzle: move a clue or two, keep what needs more guesses, and repeat.
//!
//! Guesses vary a lot with how a puzzle happens to be turned, so every score is a mean over random
//! transforms. It counts the guesses that prove the solution unique, in which luck plays less part.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::reduce::{random_minimal, reduce};
use super::symmetry::Symmetry;
use crate::engine::{FreeDigits, Goal, Search};
use crate::error::Error;
use crate::puzzle::{CELLS, Grid, Transform};
use crate::random::Random;

/// The mean guesses that make a puzzle hard. A random minimal puzzle needs about two.
pub const HARD: u64 = 50;
/// Transforms for a score, and for the second opinion that keeps luck from passing a puzzle.
const QUICK: usize = 8;
const CAREFUL: usize = 64;
const STARTS: usize = 256;
const BREEDERS: usize = 16;
const CHILDREN: usize = 1024;
/// Generations with no better breeder after which a family is given up.
const PATIENCE: usize = 12;

pub fn hard_puzzle(
    symmetry: Symmetry,
    random: &mut Random,
    search: &mut Search<'_>,
) -> Result<Grid, Error> {
    loop {
        let mut randoms: Vec<Random> = (0..STARTS).map(|_| random.fork()).collect();
        let starts = random_minimal(symmetry, &mut randoms, search)?;
        if let Some(puzzle) = climb(starts, symmetry, random, search)? {
            return Ok(puzzle);
        }
    }
}

fn climb(
    mut children: Vec<Grid>,
    symmetry: Symmetry,
    random: &mut Random,
    search: &mut Search<'_>,
) -> Result<Option<Grid>, Error> {
    let mut breeders: Vec<(Reverse<u64>, Grid)> = Vec::new();
    let mut seen = HashSet::new();
    let mut barren = 0;
    while barren < PATIENCE {
        // A child's one search stands in for its score, to choose which are worth scoring.
        let bar = breeders.get(BREEDERS - 1).map_or(0, |(Reverse(total), _)| *total);
        let findings = search.run(&children, Goal::solve(true))?;
        let promising = children
            .iter()
            .zip(findings)
            .filter(|(_, finding)| finding.solutions == 1 && finding.guesses * QUICK as u64 >= bar);
        let promising = promising.map(|(&child, finding)| [child, finding.solution]);
        let promising = Vec::from_iter(promising.filter(|&[child, _]| seen.insert(child)));
        let mut randoms: Vec<Random> = promising.iter().map(|_| random.fork()).collect();
        let promising = reduce(promising, symmetry, &mut randoms, search)?;

        barren += 1;
        for (total, child) in
            total_guesses(&promising, QUICK, random, search)?.into_iter().zip(promising)
        {
            if total >= HARD * QUICK as u64
                && total_guesses(&[child], CAREFUL, random, search)?[0] >= HARD * CAREFUL as u64
            {
                return Ok(Some(child));
            }
            if (total > bar || breeders.len() < BREEDERS)
                && breeders.iter().all(|(_, breeder)| *breeder != child)
            {
                breeders.push((Reverse(total), child));
                barren = 0;
            }
        }
        breeders.sort_unstable();
        breeders.truncate(BREEDERS);
        children.clear();
        for _ in 0..CHILDREN {
            let (_, parent) = breeders[random.below(breeders.len())];
            children.extend(mutate(&parent, symmetry, random));
        }
    }
    Ok(None)
}

/// Each puzzle's guesses, summed over `transforms` random equivalents.
fn total_guesses(
    puzzles: &[Grid],
    transforms: usize,
    random: &mut Random,
    search: &mut Search<'_>,
) -> Result<Vec<u64>, Error> {
    let repeated = puzzles.iter().flat_map(|puzzle| std::iter::repeat_n(puzzle, transforms));
    let equivalents: Vec<Grid> =
        repeated.map(|puzzle| Transform::random(random).apply(puzzle)).collect();
    let findings = search.run(&equivalents, Goal::solve(true))?;
    Ok(findings
        .chunks(transforms)
        .map(|findings| findings.iter().map(|finding| finding.guesses).sum())
        .collect())
}

/// Takes a pair of clues away and adds one. `None` if a cell has no digit left to take.
fn mutate(parent: &Grid, symmetry: Symmetry, random: &mut Random) -> Option<Grid> {
    let mut state = FreeDigits::new(parent)?;
    for cell in random_pair(&state, false, symmetry, random) {
        state.clear(cell);
    }
    for cell in random_pair(&state, true, symmetry, random) {
        state.clear(cell);
        let mut candidates = state.candidates(cell);
        state.place(cell, candidates.nth(random.below(candidates.size().into()))?);
    }
    Some(*state.grid())
}

fn random_pair(
    state: &FreeDigits,
    blank: bool,
    symmetry: Symmetry,
    random: &mut Random,
) -> [usize; 2] {
    loop {
        let cell = random.below(CELLS);
        if (state.grid().0[cell] == 0) == blank {
            return symmetry.pair(cell);
        }
    }
}
