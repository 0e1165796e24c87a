//! `convert`: one clean table from any mix of inputs.

use super::contract::{Needs, Operation};
use super::fields::Fields;
use super::stint::Stint;
use crate::engine::Search;
use crate::error::Error;
use crate::read::{Batch, Outline};
use crate::write::{Answers, Output};

pub struct Convert {
    pub fields: Fields,
}

impl Operation for Convert {
    fn command(&self) -> String {
        format!("convert{}", self.fields.flags())
    }

    fn needs(&self) -> Needs {
        self.fields.needs()
    }

    fn output(&self, inputs: &[&Outline]) -> Result<Output, String> {
        self.fields.output(inputs)
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        self.fields.compute(batch, search, stint)
    }
}
