//! What to generate, and which method makes it.

use std::ops::Range;

use super::climb::hard_puzzle;
use super::reduce::{by_singles, reduce};
use super::solutions::random_solutions;
use super::symmetry::Symmetry;
use crate::engine::Search;
use crate::error::Error;
use crate::names::names;
use crate::puzzle::Grid;
use crate::random::Random;

/// How hard generated puzzles are.
///
/// ```
/// assert_eq!("easy".parse::<ninefold::Level>()?, ninefold::Level::Easy);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Falls to naked and hidden singles.
    Easy,
    /// Has no clue to spare, or with a symmetry, no pair of clues.
    #[default]
    Minimal,
    /// Needs many guesses, however it is transformed.
    Hard,
}

names!(Level as "a level" { Easy => "easy", Minimal => "minimal", Hard => "hard" });

/// What puzzles to generate. The same recipe gives the same puzzles on any machine, within a release.
///
/// ```
/// use ninefold::{Level, Recipe, Symmetry};
///
/// let recipe = Recipe::new(7).level(Level::Easy).symmetry(Symmetry::Rotation);
/// assert_ne!(recipe, Recipe::new(7));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Recipe {
    seed: u64,
    level: Level,
    symmetry: Symmetry,
}

impl Recipe {
    /// Minimal puzzles with no symmetry. `seed` decides every random choice.
    pub fn new(seed: u64) -> Self {
        Self { seed, level: Level::default(), symmetry: Symmetry::default() }
    }

    /// How hard they are.
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The pattern that their clues keep.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Resume journals store this, so its wording is fixed.
    pub(crate) fn flags(&self) -> String {
        format!("--seed {} --level {} --symmetry {}", self.seed, self.level, self.symmetry)
    }

    /// The most puzzles worth asking for at once.
    pub(crate) fn batch_size(&self) -> usize {
        match self.level {
            Level::Easy | Level::Minimal => 2048,
            Level::Hard => 1,
        }
    }

    /// The puzzles with these numbers.
    pub(crate) fn make(
        &self,
        numbers: Range<u64>,
        search: &mut Search<'_>,
    ) -> Result<Vec<Grid>, Error> {
        let mut randoms: Vec<Random> =
            numbers.map(|number| Random::new(self.seed, [number, 0, 0])).collect();
        let symmetry = self.symmetry;
        match self.level {
            Level::Easy => {
                let solutions = random_solutions(&mut randoms, search)?;
                let pairs = solutions.iter().zip(&mut randoms);
                Ok(pairs.map(|(solution, random)| by_singles(solution, symmetry, random)).collect())
            }
            Level::Minimal => {
                reduce(&random_solutions(&mut randoms, search)?, symmetry, &mut randoms, search)
            }
            Level::Hard => {
                randoms.iter_mut().map(|random| hard_puzzle(symmetry, random, search)).collect()
            }
        }
    }
}
