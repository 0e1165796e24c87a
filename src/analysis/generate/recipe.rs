//! What to generate, and which method makes it.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::climb::hard_puzzle;
use super::level::Level;
use super::order::Order;
use super::reduce::{by_singles, random_minimal};
use super::solutions::random_solutions;
use super::symmetry::Symmetry;
use crate::analysis::rating::Rating;
use crate::analysis::specimens::Specimens;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::puzzle::Grid;
use crate::random::Random;

/// Enough drafts to fill the lanes.
const ROUND: usize = 128;

/// What puzzles to generate. The same recipe gives the same puzzles on any machine, within a release.
///
/// ```
/// use ninefold::{Level, Recipe, Symmetry};
///
/// let recipe = Recipe::new(7).level(Level::Easy).symmetry(Symmetry::Rotation);
/// assert_ne!(recipe, Recipe::new(7));
/// let for_a_book = Recipe::new(7).clues(26..=30).rating("2.6".parse()?..="4.4".parse()?);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Recipe {
    seed: u64,
    symmetry: Symmetry,
    order: Order,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        self.flags() == other.flags()
    }
}

impl Eq for Recipe {}

impl Recipe {
    /// Minimal puzzles with no symmetry. `seed` decides every random choice.
    pub fn new(seed: u64) -> Self {
        Self { seed, symmetry: Symmetry::default(), order: Order::default() }
    }

    /// How hard they are.
    pub fn level(mut self, level: Level) -> Self {
        self.order.level = Some(level);
        self
    }

    /// The pattern that their clues keep.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// How many clues they have. Clues are added for this, unless the level is set to minimal or hard.
    pub fn clues(mut self, clues: RangeInclusive<usize>) -> Self {
        self.order.clues = Some(clues);
        self
    }

    /// Their rating. An order that no puzzle can meet is an error when it is run.
    pub fn rating(mut self, rating: RangeInclusive<Rating>) -> Self {
        self.order.rating = Some(rating);
        self
    }

    /// Resume journals store this, so its wording is fixed.
    pub(crate) fn flags(&self) -> String {
        let Order { level, clues, rating } = &self.order;
        let level = level.or(self.order.is_plain().then(Level::default));
        let flags = [
            level.map(|level| format!(" --level {level}")),
            Some(format!(" --symmetry {}", self.symmetry)),
            clues.as_ref().map(|it| format!(" --clues {}..{}", it.start(), it.end())),
            rating.as_ref().map(|it| format!(" --rating {}..{}", it.start(), it.end())),
        ];
        flags.into_iter().flatten().fold(format!("--seed {}", self.seed), |all, flag| all + &flag)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        self.order.check()
    }

    /// Whether a puzzle may take any number of drafts.
    pub(crate) fn is_selective(&self) -> bool {
        !self.order.is_plain()
    }

    /// The most puzzles worth asking for at once.
    pub(crate) fn batch_size(&self) -> usize {
        if self.order.level == Some(Level::Hard) { 1 } else { 2048 }
    }

    /// The puzzles with these numbers. Each is the first of its own drafts that meets the order, and
    /// `tried` counts those.
    pub(crate) fn make(
        &self,
        numbers: Range<u64>,
        tried: &AtomicU64,
        search: &mut Search<'_>,
    ) -> Result<Vec<Grid>, Error> {
        let stream = |number, attempt| Random::new(self.seed, [number, attempt, 0]);
        if self.order.is_plain() {
            return self.drafts(&mut Vec::from_iter(numbers.map(|it| stream(it, 0))), search);
        }
        self.check().map_err(Error::Usage)?;
        let (mut made, mut attempts) = (Vec::from_iter(numbers.clone().map(|_| None)), 0..0);
        while let open @ 1.. = made.iter().filter(|it| it.is_none()).count() {
            // The longer a search has taken, the more drafts for each puzzle are worth making at once.
            let width = (ROUND.min(self.batch_size()) / open) as u64;
            attempts = attempts.end..attempts.end + width.min(attempts.end).max(1);
            let waiting = numbers.clone().zip(&made).filter(|(_, made)| made.is_none());
            let mut randoms = Vec::from_iter(
                waiting.flat_map(|(number, _)| attempts.clone().map(move |it| stream(number, it))),
            );
            let drafts = self.drafts(&mut randoms, search)?;
            let findings = search.run(&drafts, Goal::solve(false))?;
            let solved = Vec::from_iter(
                drafts.iter().zip(findings).map(|(&it, found)| [it, found.solution]),
            );
            let (each, waiting) = (solved.len() / open, made.iter_mut().filter(|it| it.is_none()));
            for ((made, drafts), randoms) in
                waiting.zip(solved.chunks(each)).zip(randoms.chunks_mut(each))
            {
                let mut fitted = drafts.iter().zip(randoms).filter_map(|(&draft, random)| {
                    tried.fetch_add(1, Relaxed);
                    self.fit(draft, random, search).transpose()
                });
                *made = fitted.next().transpose()?;
            }
        }
        Ok(made.into_iter().flatten().collect())
    }

    fn fit(
        &self,
        draft: [Grid; 2],
        random: &mut Random,
        search: &mut Search<'_>,
    ) -> Result<Option<Grid>, Error> {
        let fitted = self.order.fit(draft, self.symmetry, random, search.cancel())?;
        let (Some(puzzle), Some(wanted)) = (fitted, &self.order.rating) else { return Ok(fitted) };
        // What counts is the canonical form's rating, which once in a long while is another.
        let is_rated = Specimens::of(&[puzzle], search)?.are_rated(wanted, search.cancel())?;
        Ok(fitted.filter(|_| is_rated == [Some(true)]))
    }

    fn drafts(&self, randoms: &mut [Random], search: &mut Search<'_>) -> Result<Vec<Grid>, Error> {
        let symmetry = self.symmetry;
        match self.order.level {
            // This is quicker, but leaves too many clues for some orders.
            Some(Level::Easy) if self.order.is_plain() => {
                let solutions = random_solutions(randoms, search)?;
                let pairs = solutions.iter().zip(randoms);
                Ok(pairs.map(|(solution, random)| by_singles(solution, symmetry, random)).collect())
            }
            Some(Level::Hard) => {
                randoms.iter_mut().map(|it| hard_puzzle(symmetry, it, search)).collect()
            }
            _ => random_minimal(symmetry, randoms, search),
        }
    }
}
