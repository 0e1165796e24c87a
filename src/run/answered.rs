//! A piece's results, gathered from its batches and made ready for the writer.

use crc32fast::Hasher;

use super::ordered::Product;
use super::paired::add_to_checksum;
use super::plan::Plan;
use crate::error::Error;
use crate::operation::{Cursor, Ending, Remark, Tally, Topic};
use crate::read::{Batch, Stop, lines};
use crate::write::{Answers, Extent};

/// Of a batch that has paused, it has only the output and the cursor.
pub struct Answered {
    pub output: Vec<u8>,
    pub output_checksum: Hasher,
    pub batches: Vec<Extent>,
    pub cursor: Cursor,
    pub tally: Tally,
    pub remarks: Vec<PlacedRemark>,
    /// The bytes and lines read.
    pub used: usize,
    pub lines: u32,
    pub stop: Option<Stop>,
    pub text_checksum: Hasher,
    pub paired_checksum: Hasher,
    /// Of the text before the latest batch, to go back to if that pauses.
    earlier_checksum: Hasher,
    pub is_whole_batch: bool,
}

/// A [`Remark`], placed by its line in the piece and its column.
pub struct PlacedRemark {
    pub topic: Topic,
    pub line: u32,
    pub column: usize,
    pub text: String,
}

/// What an operation has to tell of a batch, besides its answers.
pub struct Account {
    pub ending: Ending,
    pub tally: Tally,
    pub remarks: Vec<Remark>,
    pub is_whole_batch: bool,
}

impl Product for Answered {
    fn bytes(&self) -> usize {
        self.output.capacity() + self.used + size_of::<Self>()
    }

    fn size(&self) -> Option<usize> {
        self.is_whole_batch.then_some(self.used)
    }
}

impl Answered {
    pub fn new() -> Self {
        Self {
            output: Vec::new(),
            output_checksum: Hasher::new(),
            batches: Vec::new(),
            cursor: Cursor::default(),
            tally: Tally::default(),
            remarks: Vec::new(),
            used: 0,
            lines: 0,
            stop: None,
            text_checksum: Hasher::new(),
            paired_checksum: Hasher::new(),
            earlier_checksum: Hasher::new(),
            is_whole_batch: true,
        }
    }

    /// Takes in what a batch was read from. After the search, that would have to be fetched again.
    pub fn add_input(&mut self, plan: &Plan, batch: &Batch<'_>) {
        if plan.is_resumable {
            self.earlier_checksum.clone_from(&self.text_checksum);
            self.text_checksum.update(batch.text);
            add_to_checksum(batch.paired.unwrap_or_default(), &mut self.paired_checksum);
        }
    }

    pub fn add_answers(
        &mut self,
        plan: &Plan,
        batch: &Batch<'_>,
        answers: &Answers<'_>,
        Account { ending, tally, remarks, is_whole_batch }: Account,
    ) {
        self.add_rows(plan, batch, answers);
        self.is_whole_batch &= is_whole_batch;
        let (Ending::Finished(cursor) | Ending::Paused(cursor)) = ending;
        self.cursor = cursor;
        if matches!(ending, Ending::Paused(_)) {
            return self.text_checksum.clone_from(&self.earlier_checksum);
        }
        self.tally += tally;
        self.remarks.extend(remarks.into_iter().map(|remark| place(remark, batch, self.lines)));
        self.used += batch.records.used;
        self.lines += batch.records.lines;
        self.stop = batch.records.stop;
    }

    fn add_rows(&mut self, plan: &Plan, batch: &Batch<'_>, answers: &Answers<'_>) {
        // Taken no sooner, it is the one most likely to be in the cache.
        if self.output.capacity() == 0 {
            self.output = plan.buffers.output();
        }
        let earlier = self.output.len();
        let rows = plan.encoder.encode(batch, answers, &mut self.output);
        if rows > 0 && self.batches.iter().any(|batch| batch.rows > 0) {
            self.output.splice(earlier..earlier, plan.joint.iter().copied());
        }
        self.batches.push(Extent { rows, bytes: self.output.len() - earlier });
    }

    /// Compresses the output if it is to be, and takes its checksum.
    pub fn seal(mut self, plan: &Plan) -> Result<Self, Error> {
        if let Some(compression) = plan.compression.filter(|_| !self.output.is_empty()) {
            let plain = std::mem::replace(&mut self.output, plan.buffers.output());
            let packed = compression.pack(&plain, &mut self.output);
            packed.map_err(Error::writing("the output".as_ref()))?;
            plan.buffers.outputs.put(plain);
        }
        if plan.is_resumable {
            self.output_checksum.update(&self.output);
        }
        Ok(self)
    }
}

fn place(
    Remark { topic, record, at, text }: Remark,
    batch: &Batch<'_>,
    lines_before: u32,
) -> PlacedRemark {
    let (record_text, at) = (batch.bytes_of(&record), at - record.span().start);
    let passed = lines(record_text).take_while(|line| line.start <= at).zip(record.line..).last();
    let (line, column) = match passed.filter(|_| batch.outline().holder.has_lines()) {
        Some((line, number)) => {
            (number, 1 + String::from_utf8_lossy(&record_text[line.start..at]).chars().count())
        }
        None => (record.line, 1),
    };
    PlacedRemark { topic, line: lines_before + line, column, text }
}
