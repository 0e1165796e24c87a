//! What a worker does with a chunk: parse, search, print.

use std::io::Write;
use std::ops::Range;

use crc32fast::Hasher;

use super::grid_reader::Attempt;
use super::monitor::MOST_NOTICES;
use super::ordered::Held;
use super::shuffle::Template;
use super::source::Text;
use super::summary::Tally;
use super::task::{Kind, Task};
use crate::engine::{Crew, Finding};
use crate::error::printable;
use crate::format::{
    Answer, Content, Fault, Format, Layout, Reader, Record, Records, Source, Stop, Style, lines,
    write_solution_lines,
};
use crate::random::Random;
use crate::stash::Stash;
use crate::transform::Transform;
use crate::verify::{Mistake, verify};
use crate::{Cancel, Error, Grid};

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
    /// The bytes and lines read, and the checksum of those bytes.
    pub used: usize,
    pub lines: u32,
    pub checksum: Hasher,
    pub stop: Option<Stop>,
    /// Whether more copies from the same chunk follow.
    pub is_continued: bool,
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
        let source = Source {
            name: &plan.name,
            layout: &plan.layout,
            text: &self.text,
            lines_before: self.lines_before,
        };
        let mut printer = Printer { plan, chunk: self, source, copied: 0, done };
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

        printer.pass_through(reader.position);
        let mut done = printer.done;
        if plan.checksum {
            done.checksum.update(&self.text[..reader.position]);
        }
        let is_continued = self.copies.end != u64::MAX;
        Ok(Done {
            used: reader.position,
            lines: reader.lines,
            stop: reader.stop,
            is_continued,
            ..done
        })
    }
}

struct Printer<'a> {
    plan: &'a Plan,
    chunk: &'a Chunk,
    source: Source<'a>,
    /// How much of the chunk `append` has written.
    copied: usize,
    done: Done,
}

