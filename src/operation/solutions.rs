//! `solutions`: every solution of each puzzle.

use super::contract::{Needs, Operation};
use super::kind::Kind;
use super::listing::{Ended, list};
use super::stint::{Remark, Stint, Topic};
use crate::analysis::Solutions;
use crate::engine::{Finding, Search};
use crate::error::Error;
use crate::puzzle::Candidates;
use crate::read::{Batch, Outline, Type};
use crate::write::{Answers, Field, Output};

pub struct ListSolutions {
    pub limit: u64,
}

impl ListSolutions {
    fn count(&self, batch: &Batch<'_>, lists: &[Ended], stint: &mut Stint<'_>) {
        let found =
            |it: &Ended| Finding { solutions: it.grids + u64::from(it.is_cut), ..Finding::NOTHING };
        stint.count_findings(batch, &Vec::from_iter(lists.iter().map(found)));
        for (&record, _) in
            batch.records.iter().filter(|it| it.1.is_some_and(|it| lists[it].is_cut))
        {
            stint.tally.totals.cut += 1;
            if stint.tally.totals.cut <= Topic::MOST {
                let text = format!("it has more solutions than the {} listed", self.limit);
                stint.remarks.push(Remark {
                    topic: Topic::Cut,
                    record,
                    at: record.span().start,
                    text,
                });
            }
        }
    }
}

impl Operation for ListSolutions {
    fn command(&self) -> String {
        format!("solutions --limit {}", self.limit)
    }

    fn needs(&self) -> Needs {
        Needs { takes_marks: true, ..Needs::listing() }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        match self.limit {
            0 => Err("the limit of a list must be 1 or more".into()),
            _ => Ok(Output::Answer(Field::answer("solution", Type::Grid))),
        }
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let (puzzles, marked) = (&batch.records.puzzles, &batch.records.marks);
        let start = || Solutions::new(Candidates::of_all(puzzles, marked), self.limit);
        let (answers, ended) = list(batch, start, Some(Kind::Unsolvable.name()), search, stint)?;
        ended.into_iter().for_each(|lists| self.count(batch, &lists, stint));
        Ok(answers)
    }
}
