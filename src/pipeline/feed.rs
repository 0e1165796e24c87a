//! Cuts one input into chunks and keeps the pool supplied with them.

use std::ops::Range;
use std::sync::Arc;

use super::answers::Answers;
use super::input::Inspected;
use super::job::Settings;
use super::journal::Mark;
use super::ordered::Ordered;
use super::shard::lines_before;
use super::source::{Idle, Source, Text};
use super::work::{Buffers, Chunk, Done, Plan};
use crate::Error;
use crate::engine::Crew;
use crate::format::count_lines;

/// A line of cells and its line end.
const LINE: usize = 82;

pub struct Feed<'a> {
    settings: &'a Settings,
    pub input: &'a Inspected,
    pub source: Source,
    /// The offsets to be read. A stream's are empty, for want of a length.
    pub part: Range<u64>,
    plan: Arc<Plan>,
    buffers: Arc<Buffers>,
    /// The most output that one piece of work should make.
    piece_bytes: usize,
    lines_before_part: Option<u64>,
    /// The lines handed out, if the task numbers them.
    lines: u64,
    /// Just past the last byte handed out that is not white space.
    pub text_end: u64,
    /// A chunk with copies yet to hand out, and how many it has in all.
    unfinished: Option<(Chunk, u64)>,
    /// Copies that an earlier run wrote of the records that come next.
    copies_to_skip: u64,
    /// Whether a chunk handed out is known to be the last that counts.
    pub has_ended: bool,
    pub has_warned_of_crowding: bool,
}

impl<'a> Feed<'a> {
    /// `source` has been read as far as `mark`.
    pub fn new(
        settings: &'a Settings,
        input: &'a Inspected,
        source: Source,
        part: Range<u64>,
        plan: Plan,
        buffers: Arc<Buffers>,
        mark: &Mark,
    ) -> Self {
        let (plan, lines, copies_to_skip) = (Arc::new(plan), mark.lines, mark.copies);
        Self {
            settings,
            input,
            source,
            part,
            plan,
            buffers,
            piece_bytes: 0,
            lines_before_part: None,
            lines,
            text_end: 0,
            unfinished: None,
            copies_to_skip,
            has_ended: false,
            has_warned_of_crowding: false,
        }
    }

    /// An empty queue for this input's chunks, with bounds on their size.
    pub fn start(&mut self, crew: &Arc<Crew>) -> Ordered<Done> {
        let Settings { task, style, largest_chunk, .. } = self.settings;
        self.piece_bytes = 5 * LINE * crew.batch_size().max(4096);
        let fitting = self.piece_bytes / task.growth(style.format, &self.input.name);
        let largest = largest_chunk.unwrap_or(fitting.clamp(1, LINE * crew.batch_size()));
        // One big count may take hours, and would hold back the answers in its chunk.
        Ordered::new(
            crew.clone(),
            if task.is_big_count() { 1 } else { largest.div_ceil(64) },
            largest,
        )
    }

    /// Hands out as much as memory and the text that has arrived allow.
    pub fn hand_out(
        &mut self,
        ordered: &mut Ordered<Done>,
        mut answers: Option<&mut Answers>,
        idle: Idle<'_>,
    ) -> Result<(), Error> {
        while ordered.has_room() && !self.has_ended {
            let (mut chunk, all_copies) = match self.unfinished.take() {
                Some(unfinished) => unfinished,
                None => match self.source.next_chunk(&self.plan.layout, ordered.next_size()) {
                    Some(text) => self.prepare(text, answers.as_deref_mut(), idle)?,
                    None => break,
                },
            };
            let end = chunk.copies.start.saturating_add(self.copies_in_a_piece(&chunk));
            if end < all_copies {
                self.unfinished =
                    Some((Chunk { copies: end..u64::MAX, ..chunk.clone() }, all_copies));
                chunk.copies.end = end;
            }
            let (plan, buffers) = (self.plan.clone(), self.buffers.clone());
            ordered.spawn(chunk.text.len(), move |crew, cancel| {
                chunk.work(&plan, &buffers, crew, cancel)
            });
        }
        Ok(())
    }

    fn copies_in_a_piece(&self, chunk: &Chunk) -> u64 {
        1 + (2 * self.piece_bytes / chunk.text.len()) as u64
    }

    /// Adds what a worker cannot find out alone. Also counts the copies, if they may need splitting.
    fn prepare(
        &mut self,
        text: Text,
        answers: Option<&mut Answers>,
        idle: Idle<'_>,
    ) -> Result<(Chunk, u64), Error> {
        let (task, offset) = (self.settings.task, self.source.offset - text.len() as u64);
        if let length @ 1.. = text.trim_ascii_end().len() {
            self.text_end = offset + length as u64;
        }
        let mut chunk = Chunk {
            text,
            offset,
            lines_before: 0,
            attempts: None,
            copies: 0..u64::MAX,
            copies_ahead: 0,
        };
        if task.numbers_lines(self.settings.style.format) {
            chunk.lines_before = self.lines_before_part(idle)? + self.lines;
            self.lines += count_lines(&chunk.text);
        }
        let mut all_copies = 0;
        if let Some(answers) = answers {
            let records;
            (records, self.has_ended) = chunk.count_records(&self.plan.layout);
            chunk.attempts =
                Some((0..records).map(|_| answers.next(idle)).collect::<Result<_, _>>()?);
        } else if task.copies() > self.copies_in_a_piece(&chunk) || self.copies_to_skip > 0 {
            all_copies =
                task.copies().saturating_mul(chunk.count_records(&self.plan.layout).0 as u64);
            chunk.copies.start = self.copies_to_skip;
            self.copies_to_skip = self.copies_to_skip.saturating_sub(all_copies);
            chunk.copies_ahead = self.copies_to_skip;
        }
        Ok((chunk, all_copies))
    }

    /// Counted only when asked for, since a shard must read all of the file before it to know.
    pub fn lines_before_part(&mut self, idle: Idle<'_>) -> Result<u64, Error> {
        let count = || lines_before(self.input, self.part.start, self.settings.mmap, idle);
        let lines = self.lines_before_part.map_or_else(count, Ok)?;
        Ok(*self.lines_before_part.insert(lines))
    }
}
