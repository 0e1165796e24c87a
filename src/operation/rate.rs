//! `rate`: each puzzle's rating.

use super::contract::{Needs, Operation};
use super::kind::Kind;
use super::stint::Stint;
use crate::analysis::Specimens;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::read::{Batch, Outline, Type};
use crate::write::{Answers, Field, Output, Values};

pub struct Rate;

impl Operation for Rate {
    fn command(&self) -> String {
        "rate".into()
    }

    fn needs(&self) -> Needs {
        Needs::uneven()
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Answer(Field::answer("rating", Type::Float)))
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let difficulties =
            Specimens::of(&batch.records.puzzles, search)?.difficulties(search.cancel())?;
        let findings = stint.search(batch, search, Goal::count(2))?.iter();
        let ratings =
            findings.zip(difficulties).map(|(found, it)| it.ok_or(Kind::of(found).name()));
        Ok(Answers::column(Values::Ratings(ratings.collect())))
    }
}
