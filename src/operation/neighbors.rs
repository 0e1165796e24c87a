//! `neighbors`: the puzzles with one solution that are a few clues away from each puzzle.

use super::contract::{Needs, Operation};
use super::listing::list;
use super::stint::Stint;
use crate::analysis::Neighbors;
use crate::engine::Search;
use crate::error::Error;
use crate::puzzle::CELLS;
use crate::read::{Batch, Outline, Type};
use crate::write::{Answers, Field, Output};

pub struct ListNeighbors {
    pub remove: usize,
    pub add: usize,
}

impl ListNeighbors {
    pub fn check(&self) -> Result<(), String> {
        match self.remove.max(self.add) {
            0 => Err("a neighbor needs a clue removed or added".into()),
            1..=CELLS => Ok(()),
            most => Err(format!("a puzzle has no {most} cells to change")),
        }
    }
}

impl Operation for ListNeighbors {
    fn command(&self) -> String {
        format!("neighbors --remove {} --add {}", self.remove, self.add)
    }

    fn needs(&self) -> Needs {
        Needs::listing()
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        self.check().map(|()| Output::Answer(Field::answer("neighbor", Type::Grid)))
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let start = || Neighbors::new(batch.records.puzzles.clone(), self.remove, self.add);
        Ok(list(batch, start, None, search, stint)?.0)
    }
}
