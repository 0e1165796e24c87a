//! One call of an operation: where it starts, how far it gets, and what it has to tell.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use crate::engine::{Finding, Goal, Search};
use crate::error::Error;
use crate::puzzle::{CELLS, clash};
use crate::read::{Batch, Content, Record, Records};
use crate::write::Answers;

/// The part of an operation that must see the batches in input order.
pub type InOrder = Box<dyn FnOnce(&Records) -> Result<Answers<'static>, Error> + Send>;

/// A place within the output of the records that come next. Only the operation knows what it counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor(pub(super) u64);

/// What a stint leaves to the next on its batch, to spare it work. A resumed run starts with none.
pub type Bookmark = Option<Box<dyn Any + Send>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The batch is done. After a resume, the cursor may reach into the next one.
    Finished(Cursor),
    /// The same batch is to be answered again from here. Until then its tally and remarks do not count.
    Paused(Cursor),
}

/// What a remark is about. Each kind is made only so often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Invalid,
    Clash,
    Cut,
    /// Something that is said once of an input.
    Once(&'static str),
}

impl Topic {
    /// How many invalid records get a remark each, and how many clashes and cut lists.
    pub const MOST: u64 = 10;
}

/// Something to tell the user of one record.
pub struct Remark {
    pub topic: Topic,
    pub record: Record,
    /// The offset in the batch's text of the byte to point at.
    pub at: usize,
    pub text: String,
}

pub struct Stint<'a> {
    /// Where the last stint on this batch paused. The output before it is written.
    pub from: Cursor,
    pub bookmark: Bookmark,
    /// About the most that a row of output takes, beyond its record's own bytes.
    pub row_bytes: usize,
    pub ending: Ending,
    pub tally: Tally,
    pub remarks: Vec<Remark>,
    pub in_order: Option<InOrder>,
    is_first: bool,
    hand_over: &'a dyn Fn(Cursor, Bookmark),
}

impl<'a> Stint<'a> {
    /// The bytes of output after which an operation with no bound of its own should pause.
    pub const BUDGET: usize = 1 << 20;

    /// `hand_over` starts the stint that follows a pause.
    pub fn new(from: Cursor, bookmark: Bookmark, hand_over: &'a dyn Fn(Cursor, Bookmark)) -> Self {
        let (ending, tally) = (Ending::Finished(Cursor::default()), Tally::default());
        let is_first = from == Cursor::default() && bookmark.is_none();
        let (row_bytes, remarks, in_order) = (CELLS, Vec::new(), None);
        Self { from, bookmark, row_bytes, ending, tally, remarks, in_order, is_first, hand_over }
    }

    /// Whether it has done its batch from start to end.
    pub fn is_whole_batch(&self) -> bool {
        self.is_first && matches!(self.ending, Ending::Finished(_))
    }

    /// Leaves the answers to `step`, for every batch or for none. Steps run one at a time, so the costly work
    /// belongs before them. They run only for records that count, and in input order if the operation takes turns.
    pub fn answer_in_order(
        &mut self,
        step: impl FnOnce(&Records) -> Result<Answers<'static>, Error> + Send + 'static,
    ) {
        self.in_order = Some(Box::new(step));
    }

    /// Says that this stint will end at `cursor`. The sooner that is said, the sooner another thread can
    /// go on from there.
    pub fn pause_at(&mut self, cursor: Cursor, bookmark: Bookmark) {
        self.ending = Ending::Paused(cursor);
        (self.hand_over)(cursor, bookmark);
    }

    /// Makes a remark on a whole record, which is shown for the first such record of an input.
    pub fn remark_once(&mut self, record: &Record, text: &'static str) {
        let (topic, at) = (Topic::Once(text), record.span().start);
        self.remarks.push(Remark { topic, record: *record, at, text: text.into() });
    }

    /// Searches the batch's puzzles, and tallies what is found.
    pub fn search<'s>(
        &mut self,
        batch: &Batch<'_>,
        search: &'s mut Search<'_>,
        goal: Goal,
    ) -> Result<&'s [Finding], Error> {
        let findings = search.run_with_marks(&batch.records.puzzles, &batch.records.marks, goal)?;
        self.count_findings(batch, findings);
        Ok(findings)
    }

    /// Tallies a finding for each of the batch's puzzles.
    pub fn count_findings(&mut self, batch: &Batch<'_>, findings: &[Finding]) {
        let totals = &mut self.tally.totals;
        for finding in findings {
            totals.guesses += finding.guesses;
            totals.unsolvable += u64::from(finding.solutions == 0);
            totals.multiple += u64::from(finding.solutions > 1);
        }
        if totals.unsolvable > 0 {
            self.remark_on_clashes(batch, findings);
        }
    }

    #[cold]
    fn remark_on_clashes(&mut self, batch: &Batch<'_>, findings: &[Finding]) {
        for (record, puzzle) in batch.records.iter() {
            let unsolvable = puzzle.filter(|&index| findings[index].solutions == 0);
            let Some(clash) = unsolvable.and_then(|index| clash(&batch.records.puzzles[index]))
            else {
                continue;
            };
            self.tally.totals.clashing += 1;
            if self.tally.totals.clashing <= Topic::MOST {
                let at = match record.content {
                    Content::Puzzle { field: Some(at) } => at as usize,
                    _ => record.span().start,
                };
                let text = format!("the givens clash: {clash}");
                self.remarks.push(Remark { topic: Topic::Clash, record: *record, at, text });
            }
        }
    }

    /// Tallies the batch's records, and remarks on the invalid ones. It follows the operation, which may
    /// have found more of those.
    pub fn count_records(&mut self, batch: &Batch<'_>) {
        let records = &*batch.records;
        if records.records.len() > records.puzzles.len() {
            for record in &records.records {
                let Content::Invalid(fault) = record.content else { continue };
                self.tally.totals.invalid += 1;
                if self.tally.totals.invalid <= Topic::MOST {
                    let (at, text) = (fault.at as usize, format!("invalid: {}", fault.cause));
                    self.remarks.push(Remark { topic: Topic::Invalid, record: *record, at, text });
                }
            }
        }
        self.tally.totals.puzzles = records.puzzles.len() as u64 + self.tally.totals.invalid;
        self.remarks.sort_by_key(|remark| remark.record.line);
    }
}