impl Printer<'_> {
    fn print(&mut self, batch: &Records, findings: &[Finding]) {
        // The main job's usual batch: every record is a puzzle, and solved.
        if matches!((self.plan.task, self.plan.style.format), (Task::Solve { .. }, Format::Line))
            && batch.records.len() == findings.len()
            && findings.iter().all(|finding| finding.solutions == 1)
        {
            self.done.tally.puzzles += findings.len() as u64;
            self.done.tally.guesses += findings.iter().map(|finding| finding.guesses).sum::<u64>();
            return write_solution_lines(findings, &mut self.done.output);
        }
        let mut puzzles = batch.puzzles.iter().zip(findings);
        for record in &batch.records {
            self.pass_through(record.span().start);
            self.copied = record.span().end;
            match record.content {
                Content::Header { repeat } => {
                    self.header(record, repeat);
                    continue;
                }
                Content::Invalid(fault) => self.invalid(record, fault),
                Content::Puzzle { .. } => {
                    let (puzzle, finding) = puzzles.next().expect("each such record has a puzzle");
                    self.puzzle(record, puzzle, finding);
                }
            }
            self.done.tally.puzzles += 1;
        }
    }

    /// `append` keeps the lines between records.
    #[inline]
    fn pass_through(&mut self, end: usize) {
        if self.plan.style.format == Format::Append && self.copied < end {
            self.copy(self.copied..end, true);
        }
    }

    fn copy(&mut self, span: Range<usize>, end_line: bool) {
        let text = &self.source.text[span];
        self.done.output.extend(text);
        if end_line && !matches!(text.last(), Some(b'\n' | b'\r')) {
            self.done.output.push(b'\n');
        }
    }

    fn header(&mut self, record: &Record, repeat: bool) {
        let out = &mut self.done.output;
        match self.plan.task {
            Task::Solve { .. } => self.plan.style.write_header(&self.source, record, "solved", out),
            Task::Count { .. } => self.plan.style.write_header(&self.source, record, "count", out),
            Task::Filter { .. } | Task::Shuffle { .. }
                if !repeat && self.chunk.copies.start == 0 =>
            {
                self.copy(record.span(), !self.plan.is_last_input);
            }
            _ => {}
        }
    }

    #[inline]
    fn puzzle(&mut self, record: &Record, puzzle: &Grid, finding: &Finding) {
        let answer = match self.plan.task {
            Task::Verify => return self.verify(record, puzzle),
            Task::Shuffle { seed, copies } => return self.shuffle(record, puzzle, seed, copies),
            Task::Filter { keep } => {
                let kind = self.tally(record, puzzle, finding);
                return self.filter(record, keep[kind as usize]);
            }
            Task::Count { limit } => Answer::counting(finding, limit),
            Task::Solve { .. } => Answer::solving(finding),
        };
        self.tally(record, puzzle, finding);
        self.plan.style.write(&self.source, record, Some(puzzle), answer, &mut self.done.output);
    }

    #[inline]
    fn tally(&mut self, record: &Record, puzzle: &Grid, finding: &Finding) -> Kind {
        let tally = &mut self.done.tally;
        tally.guesses += finding.guesses;
        match finding.solutions {
            1 => Kind::Unique,
            0 => {
                tally.unsolvable += 1;
                if let Some(clash) = puzzle.clash() {
                    tally.clashing += 1;
                    if tally.clashing <= MOST_NOTICES {
                        let at = if let Content::Puzzle { field: Some(at) } = record.content {
                            at as usize
                        } else {
                            record.span().start
                        };
                        self.remark(record, at, true, format!("the givens clash: {clash}"));
                    }
                }
                Kind::Unsolvable
            }
            _ => {
                tally.multiple += 1;
                Kind::Multiple
            }
        }
    }

    fn invalid(&mut self, record: &Record, fault: Fault) {
        self.done.tally.invalid += 1;
        if self.done.tally.invalid <= MOST_NOTICES {
            self.remark(record, fault.at as usize, false, format!("invalid: {}", fault.cause));
        }
        match self.plan.task {
            Task::Filter { keep } => self.filter(record, keep[Kind::Invalid as usize]),
            // As often as a puzzle would be, so that the copies stay aligned.
            Task::Shuffle { copies, .. } => {
                self.copies(copies).for_each(|_| self.copy(record.span(), true))
            }
            _ => self.plan.style.write(
                &self.source,
                record,
                None,
                Answer::Invalid(fault.cause),
                &mut self.done.output,
            ),
        }
    }

    #[cold]
    fn remark(&mut self, record: &Record, at: usize, is_clash: bool, text: String) {
        let (start, record_text) = (record.span().start, &self.source.text[record.span()]);
        let passed =
            lines(record_text).take_while(|line| start + line.start <= at).zip(record.line..);
        if let Some((line, number)) = passed.last() {
            let column = 1 + String::from_utf8_lossy(&self.source.text[start + line.start..at])
                .chars()
                .count();
            self.done.remarks.push(Remark { line: number, column, is_clash, text });
        }
    }

    fn filter(&mut self, record: &Record, keep: bool) {
        if keep {
            self.copy(record.span(), !self.plan.is_last_input);
        }
    }

    fn verify(&mut self, record: &Record, puzzle: &Grid) {
        let attempt = match &self.chunk.attempts {
            Some(attempts) => attempts[self.done.tally.puzzles as usize],
            None => {
                let solution = self.plan.layout.solution(self.source.split_line_end(record).0);
                solution
                    .expect("the column was checked for")
                    .map(|(grid, _)| grid)
                    .map_err(|fault| fault.cause)
            }
        };
        match attempt.map_err(Mistake::Unreadable).and_then(|answer| verify(puzzle, &answer)) {
            Ok(()) => self.done.output.extend(b"ok\n"),
            Err(mistake) => {
                self.done.tally.wrong += 1;
                writeln!(self.done.output, "wrong: {mistake}").expect("a vector takes any write");
            }
        }
    }

    /// Which of the current record's copies belong to this piece of the chunk.
    fn copies(&self, copies: u64) -> Range<u64> {
        let earlier = self.done.tally.puzzles.saturating_mul(copies);
        self.chunk.copies.start.saturating_sub(earlier)
            ..copies.min(self.chunk.copies.end.saturating_sub(earlier))
    }

    fn shuffle(&mut self, record: &Record, puzzle: &Grid, seed: u64, copies: u64) {
        let template = match Template::new(&self.source, record, puzzle) {
            Ok(template) => template,
            Err(fault) => return self.invalid(record, fault),
        };
        let line = self.source.lines_before + u64::from(record.line);
        for copy in self.copies(copies) {
            let mut random = Random::new(seed, [self.plan.input_number as u64, line, copy]);
            template.write(&Transform::random(&mut random), &mut self.done.output);
        }
    }
}
