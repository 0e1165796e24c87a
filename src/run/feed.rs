//! Cuts one input into chunks and keeps the pool supplied with them.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::answered::Answered;
use super::gate::admit;
use super::numbering::Numbering;
use super::ordered::Ordered;
use super::piece::Piece;
use super::plan::Plan;
use super::resume::Mark;
use super::shard::lines_before;
use super::worker::Worker;
use crate::error::Error;
use crate::operation::Cursor;
use crate::read::{Idle, Inspected, Origin, Source, Text};

/// How long a stream has to fill a GPU's batch. It may be waiting for its answers.
const FILLING_TIME: Duration = Duration::from_millis(250);

pub struct Feed<'a> {
    pub input: &'a Inspected,
    pub origin: Arc<Origin>,
    pub source: Source,
    /// The offsets to be read. A stream's are empty, for want of a length.
    pub part: Range<u64>,
    plan: Arc<Plan>,
    mmap: bool,
    lines_before_part: Option<u64>,
    /// If the job numbers its lines.
    numbering: Option<Numbering>,
    /// The latest chunks and their offsets. They may hold what follows the end of the records.
    unanswered: Vec<(u64, Text)>,
    /// Whether an earlier run wrote some of the output of the records that come next.
    is_catching_up: bool,
    /// When the first of the next chunk had come, if it waits for the rest.
    filling_since: Option<Instant>,
}

impl<'a> Feed<'a> {
    /// `source` has been read as far as `mark`.
    pub fn new(
        input: &'a Inspected,
        origin: Origin,
        (source, part): (Source, Range<u64>),
        plan: Arc<Plan>,
        mmap: bool,
        mark: &Mark,
    ) -> Self {
        let needs_lines = plan.operation.needs().lines || plan.encoder.needs_lines();
        Self {
            input,
            origin: Arc::new(origin),
            source,
            part,
            plan,
            mmap,
            lines_before_part: None,
            numbering: needs_lines.then(|| Numbering::after(mark.lines)),
            unanswered: Vec::new(),
            is_catching_up: mark.cursor != Cursor::default(),
            filling_since: None,
        }
    }

    /// Hands out as much as memory and the text that has arrived allow. All that is popped from `ordered`
    /// is in `mark`.
    pub fn hand_out(
        &mut self,
        ordered: &mut Ordered<Answered>,
        mark: &Mark,
        idle: Idle<'_>,
    ) -> Result<(), Error> {
        let answered = self.part.start + mark.used;
        if let Some(pages) = self.source.spent(answered) {
            ordered.discard(pages);
        }
        self.unanswered.retain(|(offset, text)| offset + text.len() as u64 > answered);
        while self.wants_text(ordered) && !self.is_filling(ordered) {
            // The cursor may reach past a chunk, so until it is spent they go one at a time.
            let cursor = if self.is_catching_up { mark.cursor } else { Cursor::default() };
            self.is_catching_up = cursor != Cursor::default();
            let offset = self.source.offset;
            let size =
                ordered.stretched_size(self.plan.portions.stretch(), self.source.available().len());
            let Some(text) = self.source.guess_chunk(&*self.origin.layout, size) else { break };
            self.filling_since = None;
            let lines_before = self.number_lines(&text, offset, idle)?;
            self.unanswered.push((offset, text.clone()));
            let (plan, origin) = (self.plan.clone(), self.origin.clone());
            let piece = Piece { plan, origin, text, offset, lines_before: 0, cursor, share: None };
            let is_brief =
                ordered.may_run_here() && self.source.available().is_empty() && piece.is_brief();
            let ahead = if is_brief { 0 } else { ordered.most_running() };
            let work = move |worker: &Worker<Answered>| {
                piece.text.prepare_cut(ahead);
                let lines_before = lines_before.map_or(0, |count| count());
                let piece = Piece { lines_before, ..piece };
                match piece.plan.portions.is_gated() {
                    true => Ok(admit(piece, worker)),
                    false => piece.work(None, worker),
                }
            };
            if is_brief {
                ordered.run_here(work);
                break;
            }
            ordered.spawn(work);
        }
        Ok(())
    }

    /// Takes back all that was handed out beyond `mark`.
    pub fn rewind(&mut self, ordered: &mut Ordered<Answered>, mark: &Mark) {
        ordered.clear();
        self.unanswered.clear();
        self.source.rewind(self.part.start + mark.used);
        self.numbering = self.numbering.take().map(|_| Numbering::after(mark.lines));
    }

    pub fn wants_text(&self, ordered: &Ordered<Answered>) -> bool {
        ordered.has_room() && (!self.is_catching_up || ordered.is_empty())
    }

    /// Whether the next chunk had better wait for more of a stream.
    fn is_filling(&mut self, ordered: &Ordered<Answered>) -> bool {
        if !ordered.needs_full_pieces() {
            return false;
        }
        self.source.take_in(ordered.next_size());
        (1..ordered.next_size()).contains(&self.source.available().len())
            && self.source.blocks().is_some()
            && self.filling_since.get_or_insert_with(Instant::now).elapsed() < FILLING_TIME
    }

    /// What gives a chunk's worker the lines before it, if the job numbers them.
    fn number_lines(
        &mut self,
        text: &Text,
        offset: u64,
        idle: Idle<'_>,
    ) -> Result<Option<impl FnOnce() -> u64 + use<>>, Error> {
        let Some(numbering) = &mut self.numbering else { return Ok(None) };
        let (layout, text) = (self.origin.layout.clone(), text.clone());
        let within_part = numbering.add(move || layout.count_lines(&text, offset));
        let before_part = self.lines_before_part(idle)?;
        Ok(Some(move || before_part + within_part()))
    }

    /// Counted only when asked for, since a shard must read all of the file before it to know.
    pub fn lines_before_part(&mut self, idle: Idle<'_>) -> Result<u64, Error> {
        let count = || lines_before(self.input, self.part.start, self.mmap, idle);
        let lines = self.lines_before_part.map_or_else(count, Ok)?;
        Ok(*self.lines_before_part.insert(lines))
    }

    /// The next of the bytes that follow the first `used`, whether they were handed out or not.
    pub fn next_after(&mut self, used: u64, idle: Idle<'_>) -> Result<Option<Text>, Error> {
        if self.unanswered.is_empty() {
            return self.source.next_bytes(u64::MAX, idle);
        }
        let (offset, text) = self.unanswered.remove(0);
        let skipped = (self.part.start + used).saturating_sub(offset).min(text.len() as u64);
        Ok(Some(text.after(skipped as usize)))
    }
}
