//! What a worker does with a piece of an input: read a batch, operate on it, and encode the answers.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crc32fast::Hasher;

use super::ordered::{Halfway, Product, Stage, Work, Worker};
use super::paired::{Paired, add_to_checksum};
use crate::engine::{Finding, Search};
use crate::error::Error;
use crate::operation::{Bookmark, Cursor, Ending, Operation, Remark, Stint, Tally, Topic};
use crate::read::{AnswerGrid, Batch, Cause, Fault, Idle, Origin, Records, Stop, Text, lines};
use crate::stash::Stash;
use crate::write::{Answers, Compression, Encoder};

/// Fresh memory costs more than an easy puzzle does, so buffers go round.
#[derive(Default)]
pub struct Buffers {
    pub outputs: Stash<Vec<u8>>,
    pub batches: Stash<Records>,
    pub findings: Stash<Vec<Finding>>,
}

impl Buffers {
    fn output(&self) -> Vec<u8> {
        let mut output = self.outputs.take().unwrap_or_default();
        output.clear();
        output
    }
}

/// What all pieces of one job share.
pub struct Plan {
    pub operation: Arc<dyn Operation>,
    pub encoder: Arc<dyn Encoder>,
    pub compression: Option<Compression>,
    /// Whether the job keeps a journal, which needs checksums.
    pub is_resumable: bool,
    pub warns_of_other_grids: bool,
    /// In a batch, about.
    pub most_records: usize,
    pub buffers: Buffers,
    /// Only the job's own thread uses it.
    pub paired: Option<Mutex<Paired>>,
}

impl Plan {
    pub fn paired(&self) -> Option<MutexGuard<'_, Paired>> {
        self.paired.as_ref().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Whole records, of which the first batch is to be answered from `cursor` on.
#[derive(Clone)]
pub struct Piece {
    pub plan: Arc<Plan>,
    pub origin: Arc<Origin>,
    pub text: Text,
    pub offset: u64,
    pub lines_before: u64,
    pub cursor: Cursor,
}

/// A [`Remark`], placed by its line in the batch and its column.
pub struct PlacedRemark {
    pub topic: Topic,
    pub line: u32,
    pub column: usize,
    pub text: String,
}

/// A piece's results. After a pause, only the output counts.
pub struct Answered {
    pub output: Vec<u8>,
    pub output_checksum: Hasher,
    pub rows: u64,
    pub ending: Ending,
    pub tally: Tally,
    pub remarks: Vec<PlacedRemark>,
    /// The bytes and lines read.
    pub used: usize,
    pub lines: u32,
    pub stop: Option<Stop>,
    pub text_checksum: Hasher,
    pub paired_checksum: Hasher,
    is_whole_batch: bool,
}

impl Product for Answered {
    fn bytes(&self) -> usize {
        self.output.capacity() + self.used + size_of::<Self>()
    }

    fn size(&self) -> Option<usize> {
        self.is_whole_batch.then_some(self.used)
    }
}

/// What an operation has to tell of a batch, besides its answers.
struct Account {
    ending: Ending,
    tally: Tally,
    remarks: Vec<Remark>,
    is_whole_batch: bool,
    text_checksum: Hasher,
}

impl Piece {
    pub fn work(
        self,
        bookmark: Bookmark,
        worker: &Worker<Answered>,
    ) -> Result<Stage<Answered>, Error> {
        let records = self.read();
        if self.plan.paired.is_none() {
            return self.answer(records, None, bookmark, worker);
        }
        // The rest must have its place in the order before any later piece takes its grids.
        self.pass_on_the_rest(&records, Cursor::default(), worker);
        let count = records.records.iter().filter(|record| record.is_data()).count();
        Ok(halfway(records, move |records, idle| {
            let paired = self.plan.paired().map(|mut it| it.take(count, idle)).transpose()?;
            Ok(Box::new(move |worker| {
                self.answer(records, paired.map(|it| it.into_vec()).as_deref(), None, worker)
            }))
        }))
    }

    /// An operation that takes `paired` grids neither pauses nor answers in order.
    fn answer(
        self,
        mut records: Records,
        paired: Option<&[AnswerGrid]>,
        bookmark: Bookmark,
        worker: &Worker<Answered>,
    ) -> Result<Stage<Answered>, Error> {
        let plan = &*self.plan;
        // After the search, the text would have to be fetched from memory again.
        let text_checksum = self.checksum(&self.text[..records.used]);
        let hand_over = |cursor, bookmark| Self { cursor, ..self.clone() }.follow(bookmark, worker);
        let mut stint = Stint::new(self.cursor, bookmark, &hand_over);
        stint.row_bytes = plan.encoder.row_bytes();
        if let Some(record) = records.crowded.filter(|_| plan.warns_of_other_grids) {
            stint.remark_once(&record, "this record holds several unsolved grids, and only one is answered; --column chooses");
        }

        let batch = &mut self.batch(&mut records, paired);
        let mut findings = plan.buffers.findings.take().unwrap_or_default();
        let search = &mut Search::new(&worker.pool, &worker.cancel, &mut findings);
        let answers = plan.operation.apply(batch, search, &mut stint)?;
        stint.count_records(batch);
        let is_whole_batch = stint.is_whole_batch();
        let Stint { ending, tally, remarks, in_order, .. } = stint;
        if let (Ending::Finished(cursor), None) = (ending, paired) {
            self.pass_on_the_rest(batch.records, cursor, worker);
        }
        let account = Account { ending, tally, remarks, is_whole_batch, text_checksum };
        let Some(step) = in_order else {
            let answered = self.encode(batch, &answers, account)?;
            plan.buffers.batches.put(records);
            plan.buffers.findings.put(findings);
            return Ok(Stage::Done(answered));
        };
        plan.buffers.findings.put(findings);
        Ok(halfway(records, move |mut records, _| {
            let answers = step(&records)?;
            Ok(Box::new(move |_| {
                let answered = self.encode(&self.batch(&mut records, None), &answers, account)?;
                self.plan.buffers.batches.put(records);
                Ok(Stage::Done(answered))
            }))
        }))
    }

