//! Turns a chunk's records and findings into the task's output, tally and remarks.

use std::io::Write;
use std::ops::Range;

use super::monitor::MOST_NOTICES;
use super::shuffle::Template;
use super::task::{Kind, Task};
use super::work::{Chunk, Done, Plan, Remark};
use crate::Grid;
use crate::engine::Finding;
use crate::format::{
    Answer, Content, Fault, Format, Record, Records, Source, lines, write_solution_lines,
};
use crate::transform::Transform;
use crate::verify::{Mistake, verify};

pub struct Printer<'a> {
    plan: &'a Plan,
    chunk: &'a Chunk,
    source: Source<'a>,
    /// How much of the chunk `append` has written.
    copied: usize,
    done: Done,
}

impl<'a> Printer<'a> {
    pub fn new(plan: &'a Plan, chunk: &'a Chunk, done: Done) -> Self {
        let source = Source {
            name: &plan.name,
            layout: &plan.layout,
            text: &chunk.text,
            lines_before: chunk.lines_before,
        };
        Self { plan, chunk, source, copied: 0, done }
    }

    /// The chunk has been read as far as `end`.
    pub fn finish(mut self, end: usize) -> Done {
        self.pass_through(end);
        self.done
    }

    pub fn print(&mut self, batch: &Records, findings: &[Finding]) {
        self.done.crowded = self.done.crowded.or(batch.crowded.map(|record| record.line));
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
            let transform = Transform::seeded(seed, self.plan.input_number as u64, line, copy);
            template.write(&transform, &mut self.done.output);
        }
    }
}
