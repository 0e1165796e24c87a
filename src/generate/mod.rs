//! New puzzles, each with exactly one solution.
//!
//! Puzzle number `n` depends only on the recipe and on `n`, so a seed gives the same puzzles however
//! the work is divided. Each is cut from its own random solution, and there are 6.7e21 of those.

mod climb;
mod reduce;
mod symmetry;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

pub use symmetry::Symmetry;

use crate::engine::{Crew, Finding, Goal};
use crate::grid::CELLS_OF;
use crate::random::Random;
use crate::transform::Transform;
use crate::{Cancel, Error, Grid};

/// How hard the puzzles are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Level {
    /// Falls to naked and hidden singles
    Easy,
    /// Has no clue to spare, or with a symmetry, no pair of clues
    Minimal,
    /// Needs many guesses, however it is transformed
    Hard,
}

/// What to generate.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Decides every random choice.
    pub seed: u64,
    /// How hard.
    pub level: Level,
    /// The pattern that the clues keep.
    pub symmetry: Symmetry,
}

/// The lane search, for whole batches.
struct Tester<'a> {
    crew: &'a Crew,
    cancel: &'a Cancel,
    findings: Vec<Finding>,
}

impl Tester<'_> {
    fn search(&mut self, puzzles: &[Grid], goal: Goal) -> Result<&[Finding], Error> {
        self.findings.resize(puzzles.len(), Finding::NOTHING);
        self.crew.search(puzzles, goal, &mut self.findings, self.cancel)?;
        Ok(&self.findings)
    }

    /// A random solution for each stream. The boxes on a diagonal cannot clash, and always have one.
    fn solutions(&mut self, randoms: &mut [Random]) -> Result<Vec<Grid>, Error> {
        let starts = randoms.iter_mut().map(|random| {
            let mut grid = Grid::EMPTY;
            for cells in [18, 22, 26].map(|unit| CELLS_OF[unit]) {
                cells
                    .into_iter()
                    .zip(random.order::<9>(1))
                    .for_each(|(cell, digit)| grid.0[usize::from(cell)] = digit);
            }
            grid
        });
        let findings = self.search(&starts.collect::<Vec<_>>(), Goal::solve(false))?;
        Ok(findings
            .iter()
            .zip(randoms)
            .map(|(finding, random)| Transform::random(random).apply(&finding.solution))
            .collect())
    }
}

impl Recipe {
    /// The most puzzles worth asking for at once.
    pub fn batch_size(self) -> usize {
        match self.level {
            Level::Easy | Level::Minimal => 2048,
            Level::Hard => 1,
        }
    }

    /// The puzzles with these numbers, made on the calling thread. `crew` must search on the CPU's lanes.
    pub fn generate(
        self,
        numbers: Range<u64>,
        crew: &Crew,
        cancel: &Cancel,
    ) -> Result<Vec<Grid>, Error> {
        let tester = &mut Tester { crew, cancel, findings: Vec::new() };
        let mut randoms: Vec<Random> =
            numbers.map(|number| Random::new(self.seed, [number, 0, 0])).collect();
        match self.level {
            Level::Easy => {
                let solutions = tester.solutions(&mut randoms)?;
                Ok(solutions
                    .iter()
                    .zip(&mut randoms)
                    .map(|(solution, random)| reduce::by_singles(solution, self.symmetry, random))
                    .collect())
            }
            Level::Minimal => reduce::reduce(
                &tester.solutions(&mut randoms)?,
                self.symmetry,
                &mut randoms,
                tester,
            ),
            Level::Hard => randoms
                .iter_mut()
                .map(|random| climb::hard_puzzle(self.symmetry, random, tester))
                .collect(),
        }
    }
}

/// As flags. Resume journals store this, so its wording is fixed.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, level, symmetry } = self;
        f.write_str(
            &format!("--seed {seed} --level {level:?} --symmetry {symmetry:?}").to_lowercase(),
        )
    }
}
