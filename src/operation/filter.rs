//! `filter`: the header, and the records of some kinds.

use std::collections::BTreeSet;

use super::contract::{Needs, Operation};
use super::kind::Kind;
use super::stint::Stint;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::read::{Batch, Content, Outline};
use crate::write::{Answers, Chosen, Output};

pub struct Filter {
    pub keep: BTreeSet<Kind>,
}

impl Operation for Filter {
    fn command(&self) -> String {
        let kinds: Vec<&str> = self.keep.iter().map(|kind| kind.name()).collect();
        format!("filter --keep {}", kinds.join(","))
    }

    fn needs(&self) -> Needs {
        Needs { takes_marks: true, ..Needs::default() }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Records)
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let findings = stint.search(batch, search, Goal::count(2))?;
        let kept =
            batch.records.iter().enumerate().filter(|(_, (record, puzzle))| match record.content {
                Content::Header { repeat } => !repeat,
                _ => self
                    .keep
                    .contains(&puzzle.map_or(Kind::Invalid, |index| Kind::of(&findings[index]))),
            });
        Ok(Answers::chosen(kept.map(|(record, _)| Chosen { record, transform: None }).collect()))
    }
}
