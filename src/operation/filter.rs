//! `filter`: the header, and the records that pass some tests.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::contract::{Needs, Operation};
use super::kind::Kind;
use super::stint::Stint;
use crate::analysis::{Rating, Specimens, are_minimal};
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::puzzle::Grid;
use crate::read::{Batch, Content, Outline};
use crate::write::{Answers, Chosen, Output};

/// The tests of [`Job::filter_by`](crate::Job::filter_by). A record must pass all that are given.
///
/// ```
/// use ninefold::{Criteria, Input, Job, Kind};
///
/// let (criteria, mut kept) = (Criteria::new().kinds(&[Kind::Unique]).clues(17..=81), Vec::new());
/// Job::filter_by(criteria).run([Input::file("data/hard.txt")], &mut kept)?;
/// assert_eq!(kept.len(), 500 * 82);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Criteria {
    kinds: Option<BTreeSet<Kind>>,
    clues: Option<RangeInclusive<usize>>,
    rating: Option<RangeInclusive<Rating>>,
    minimal: bool,
}

impl Criteria {
    /// With no tests.
    pub fn new() -> Self {
        Self::default()
    }

    /// The record is of one of these kinds.
    pub fn kinds(self, kinds: &[Kind]) -> Self {
        Self { kinds: Some(kinds.iter().copied().collect()), ..self }
    }

    /// It is a puzzle with so many givens.
    pub fn clues(self, clues: RangeInclusive<usize>) -> Self {
        Self { clues: Some(clues), ..self }
    }

    /// It is a puzzle with one solution, and such a rating. [`Rating::MAX`] leaves the end open.
    pub fn rating(self, rating: RangeInclusive<Rating>) -> Self {
        Self { rating: Some(rating), ..self }
    }

    /// It is a puzzle with one solution, and no clue to spare.
    pub fn minimal(self) -> Self {
        Self { minimal: true, ..self }
    }

    /// Whether there is a test that only a puzzle of givens can pass.
    fn needs_givens(&self) -> bool {
        self.clues.is_some() || self.rating.is_some() || self.minimal
    }
}

pub struct Filter(pub Criteria);

impl Operation for Filter {
    fn command(&self) -> String {
        let Criteria { kinds, clues, rating, minimal } = &self.0;
        let names = |kinds: &BTreeSet<Kind>| Vec::from_iter(kinds.iter().map(|kind| kind.name()));
        let flags = [
            kinds.as_ref().map(|kinds| format!(" --keep {}", names(kinds).join(","))),
            clues.as_ref().map(|clues| format!(" --clues {}..{}", clues.start(), clues.end())),
            rating.as_ref().map(|it| format!(" --rating {}..{}", it.start(), it.end())),
            minimal.then(|| " --minimal".into()),
        ];
        flags.into_iter().flatten().fold("filter".into(), |command, flag| command + &flag)
    }

    fn needs(&self) -> Needs {
        let needs = if self.0.rating.is_some() { Needs::uneven() } else { Needs::default() };
        Needs { takes_marks: !self.0.needs_givens(), ..needs }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Records)
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let (Criteria { kinds, clues, rating, minimal }, puzzles) =
            (&self.0, &batch.records.puzzles);
        let mut passes = vec![true; puzzles.len()];
        if let Some(clues) = clues {
            passes
                .iter_mut()
                .zip(puzzles)
                .for_each(|(passes, it)| *passes = clues.contains(&it.clues()));
        }
        if kinds.is_some() || rating.is_some() || *minimal {
            let findings =
                stint.search(batch, search, Goal { limit: 2, keep_solution: *minimal })?;
            for (passes, finding) in passes.iter_mut().zip(findings) {
                *passes &= kinds.as_ref().is_none_or(|kinds| kinds.contains(&Kind::of(finding)));
            }
            if *minimal {
                let findings = passing(&passes, findings);
                narrow(&mut passes, puzzles, |left| are_minimal(left, &findings, search))?;
            }
        }
        if let Some(wanted) = rating {
            narrow(&mut passes, puzzles, |left| {
                let are_rated = Specimens::of(left, search)?.are_rated(wanted, search.cancel())?;
                Ok(are_rated.into_iter().map(|it| it == Some(true)).collect())
            })?;
        }
        let keeps_invalid =
            !self.0.needs_givens() && kinds.as_ref().is_none_or(|it| it.contains(&Kind::Invalid));
        Ok(Answers::chosen(Chosen::all(batch.records, |record, puzzle| match record.content {
            Content::Header { repeat } => !repeat,
            _ => puzzle.map_or(keeps_invalid, |index| passes[index]),
        })))
    }
}

fn passing<T: Copy>(passes: &[bool], all: &[T]) -> Vec<T> {
    all.iter().zip(passes).filter_map(|(&it, passes)| passes.then_some(it)).collect()
}

/// Puts a costly test to just those puzzles that have passed so far.
fn narrow(
    passes: &mut [bool],
    puzzles: &[Grid],
    test: impl FnOnce(&[Grid]) -> Result<Vec<bool>, Error>,
) -> Result<(), Error> {
    let results = test(&passing(passes, puzzles))?;
    passes.iter_mut().filter(|passes| **passes).zip(results).for_each(|(it, result)| *it = result);
    Ok(())
}
