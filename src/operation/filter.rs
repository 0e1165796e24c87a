//! `filter`: the header, and the records that pass some tests.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::contract::{Needs, Operation};
use super::kind::Kind;
use super::stint::Stint;
use crate::engine::{Goal, Search};
use crate::error::Error;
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

    /// Whether there is a test that only a puzzle of givens can pass.
    fn needs_givens(&self) -> bool {
        self.clues.is_some()
    }
}

pub struct Filter(pub Criteria);

impl Operation for Filter {
    fn command(&self) -> String {
        let Criteria { kinds, clues } = &self.0;
        let names = |kinds: &BTreeSet<Kind>| Vec::from_iter(kinds.iter().map(|kind| kind.name()));
        let flags = [
            kinds.as_ref().map(|kinds| format!(" --keep {}", names(kinds).join(","))),
            clues.as_ref().map(|clues| format!(" --clues {}..{}", clues.start(), clues.end())),
        ];
        flags.into_iter().flatten().fold("filter".into(), |command, flag| command + &flag)
    }

    fn needs(&self) -> Needs {
        Needs { takes_marks: !self.0.needs_givens(), ..Needs::default() }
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
        let (Criteria { kinds, clues }, puzzles) = (&self.0, &batch.records.puzzles);
        let mut passes = vec![true; puzzles.len()];
        if let Some(clues) = clues {
            passes
                .iter_mut()
                .zip(puzzles)
                .for_each(|(passes, it)| *passes = clues.contains(&it.clues()));
        }
        if let Some(kinds) = kinds {
            let findings = stint.search(batch, search, Goal::count(2))?;
            passes
                .iter_mut()
                .zip(findings)
                .for_each(|(passes, it)| *passes &= kinds.contains(&Kind::of(it)));
        }
        let keeps_invalid =
            !self.0.needs_givens() && kinds.as_ref().is_none_or(|it| it.contains(&Kind::Invalid));
        Ok(Answers::chosen(Chosen::all(batch.records, |record, puzzle| match record.content {
            Content::Header { repeat } => !repeat,
            _ => puzzle.map_or(keeps_invalid, |index| passes[index]),
        })))
    }
}
