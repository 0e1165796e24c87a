//! `solve`: a solution of each puzzle.

use super::contract::{Needs, Operation};
use super::stint::Stint;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::read::{Batch, Outline, Type};
use crate::write::{Answers, Field, Output, Values};

pub struct Solve {
    /// Whether to look for a second solution, and answer `multiple`.
    pub unique: bool,
}

impl Operation for Solve {
    fn command(&self) -> String {
        if self.unique { "solve --unique" } else { "solve" }.into()
    }

    fn needs(&self) -> Needs {
        Needs { takes_marks: true, ..Needs::default() }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Answer(Field::answer("solved", Type::Grid)))
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        Ok(Answers::column(Values::Solutions(stint.search(
            batch,
            search,
            Goal::solve(self.unique),
        )?)))
    }
}
