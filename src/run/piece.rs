//! What a worker does with a piece of an input: read a batch, operate on it, and encode the answers.

use std::sync::Arc;

use crc32fast::Hasher;

use super::ordered::{Halfway, Product, Stage, Work, Worker};
use super::paired::{PairedGrids, add_to_checksum};
use crate::engine::{Finding, Search};
use crate::error::Error;
use crate::operation::{Bookmark, Cursor, Ending, Operation, Remark, Stint, Tally, Topic};
use crate::read::{Batch, Cause, Fault, Origin, Records, Stop, Text, lines};
use crate::stash::Stash;
use crate::write::{Answers, Compression, Encoder};

/// Fresh memory costs more than an easy puzzle does, so buffers go round.
#[derive(Default)]
pub struct Buffers {
    pub outputs: Stash<Vec<u8>>,
    pub batches: Stash<(Records, Vec<Finding>)>,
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
}

/// Whole records, of which the first batch is to be answered from `cursor` on.
#[derive(Clone)]
pub struct Piece {
    pub plan: Arc<Plan>,
    pub origin: Arc<Origin>,
    pub text: Text,
    pub offset: u64,
    pub lines_before: u64,
    pub paired: Option<PairedGrids>,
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
}

impl Piece {
    pub fn work(
        self,
        bookmark: Bookmark,
        worker: &Worker<Answered>,
    ) -> Result<Stage<Answered>, Error> {
        let plan = &*self.plan;
        let (mut records, mut findings) = plan.buffers.batches.take().unwrap_or_default();
        self.read(&mut records);
        let follow_with =
            |piece: Self, bookmark| worker.follow_with(move |worker| piece.work(bookmark, worker));
        let hand_over = |cursor, bookmark| follow_with(Self { cursor, ..self.clone() }, bookmark);
        let mut stint = Stint::new(self.cursor, bookmark, &hand_over);
        stint.row_bytes = plan.encoder.row_bytes();
        if let Some(record) = records.crowded.filter(|_| plan.warns_of_other_grids) {
            stint.remark_once(&record, "this record holds several unsolved grids, and only one is answered; --column chooses");
        }

        let batch = &mut self.batch(&mut records);
        let search = &mut Search::new(&worker.pool, &worker.cancel, &mut findings);
        let answers = plan.operation.apply(batch, search, &mut stint)?;
        stint.count_records(batch);
        let is_whole_batch = stint.is_whole_batch();
        let Stint { ending, tally, remarks, in_order, .. } = stint;
        if let Ending::Finished(cursor) = ending
            && batch.records.stop.is_none()
            && batch.records.used < self.text.len()
        {
            follow_with(self.after(batch.records, tally.totals.puzzles as usize, cursor), None);
        }
        let account = Account { ending, tally, remarks, is_whole_batch };
        let Some(step) = in_order else {
            let answered = self.encode(batch, &answers, account)?;
            plan.buffers.batches.put((records, findings));
            return Ok(Stage::Done(answered));
        };
        Ok(Stage::Halfway(Halfway {
            bytes: records.used + 2 * size_of_val(&records.puzzles[..]) + size_of::<Answered>(),
            size: Some(records.used),
            is_last: records.stop.is_some(),
            step: Box::new(move || -> Result<Work<Answered>, Error> {
                let answers = step(&records)?;
                Ok(Box::new(move |_| {
                    let answered = self.encode(&self.batch(&mut records), &answers, account)?;
                    self.plan.buffers.batches.put((records, findings));
                    Ok(Stage::Done(answered))
                }))
            }),
        }))
    }

    fn batch<'a>(&'a self, records: &'a mut Records) -> Batch<'a> {
        let (text, paired) = (&self.text[..records.used], self.paired.as_deref());
        Batch { origin: &self.origin, text, lines_before: self.lines_before, records, paired }
    }

    fn encode(
        &self,
        batch: &Batch<'_>,
        answers: &Answers<'_>,
        Account { ending, tally, remarks, is_whole_batch }: Account,
    ) -> Result<Answered, Error> {
        let mut output = self.plan.buffers.output();
        let rows = self.plan.encoder.encode(batch, answers, &mut output);
        let output = self.compressed(output)?;
        let checksum = |bytes: &[u8]| {
            let mut checksum = Hasher::new();
            checksum.update(if self.plan.is_resumable { bytes } else { &[] });
            checksum
        };
        let mut paired_checksum = Hasher::new();
        for grid in batch.paired.into_iter().flatten().take(tally.totals.puzzles as usize) {
            add_to_checksum(grid, &mut paired_checksum);
        }
        Ok(Answered {
            output_checksum: checksum(&output),
            output,
            rows,
            is_whole_batch,
            ending,
            tally,
            remarks: remarks.into_iter().map(|it| place(it, batch.text, &self.origin)).collect(),
            used: batch.records.used,
            lines: batch.records.lines,
            stop: batch.records.stop,
            text_checksum: checksum(batch.text),
            paired_checksum,
        })
    }

    fn read(&self, records: &mut Records) {
        // With room to spare, so that a chunk is nearly always one batch.
        let most = 2 + self.plan.most_records * 5 / 4;
        records.clear();
        self.origin.layout.read(&self.text, self.offset, most, records);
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

    /// What is left after a batch with so many records `answered`.
    fn after(&self, batch: &Records, answered: usize, cursor: Cursor) -> Self {
        Self {
            text: self.text.after(batch.used),
            offset: self.offset + batch.used as u64,
            lines_before: self.lines_before + u64::from(batch.lines),
            paired: self.paired.as_ref().map(|paired| paired.after(answered)),
            cursor,
            ..self.clone()
        }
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
