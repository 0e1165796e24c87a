//! `canon`: each puzzle's canonical form.

use super::contract::Operation;
use super::stint::Stint;
use crate::analysis::canonical_forms;
use crate::engine::Search;
use crate::error::Error;
use crate::read::{Batch, Outline, Type};
use crate::write::{Answers, Fact, Field, Output, Values};

pub struct Canon;

impl Operation for Canon {
    fn command(&self) -> String {
        "canon".into()
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Answer(Field::answer("canonical", Type::Grid)))
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        _: &'a mut Search<'_>,
        _: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let forms = canonical_forms(&batch.records.puzzles);
        Ok(Answers::column(Values::Facts(forms.map(Fact::Grid).collect())))
    }
}
