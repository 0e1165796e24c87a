//! `count`: how many solutions each puzzle has.

use super::contract::{Needs, Operation};
use super::stint::Stint;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::read::{Batch, Outline, Type};
use crate::write::{Answers, Field, Output, Values};

pub struct Count {
    pub limit: u64,
}

impl Operation for Count {
    fn command(&self) -> String {
        format!("count --limit {}", self.limit)
    }

    fn needs(&self) -> Needs {
        Needs { takes_marks: true, is_slow: self.limit > 2, ..Needs::default() }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        match self.limit {
            0 => Err("the limit of a count must be 1 or more".into()),
            _ => Ok(Output::Answer(Field::answer("count", Type::Integer))),
        }
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let findings = stint.search(batch, search, Goal::count(self.limit))?;
        Ok(Answers::column(Values::Counts { findings, limit: self.limit }))
    }
}
