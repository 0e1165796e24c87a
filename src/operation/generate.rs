//! `generate`: new puzzles.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::contract::{Needs, Operation};
use super::fields::Fields;
use super::stint::Stint;
use crate::analysis::Recipe;
use crate::engine::Search;
use crate::error::Error;
use crate::read::{Batch, Outline};
use crate::write::{Answers, Output};

pub struct Generate {
    recipe: Recipe,
    count: u64,
    fields: Fields,
    tried: AtomicU64,
}

impl Generate {
    pub fn new(recipe: Recipe, count: u64, fields: Fields) -> Self {
        Self { recipe, count, fields, tried: AtomicU64::new(0) }
    }
}

impl Operation for Generate {
    fn command(&self) -> String {
        format!("generate -n {} {}{}", self.count, self.recipe.flags(), self.fields.flags())
    }

    fn needs(&self) -> Needs {
        Needs {
            lines: true,
            is_slow: self.recipe.is_selective() || self.fields.needs().is_slow,
            most_puzzles: Some(self.recipe.batch_size()),
            makes: Some(self.count),
            needs_whole_input: Some("it reads no file; give each machine its own seed"),
            ..Needs::default()
        }
    }

    fn output(&self, inputs: &[&Outline]) -> Result<Output, String> {
        self.recipe.check()?;
        self.fields.output(inputs)
    }

    fn tried(&self) -> u64 {
        self.tried.load(Relaxed)
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let numbers = batch.lines_before..batch.lines_before + batch.records.puzzles.len() as u64;
        batch.records.puzzles = self.recipe.make(numbers, &self.tried, search)?;
        self.fields.compute(batch, search, stint)
    }
}
