//! `generate`: new puzzles.

use super::contract::{Needs, Operation};
use super::fields::Fields;
use super::stint::Stint;
use crate::analysis::Recipe;
use crate::engine::Search;
use crate::error::Error;
use crate::read::{Batch, Outline};
use crate::write::{Answers, Output};

pub struct Generate {
    pub recipe: Recipe,
    pub count: u64,
    pub fields: Fields,
}

impl Operation for Generate {
    fn command(&self) -> String {
        format!("generate -n {} {}{}", self.count, self.recipe.flags(), self.fields.flags())
    }

    fn needs(&self) -> Needs {
        Needs {
            lines: true,
            most_puzzles: Some(self.recipe.batch_size()),
            makes: Some(self.count),
            needs_whole_input: Some("it reads no file; give each machine its own seed"),
            ..Needs::default()
        }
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
        let numbers = batch.lines_before..batch.lines_before + batch.records.puzzles.len() as u64;
        batch.records.puzzles = self.recipe.make(numbers, search)?;
        self.fields.compute(batch, search, stint)
    }
}
