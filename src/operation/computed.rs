//! The fields that are worked out from a puzzle, and the work that they share.

use super::kind::Kind;
use crate::analysis::{Difficulty, Specimens, are_minimal, canonical_forms};
use crate::engine::{Finding, Search};
use crate::error::Error;
use crate::puzzle::Grid;
use crate::read::Type;
use crate::write::Fact;

/// How much a field costs, which decides the search before it and the size of a batch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    NoSearch,
    /// To a second solution.
    Search,
    /// To the user's limit.
    Count,
    /// A search, and then work that may take long.
    Study,
}

pub struct Computed {
    pub name: &'static str,
    pub kind: Type,
    pub effort: Effort,
    pub facts: fn(&mut Work<'_, '_>) -> Result<Vec<Fact>, Error>,
}

const fn field(
    name: &'static str,
    kind: Type,
    effort: Effort,
    facts: fn(&mut Work<'_, '_>) -> Result<Vec<Fact>, Error>,
) -> Computed {
    Computed { name, kind, effort, facts }
}

pub const COMPUTED: &[Computed] = &[
    field("solution", Type::Grid, Effort::Search, |work| {
        facts(work.findings.iter().map(|it| it.only_solution().copied()), Fact::Grid)
    }),
    field("status", Type::Text, Effort::Search, |work| {
        Ok(work.findings.iter().map(|it| Fact::Word(Kind::of(it).name())).collect())
    }),
    field("count", Type::Integer, Effort::Count, |work| {
        Ok(work.findings.iter().map(|it| Fact::Integer(it.solutions.min(work.limit))).collect())
    }),
    field("clues", Type::Integer, Effort::NoSearch, |work| {
        Ok(work.puzzles.iter().map(|it| Fact::Integer(it.clues() as u64)).collect())
    }),
    field("minimal", Type::Boolean, Effort::Search, |work| {
        let truths = are_minimal(work.puzzles, &work.findings, work.search)?;
        Ok(truths.into_iter().map(Fact::Boolean).collect())
    }),
    field("canonical", Type::Grid, Effort::NoSearch, |work| {
        Ok(canonical_forms(work.puzzles).map(Fact::Grid).collect())
    }),
    field("rating", Type::Float, Effort::Study, |work| {
        facts(work.difficulties()?, |it| Fact::Float(it.rating.into()))
    }),
    field("technique", Type::Text, Effort::Study, |work| {
        facts(work.difficulties()?, |it| Fact::Word(it.technique))
    }),
    field("depth", Type::Integer, Effort::Study, |work| {
        let (specimens, search) = work.specimens()?;
        facts(specimens.depths(search.cancel())?, |it| Fact::Integer(it.into()))
    }),
    field("guesses", Type::Float, Effort::Study, |work| {
        let (specimens, search) = work.specimens()?;
        facts(specimens.guesses(search)?, Fact::Float)
    }),
];

fn facts<T>(
    values: impl IntoIterator<Item = Option<T>>,
    fact: impl Fn(T) -> Fact,
) -> Result<Vec<Fact>, Error> {
    Ok(values.into_iter().map(|value| value.map_or(Fact::None, &fact)).collect())
}

/// One batch, with what several fields need, worked out once.
pub struct Work<'w, 's> {
    puzzles: &'w [Grid],
    findings: Vec<Finding>,
    /// Where a count stops.
    limit: u64,
    search: &'w mut Search<'s>,
    specimens: Option<Specimens>,
    difficulties: Option<Vec<Option<Difficulty>>>,
}

impl<'w, 's> Work<'w, 's> {
    pub fn new(
        puzzles: &'w [Grid],
        findings: Vec<Finding>,
        limit: u64,
        search: &'w mut Search<'s>,
    ) -> Self {
        Self { puzzles, findings, limit, search, specimens: None, difficulties: None }
    }

    fn specimens(&mut self) -> Result<(&Specimens, &mut Search<'s>), Error> {
        let specimens =
            self.specimens.take().map_or_else(|| Specimens::of(self.puzzles, self.search), Ok)?;
        Ok((self.specimens.insert(specimens), self.search))
    }

    fn difficulties(&mut self) -> Result<Vec<Option<Difficulty>>, Error> {
        if self.difficulties.is_none() {
            let (specimens, search) = self.specimens()?;
            self.difficulties = Some(specimens.difficulties(search.cancel())?);
        }
        Ok(self.difficulties.clone().unwrap_or_default())
    }
}
