//! `shuffle`: random equivalents of each puzzle.

use super::contract::{Needs, Operation};
use super::stint::{Cursor, Ending, Stint};
use crate::engine::Search;
use crate::error::Error;
use crate::puzzle::{CELLS, Transform};
use crate::read::{Batch, Cause, Content, Fault, Outline};
use crate::write::{Answers, Chosen, Output};

/// Its cursor counts copies, from the first of a batch's first record.
pub struct Shuffle {
    pub seed: u64,
    pub copies: u64,
}

impl Operation for Shuffle {
    fn command(&self) -> String {
        format!("shuffle --seed {} --copies {}", self.seed, self.copies)
    }

    fn needs(&self) -> Needs {
        Needs { lines: true, pauses: true, ..Needs::default() }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        match self.copies {
            0 => Err("the number of copies must be 1 or more".into()),
            _ => Ok(Output::Records),
        }
    }

    /// An invalid record is chosen as often as a puzzle, so that the copies stay aligned.
    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        _: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let records = batch.records.records.iter();
        let all =
            self.copies.saturating_mul(records.clone().filter(|it| it.is_data()).count() as u64);
        let longest = records.map(|record| record.span().len()).max().unwrap_or(0).max(CELLS);
        let (Cursor(from), most) = (stint.from, Stint::BUDGET.div_ceil(longest) as u64);
        let to = all.min(from.saturating_add(most));
        match to < all {
            true => stint.pause_at(Cursor(to), None),
            false => stint.ending = Ending::Finished(Cursor(from.saturating_sub(all))),
        }

        reject_what_cannot_be_rewritten(batch);
        let (mut chosen, mut earlier) = (Vec::new(), 0_u64);
        for (index, record) in batch.records.records.iter().enumerate() {
            if let Content::Header { repeat } = record.content {
                chosen.extend(
                    (!repeat && from == 0).then_some(Chosen { record: index, transform: None }),
                );
                continue;
            }
            let (input, line) = (batch.origin.number as u64, batch.line_of(record));
            let copies = from.saturating_sub(earlier)..self.copies.min(to.saturating_sub(earlier));
            let transforms =
                copies.map(|copy| Some(Transform::seeded(self.seed, input, line, copy)));
            chosen.extend(transforms.map(|transform| Chosen { record: index, transform }));
            earlier = earlier.saturating_add(self.copies);
        }
        Ok(Answers::chosen(chosen))
    }
}

/// A garbled solution cannot be transformed with its puzzle, though a missing one need not be.
fn reject_what_cannot_be_rewritten(batch: &mut Batch<'_>) {
    let (layout, text, choice) = (&batch.origin.layout, batch.text, batch.outline().choice);
    batch.records.reject(|record, _| {
        let bytes = &text[record.span()];
        let is_plain =
            bytes.is_empty() || matches!(record.content, Content::Puzzle { field: Some(_) });
        let fault = match choice.second.map(|column| layout.grid(bytes, column, false)) {
            Some(Err(fault)) if !fault.is_absence() => fault,
            _ if is_plain || layout.places(bytes, choice.main).is_some() => return None,
            _ => Fault::new(
                0,
                Cause::Other(
                    &"its cells cannot be rewritten in place; `ninefold convert` gives plain ones",
                ),
            ),
        };
        Some(fault.after(record.span().start))
    });
}
