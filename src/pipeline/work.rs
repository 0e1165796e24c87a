//! What a worker does with a chunk: parse, search, print.

use std::ops::Range;

use crc32fast::Hasher;

use super::grid_reader::{Attempt, add_to_checksum};
use super::ordered::Held;
use super::printer::Printer;
use super::source::Text;
use super::summary::Tally;
use super::task::Task;
use crate::engine::{Crew, Finding};
use crate::error::printable;
use crate::format::{Content, Layout, Reader, Records, Stop, Style};
use crate::stash::Stash;
use crate::{Cancel, Error};

/// Fresh memory costs more than an easy puzzle does, so buffers go round.
#[derive(Default)]
pub struct Buffers {
    pub outputs: Stash<Vec<u8>>,
    batches: Stash<(Records, Vec<Finding>)>,
}

/// What all chunks of one input share.
pub struct Plan {
    pub task: Task,
    pub style: Style,
    pub name: String,
    pub layout: Layout,
    pub input_number: usize,
    /// If not, a last record with no line end must get one.
    pub is_last_input: bool,
    pub checksum: bool,
}

#[derive(Clone)]
pub struct Chunk {
    pub text: Text,
    pub offset: u64,
    /// See [`Task::numbers_lines`].
    pub lines_before: u64,
    /// One for each record, if they come from a file of their own.
    pub attempts: Option<Vec<Attempt>>,
    /// Which of the chunk's shuffled copies to write, counted over all its records. Millions of copies
    /// do not fit in memory, so a chunk may come several times; its last range is open-ended.
    pub copies: Range<u64>,
    /// The copies that an earlier run wrote of the records after this chunk.
    pub copies_ahead: u64,
}

/// A remark on a record, placed within its chunk.
pub struct Remark {
    pub line: u32,
    pub column: usize,
    pub is_clash: bool,
    pub text: String,
}

/// A chunk's results.
#[derive(Default)]
pub struct Done {
    pub output: Vec<u8>,
    pub tally: Tally,
    pub remarks: Vec<Remark>,
    /// The line of the first record with several unsolved grids.
    pub crowded: Option<u32>,
    pub output_checksum: Hasher,
    /// The bytes and lines read.
    pub used: usize,
    pub lines: u32,
    /// As in a [`Mark`](super::journal::Mark).
    pub checksums: [Hasher; 2],
    pub stop: Option<Stop>,
    /// Whether more copies from the same chunk follow. If so, only the output counts.
    pub is_continued: bool,
    /// The copies now written of the records that are not yet done.
    pub copies_ahead: u64,
}

impl Held for Done {
    fn bytes(&self) -> usize {
        self.output.capacity() + self.used + size_of::<Self>()
    }
}

pub fn long_line(name: &str, line: u64) -> Error {
    Error::Input(format!("{}:{line}: the line is longer than 1 MiB", printable(name)))
}

impl Chunk {
    /// The number of answers that the chunk will get, and whether its input stops within it.
    pub fn count_records(&self, layout: &Layout) -> (usize, bool) {
        let (mut reader, mut batch, mut count) =
            (Reader::new(layout, &self.text, self.offset), Records::default(), 0);
        while !reader.is_done() {
            reader.read(256, &mut batch);
            count += batch
                .records
                .iter()
                .filter(|record| !matches!(record.content, Content::Header { .. }))
                .count();
        }
        (count, reader.stop.is_some())
    }

    pub fn work(
        &self,
        plan: &Plan,
        buffers: &Buffers,
        crew: &Crew,
        cancel: &Cancel,
    ) -> Result<Done, Error> {
        let (mut batch, mut findings) = buffers.batches.take().unwrap_or_default();
        let mut done =
            Done { output: buffers.outputs.take().unwrap_or_default(), ..Done::default() };
        done.output.clear();
        let mut printer = Printer::new(plan, self, done);
        let mut reader = Reader::new(&plan.layout, &self.text, self.offset);
        while !reader.is_done() {
            reader.read(crew.batch_size(), &mut batch);
            if findings.len() < batch.puzzles.len() {
                findings.resize(batch.puzzles.len(), Finding::NOTHING);
            }
            if let Some(goal) = plan.task.goal() {
                crew.search(&batch.puzzles, goal, &mut findings[..batch.puzzles.len()], cancel)?;
            }
            printer.print(&batch, &findings[..batch.puzzles.len()]);
        }
        buffers.batches.put((batch, findings));

        let mut done = printer.finish(reader.position);
        if plan.checksum {
            done.output_checksum.update(&done.output);
            done.checksums[0].update(&self.text[..reader.position]);
            self.attempts
                .iter()
                .flatten()
                .for_each(|attempt| add_to_checksum(attempt, &mut done.checksums[1]));
        }
        let is_continued = self.copies.end != u64::MAX;
        let copies_ahead = if is_continued { self.copies.end } else { self.copies_ahead };
        Ok(Done {
            used: reader.position,
            lines: reader.lines,
            stop: reader.stop,
            is_continued,
            copies_ahead,
            ..done
        })
    }
}