    fn batch<'a>(
        &'a self,
        records: &'a mut Records,
        paired: Option<&'a [AnswerGrid]>,
    ) -> Batch<'a> {
        let text = &self.text[..records.used];
        Batch { origin: &self.origin, text, lines_before: self.lines_before, records, paired }
    }

    fn encode(
        &self,
        batch: &Batch<'_>,
        answers: &Answers<'_>,
        Account { ending, tally, remarks, is_whole_batch, text_checksum }: Account,
    ) -> Result<Answered, Error> {
        let mut output = self.plan.buffers.output();
        let rows = self.plan.encoder.encode(batch, answers, &mut output);
        let output = self.compressed(output)?;
        let mut paired_checksum = Hasher::new();
        for grid in batch.paired.filter(|_| self.plan.is_resumable).into_iter().flatten() {
            add_to_checksum(grid, &mut paired_checksum);
        }
        Ok(Answered {
            output_checksum: self.checksum(&output),
            output,
            rows,
            is_whole_batch,
            ending,
            tally,
            remarks: remarks.into_iter().map(|it| place(it, batch.text, &self.origin)).collect(),
            used: batch.records.used,
            lines: batch.records.lines,
            stop: batch.records.stop,
            text_checksum,
            paired_checksum,
        })
    }

    fn checksum(&self, bytes: &[u8]) -> Hasher {
        let mut checksum = Hasher::new();
        checksum.update(if self.plan.is_resumable { bytes } else { &[] });
        checksum
    }

    fn read(&self) -> Records {
        let mut records = self.plan.buffers.batches.take().unwrap_or_default();
        // With room to spare, so that a chunk is nearly always one batch.
        let most = 2 + self.plan.most_records * 5 / 4;
        self.text.read(&*self.origin.layout, self.offset, most, &mut records);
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
        records
    }

    /// Makes a piece of the records after `batch`, if there are any.
    fn pass_on_the_rest(&self, batch: &Records, cursor: Cursor, worker: &Worker<Answered>) {
        if batch.stop.is_none() && batch.used < self.text.len() {
            let rest = Self {
                text: self.text.after(batch.used),
                offset: self.offset + batch.used as u64,
                lines_before: self.lines_before + u64::from(batch.lines),
                cursor,
                ..self.clone()
            };
            rest.follow(None, worker);
        }
    }

    fn follow(self, bookmark: Bookmark, worker: &Worker<Answered>) {
        worker.follow_with(move |worker| self.work(bookmark, worker));
    }

    fn compressed(&self, output: Vec<u8>) -> Result<Vec<u8>, Error> {
        let Some(compression) = self.plan.compression.filter(|_| !output.is_empty()) else {
            return Ok(output);
        };
        let mut packed = self.plan.buffers.output();
        compression.pack(&output, &mut packed).map_err(Error::writing("the output".as_ref()))?;
        self.plan.buffers.outputs.put(output);
        Ok(packed)
    }
}

/// Has `records` wait for their turn at `step`.
fn halfway(
    records: Records,
    step: impl FnOnce(Records, Idle<'_>) -> Result<Work<Answered>, Error> + Send + 'static,
) -> Stage<Answered> {
    Stage::Halfway(Halfway {
        bytes: records.used + 2 * size_of_val(&records.puzzles[..]) + size_of::<Answered>(),
        size: Some(records.used),
        is_last: records.stop.is_some(),
        step: Box::new(move |idle| step(records, idle)),
    })
}

fn place(
    Remark { topic, record, at, text }: Remark,
    batch: &[u8],
    origin: &Origin,
) -> PlacedRemark {
    let (record_text, at) = (&batch[record.span()], at - record.span().start);
    let passed = lines(record_text).take_while(|line| line.start <= at).zip(record.line..).last();
    let (line, column) = match passed.filter(|_| origin.layout.outline().holder.has_lines()) {
        Some((line, number)) => {
            (number, 1 + String::from_utf8_lossy(&record_text[line.start..at]).chars().count())
        }
        None => (record.line, 1),
    };
    PlacedRemark { topic, line, column, text }
}
