//! What a worker does with a piece of an input: read a batch, operate on it, and go on to the next.

use std::sync::Arc;
use std::time::Instant;

use super::answered::{Account, Answered};
use super::ordered::FEW;
use super::plan::Plan;
use super::portions::Sequel;
use super::worker::{Halfway, Stage, Step, Weight, Worker};
use crate::engine::Search;
use crate::error::Error;
use crate::operation::{Bookmark, Cursor, Ending, InOrder, Stint};
use crate::puzzle::CELLS;
use crate::read::{AnswerGrid, Batch, Cause, Fault, Origin, Records, Text};
use crate::write::Answers;

/// Whole records, of which the first batch is to be answered from `cursor` on.
#[derive(Clone)]
pub struct Piece {
    pub plan: Arc<Plan>,
    pub origin: Arc<Origin>,
    pub text: Text,
    pub offset: u64,
    pub lines_before: u64,
    pub cursor: Cursor,
    /// The records that are its to answer, as one batch, if the others have gone to other pieces.
    pub share: Option<usize>,
}

impl Piece {
    /// Whether it is a few grids, which the operation answers in a moment and without waiting for input.
    pub fn is_brief(&self) -> bool {
        let has_marks = || {
            let mut records = Records::default();
            self.read(&mut records);
            !records.marks.is_empty()
        };
        self.text.len() <= FEW * (CELLS + 1)
            && self.plan.operation.needs().is_brief()
            && self.plan.paired.is_none()
            && !has_marks()
    }

    /// Answers its first batch, and as many more as may join that.
    pub fn work(
        mut self,
        mut bookmark: Bookmark,
        worker: &Worker<Answered>,
    ) -> Result<Stage<Answered>, Error> {
        let mut records = self.first_batch();
        let (plan, mut answered, began) = (self.plan.clone(), Answered::new(), Instant::now());
        let mut findings = plan.buffers.findings.take().unwrap_or_default();
        loop {
            let batch = &mut self.batch(&mut records, None);
            answered.add_input(&plan, batch);
            let search = &mut Search::new(&worker.pool, &worker.cancel, &mut findings);
            let (answers, account, in_order) =
                self.apply(batch, search, bookmark.take(), worker)?;
            let rest = match (account.ending, self.share) {
                (Ending::Finished(cursor), None) => self.rest(batch.records, cursor),
                _ => None,
            };
            if let Some(step) = in_order {
                rest.into_iter().for_each(|rest| rest.follow(None, worker));
                plan.buffers.findings.put(findings);
                return Ok(self.finish_in_order(records, step, account, answered));
            }
            answered.add_answers(&plan, batch, &answers, account);
            let Some(rest) = rest else { break };
            let (so_far, output) = (answered.tally.totals.puzzles, answered.output.len());
            match plan.portions.sequel(so_far, output, began.elapsed()) {
                // After a pause, the next batch is likely to fill a budget by itself.
                Sequel::Joined if answered.is_whole_batch => {
                    self = rest;
                    self.read(&mut records);
                    continue;
                }
                Sequel::Joined | Sequel::HandedOn => rest.follow(None, worker),
                Sequel::Shared(share) => rest.share_out(share, &mut records, worker),
            }
            break;
        }
        plan.buffers.batches.put(records);
        plan.buffers.findings.put(findings);
        answered.seal(&plan).map(Stage::Done)
    }

    pub fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        bookmark: Bookmark,
        worker: &Worker<Answered>,
    ) -> Result<(Answers<'a>, Account, Option<InOrder>), Error> {
        let plan = &*self.plan;
        let hand_over = |cursor, bookmark| {
            assert!(plan.operation.needs().pauses, "its needs say that it pauses");
            Self { cursor, ..self.clone() }.follow(bookmark, worker);
        };
        let mut stint = Stint::new(self.cursor, bookmark, &hand_over);
        stint.row_bytes = plan.row_bytes;
        if let Some(record) = batch.records.crowded.filter(|_| plan.warns_of_other_grids) {
            stint.remark_once(&record, "this record holds several unsolved grids, and only one is answered; --column chooses");
        }
        let answers = plan.operation.apply(batch, search, &mut stint)?;
        stint.count_records(batch);
        let is_whole_batch = stint.is_whole_batch();
        let Stint { ending, tally, remarks, in_order, .. } = stint;
        assert!(in_order.is_none() || plan.operation.needs().remembers, "its needs say so");
        plan.portions.learn(&tally.totals);
        Ok((answers, Account { ending, tally, remarks, is_whole_batch }, in_order))
    }

    /// Has `step` answer the records when their turn comes, and a worker encode them after that.
    fn finish_in_order(
        self,
        mut records: Records,
        step: InOrder,
        account: Account,
        mut answered: Answered,
    ) -> Stage<Answered> {
        let bytes = records.used + 2 * size_of_val(&records.puzzles[..]) + size_of::<Answered>();
        let weight = Some(Weight { bytes, size: Some(records.used) });
        let is_last = records.stop.is_some();
        let step: Step<Answered> = Box::new(move |_| {
            let answers = step(&records)?;
            Ok(Box::new(move |_| {
                answered.add_answers(
                    &self.plan,
                    &self.batch(&mut records, None),
                    &answers,
                    account,
                );
                self.plan.buffers.batches.put(records);
                answered.seal(&self.plan).map(Stage::Done)
            }))
        });
        Stage::Halfway(Halfway { step, weight, is_last })
    }

    pub fn batch<'a>(
        &'a self,
        records: &'a mut Records,
        paired: Option<&'a [AnswerGrid<'a>]>,
    ) -> Batch<'a> {
        let text = &self.text[..records.used];
        Batch { origin: &self.origin, text, lines_before: self.lines_before, records, paired }
    }

    pub fn first_batch(&self) -> Records {
        let mut records = self.plan.buffers.batches.take().unwrap_or_default();
        self.read(&mut records);
        records
    }

    fn read(&self, records: &mut Records) {
        let left = self.text.len() / self.origin.layout.outline().record_bytes;
        let most = self.share.unwrap_or_else(|| self.plan.portions.next_batch(left));
        self.text.read(&*self.origin.layout, self.offset, most, records);
        if !records.marks.is_empty() && !self.plan.operation.needs().takes_marks {
            let mut marked = Vec::from_iter(records.marks.iter().map(|&(index, _)| index))
                .into_iter()
                .peekable();
            records.reject(|record, index| {
                marked
                    .next_if_eq(&index)
                    .map(|_| Fault::new(record.span().start, Cause::PencilMarks))
            });
        }
    }

    /// The records after `batch`, if there are any.
    pub fn rest(&self, batch: &Records, cursor: Cursor) -> Option<Self> {
        (batch.stop.is_none() && batch.used < self.text.len()).then(|| Self {
            text: self.text.after(batch.used),
            offset: self.offset + batch.used as u64,
            lines_before: self.lines_before + u64::from(batch.lines),
            cursor,
            ..self.clone()
        })
    }

    /// Hands on each `share` of its records as a piece of its own. Only reading tells where those begin.
    fn share_out(self, share: usize, records: &mut Records, worker: &Worker<Answered>) {
        let pieces = std::iter::successors(Some(Self { share: Some(share), ..self }), |piece| {
            piece.read(records);
            piece.rest(records, Cursor::default())
        });
        pieces.for_each(|piece| worker.share(move |worker| piece.work(None, worker)));
    }

    fn follow(self, bookmark: Bookmark, worker: &Worker<Answered>) {
        worker.follow_with(move |worker| self.work(bookmark, worker));
    }
}
