//! `minimize`: each puzzle less the clues that it can spare.

use super::contract::{Needs, Operation};
use super::kind::Kind;
use super::stint::Stint;
use crate::analysis::{Draft, trimmed};
use crate::engine::{Finding, Goal, Search};
use crate::error::Error;
use crate::puzzle::CELLS;
use crate::random::Random;
use crate::read::{Batch, Outline, Type};
use crate::write::{Answers, Fact, Field, Output, Values};

pub struct Minimize {
    /// Without one, clues are tried in reading order.
    pub seed: Option<u64>,
}

impl Operation for Minimize {
    fn command(&self) -> String {
        self.seed.map_or("minimize".into(), |seed| format!("minimize --seed {seed}"))
    }

    fn needs(&self) -> Needs {
        Needs { lines: self.seed.is_some(), ..Needs::default() }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Answer(Field::answer("minimized", Type::Grid)))
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let findings = stint.search(batch, search, Goal::solve(true))?.to_vec();
        let drafts = batch.records.iter().filter_map(|(record, puzzle)| {
            let solution = findings[puzzle?].only_solution()?;
            let place = [batch.origin.number as u64, batch.line_of(record), 0];
            let cells: [u8; CELLS] = match self.seed {
                Some(seed) => Random::new(seed, place).order(0),
                None => std::array::from_fn(|cell| cell as u8),
            };
            let draft = Draft::new(&batch.records.puzzles[puzzle?], solution);
            Some((draft, cells.into_iter().map(|cell| [cell.into(); 2])))
        });
        let mut minimized = trimmed(drafts, search)?.into_iter().map(Fact::Grid);
        let answer = |finding: &Finding| match Kind::of(finding) {
            Kind::Unique => minimized.next(),
            kind => Some(Fact::Word(kind.name())),
        };
        Ok(Answers::column(Values::Facts(findings.iter().filter_map(answer).collect())))
    }
}
