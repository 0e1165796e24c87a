//! The calling thread's part: it cuts each input into chunks and writes their results in order.

use std::ops::Range;
use std::sync::Arc;

use crc32fast::Hasher;

use super::answers::Answers;
use super::input::Inspected;
use super::job::Settings;
use super::monitor::{MOST_NOTICES, Monitor};
use super::ordered::Ordered;
use super::shard::lines_before;
use super::sink::Sink;
use super::source::{Source, Text};
use super::task::Task;
use super::work::{Buffers, Chunk, Done, Plan, long_line};
use crate::Error;
use crate::engine::Crew;
use crate::error::printable;
use crate::format::{Format, Layout, Role, Shape, Stop, count_lines};

/// A line of cells and its line end.
const LINE: usize = 82;

pub struct Run<'a, 'm, 's> {
    settings: &'a Settings,
    crew: Arc<Crew>,
    monitor: &'a mut Monitor<'m>,
    sink: &'a mut Sink<'s>,
    buffers: Arc<Buffers>,
    answers: Option<Answers>,
    /// The bytes of all inputs, if known.
    total_bytes: Option<u64>,
}

/// One input while it is being read.
struct Reading<'a> {
    input: &'a Inspected,
    plan: Arc<Plan>,
    source: Source,
    /// Where the part to read starts, and how many lines lie before that, once someone has asked.
    start: u64,
    lines_before_start: Option<u64>,
    /// The lines handed out, if the task numbers them.
    lines_cut: u64,
    /// Just past the last byte handed out that is not white space.
    text_end: u64,
    /// A chunk with copies yet to hand out, and how many it has in all.
    unfinished: Option<(Chunk, u64)>,
    /// Whether a chunk handed out is known to be the last that counts.
    has_ended: bool,
}

impl<'a, 'm, 's> Run<'a, 'm, 's> {
    pub fn new(
        settings: &'a Settings,
        crew: Arc<Crew>,
        monitor: &'a mut Monitor<'m>,
        sink: &'a mut Sink<'s>,
    ) -> Self {
        Self {
            settings,
            crew,
            monitor,
            sink,
            buffers: Arc::default(),
            answers: None,
            total_bytes: None,
        }
    }

    pub fn all(
        mut self,
        inputs: &mut [Inspected],
        answers: Option<&mut Inspected>,
    ) -> Result<(), Error> {
        self.total_bytes = inputs.iter().map(|input| Some(input.plain.as_ref()?.length)).sum();
        self.measure_progress();
        if let Some(input) = answers {
            let idle = &mut || self.monitor.tick();
            let mut answers = Answers::open(
                input,
                self.settings.solution_column.as_ref(),
                self.settings.mmap,
                idle,
            )?;
            for _ in 0..self.sink.mark.tally.puzzles {
                _ = answers.next(idle)?;
            }
            self.answers = Some(answers);
        }

        // The text that an earlier run used is read again, to be sure that it is the same.
        let (earlier, mut checksum) = (self.sink.mark.clone(), Hasher::new());
        let last = inputs.len().saturating_sub(1);
        for (number, input) in inputs.iter_mut().enumerate() {
            let (mut source, layout, part) = self.open(input)?;
            if let Some(&used) = earlier.finished.get(number) {
                self.skip(&mut source, used, &mut checksum)?;
            } else {
                if number == earlier.finished.len() {
                    self.skip(&mut source, earlier.used, &mut checksum)?;
                    self.check_same(&checksum, earlier.checksum)?;
                }
                let (task, style, checksum) =
                    (self.settings.task, self.settings.style, self.sink.is_resumable());
                let (name, is_last_input) = (input.name.clone(), number == last);
                let plan = Arc::new(Plan {
                    task,
                    style,
                    name,
                    layout,
                    input_number: number,
                    is_last_input,
                    checksum,
                });
                let (start, lines_cut) = (part.start, self.sink.mark.lines);
                let reading = Reading {
                    input,
                    plan,
                    source,
                    start,
                    lines_before_start: None,
                    lines_cut,
                    text_end: 0,
                    unfinished: None,
                    has_ended: false,
                };
                self.answer(reading, part.end)?;
            }
        }
        if earlier.finished.len() == inputs.len() {
            self.check_same(&checksum, earlier.checksum)?;
        }
        self.answers
            .take()
            .map_or(Ok(()), |answers| answers.finish(&mut || self.monitor.tick()))?;
        self.measure_progress();
        self.monitor.progress.fraction = self.total_bytes.map(|_| 1.0);
        (self.monitor.on_progress)(&self.monitor.progress);
        Ok(())
    }

    /// Opens the part of `input` that is to be read. A stream's part is empty, for want of a length.
    fn open(&mut self, input: &mut Inspected) -> Result<(Source, Layout, Range<u64>), Error> {
        let settings = self.settings;
        self.sink.flush()?;
        let idle = &mut || self.monitor.tick();
        let mut source = input.open(settings.mmap)?;
        let solution_column = settings.solution_column.as_ref().filter(|_| self.answers.is_none());
        let layout =
            source.layout(Role::Puzzles, [settings.column.as_ref(), solution_column], idle)?;

        let refuse = |cause| Err(Error::Usage(format!("{}: {cause}", printable(&input.name))));
        if layout.shape == Shape::Grids && settings.style.format == Format::Append {
            return refuse(
                "the append format needs one puzzle a line, and this has grids of nine rows",
            );
        }
        if layout.shape == Shape::Grids && settings.shard.is_some() {
            return refuse("a shard needs one puzzle a line, and this has grids of nine rows");
        }
        if matches!(settings.task, Task::Verify)
            && self.answers.is_none()
            && layout.has_puzzles()
            && layout.solution(b"").is_none()
        {
            return refuse(
                "no solution column found; name one with --solution-column, or give --answers FILE",
            );
        }

        let mut part = 0..input.plain.as_ref().map_or(0, |plain| plain.length);
        if let (Some(shard), Some(plain)) = (settings.shard, &input.plain) {
            part = shard.locate(input, plain, settings.mmap, idle)?;
            source = input.open_part(plain, part.clone(), settings.mmap)?;
            self.total_bytes = Some(part.end - part.start);
        }
        Ok((source, layout, part))
    }

    fn skip(
        &mut self,
        source: &mut Source,
        mut bytes: u64,
        checksum: &mut Hasher,
    ) -> Result<(), Error> {
        while bytes > 0 {
            let text = source.next_bytes(bytes, &mut || self.monitor.tick())?;
            let text = text.ok_or_else(|| self.sink.other_input())?;
            checksum.update(&text);
            bytes -= text.len() as u64;
        }
        Ok(())
    }

    fn check_same(&self, checksum: &Hasher, earlier: u32) -> Result<(), Error> {
        if checksum.clone().finalize() == earlier { Ok(()) } else { Err(self.sink.other_input()) }
    }

    /// The most output that one piece of work should make.
    fn piece_bytes(&self) -> usize {
        5 * LINE * self.crew.batch_size().max(4096)
    }

    /// Answers all that is left of one input, whose part ends at `end`.
    fn answer(&mut self, mut reading: Reading<'_>, end: u64) -> Result<(), Error> {
        let growth = self.settings.task.growth(self.settings.style.format, &reading.input.name);
        let largest = (self.piece_bytes() / growth).clamp(1, LINE * self.crew.batch_size());
        let largest = self.settings.largest_chunk.unwrap_or(largest);
        let mut ordered = Ordered::new(self.crew.clone(), largest.div_ceil(64), largest);
        // Trouble with later text is held back until the answers before it are written.
        let mut trouble = Ok(());
        loop {
            ordered.collect();
            if trouble.is_ok() {
                trouble = self.hand_out(&mut reading, &mut ordered);
            }
            if let Some(done) = ordered.pop() {
                match self.write(&mut reading, done?)? {
                    Some(Stop::End) => break self.finish_at_end_line(reading, end, ordered),
                    Some(Stop::LongLine) => {
                        let line =
                            self.lines_before_start(&mut reading)? + self.sink.mark.lines + 1;
                        break Err(long_line(&reading.input.name, line));
                    }
                    None => {}
                }
            } else if ordered.is_empty() && (trouble.is_err() || reading.source.blocks().is_none())
            {
                trouble?;
                reading.source.check()?;
                reading.input.check_whole()?;
                break self.finish_input();
            } else {
                self.sink.flush()?;
                ordered.wait(
                    reading
                        .source
                        .blocks()
                        .filter(|_| ordered.has_room() && trouble.is_ok() && !reading.has_ended),
                );
            }
            self.measure_progress();
            self.monitor.tick()?;
        }
    }

    fn measure_progress(&mut self) {
        let (mark, progress) = (&self.sink.mark, &mut self.monitor.progress);
        let used = mark.finished.iter().sum::<u64>() + mark.used;
        progress.puzzles = mark.tally.puzzles;
        progress.fraction =
            self.total_bytes.map(|total| used.min(total) as f64 / total.max(1) as f64);
        progress.solutions = self.crew.solutions();
    }

    /// Keeps the pool supplied, as far as memory and the text that has arrived allow.
    fn hand_out(
        &mut self,
        reading: &mut Reading<'_>,
        ordered: &mut Ordered<Done>,
    ) -> Result<(), Error> {
        while ordered.has_room() && !reading.has_ended {
            let (mut chunk, all_copies) = match reading.unfinished.take() {
                Some(unfinished) => unfinished,
                None => {
                    match reading.source.next_chunk(&reading.plan.layout, ordered.next_size()) {
                        Some(text) => self.prepare(reading, text)?,
                        None => break,
                    }
                }
            };
            let end = chunk
                .copies
                .start
                .saturating_add(1 + (2 * self.piece_bytes() / chunk.text.len()) as u64);
            if end < all_copies {
                reading.unfinished =
                    Some((Chunk { copies: end..u64::MAX, ..chunk.clone() }, all_copies));
                chunk.copies.end = end;
            }
            let (plan, buffers) = (reading.plan.clone(), self.buffers.clone());
            ordered.spawn(chunk.text.len(), move |crew, cancel| {
                chunk.work(&plan, &buffers, crew, cancel)
            });
        }
        Ok(())
    }

    /// Adds what a worker cannot find out alone. Also counts the copies, if they may need splitting.
    fn prepare(&mut self, reading: &mut Reading<'_>, text: Text) -> Result<(Chunk, u64), Error> {
        let offset = reading.source.offset - text.len() as u64;
        if let length @ 1.. = text.trim_ascii_end().len() {
            reading.text_end = offset + length as u64;
        }
        let mut chunk =
            Chunk { text, offset, lines_before: 0, attempts: None, copies: 0..u64::MAX };
        if self.settings.task.numbers_lines(self.settings.style.format) {
            chunk.lines_before = self.lines_before_start(reading)? + reading.lines_cut;
            reading.lines_cut += count_lines(&chunk.text);
        }
        let (layout, mut all_copies) = (&reading.plan.layout, 0);
        if let Some(answers) = &mut self.answers {
            let (records, ended) = chunk.count_records(layout);
            reading.has_ended = ended;
            chunk.attempts = Some(
                (0..records)
                    .map(|_| answers.next(&mut || self.monitor.tick()))
                    .collect::<Result<_, _>>()?,
            );
        } else if let Task::Shuffle { copies, .. } = self.settings.task
            && copies > (2 * self.piece_bytes() / chunk.text.len()) as u64
        {
            all_copies = copies.saturating_mul(chunk.count_records(layout).0 as u64);
        }
        Ok((chunk, all_copies))
    }

    fn lines_before_start(&mut self, reading: &mut Reading<'_>) -> Result<u64, Error> {
        let count = || {
            lines_before(reading.input, reading.start, self.settings.mmap, &mut || {
                self.monitor.tick()
            })
        };
        let lines = reading.lines_before_start.map_or_else(count, Ok)?;
        Ok(*reading.lines_before_start.insert(lines))
    }

    fn write(&mut self, reading: &mut Reading<'_>, done: Done) -> Result<Option<Stop>, Error> {
        // A mapped file that is cut short reads as zeros to the end of its last page.
        if done.tally.invalid > 0 {
            reading.input.check_whole()?;
        }
        self.sink.write(&done.output)?;
        self.buffers.outputs.put(done.output);
        if done.is_continued {
            return Ok(None);
        }

        let mut earlier = [self.sink.mark.tally.invalid, self.sink.mark.tally.clashing];
        for remark in done.remarks {
            earlier[usize::from(remark.is_clash)] += 1;
            if earlier[usize::from(remark.is_clash)] <= MOST_NOTICES {
                let line = self.lines_before_start(reading)?
                    + self.sink.mark.lines
                    + u64::from(remark.line)
                    + 1;
                self.monitor.notify(format!(
                    "{}:{line}:{}: {}",
                    printable(&reading.input.name),
                    remark.column,
                    remark.text
                ));
            }
        }

        let mark = &mut self.sink.mark;
        let mut checksum = Hasher::new_with_initial(mark.checksum);
        checksum.combine(&done.checksum);
        mark.checksum = checksum.finalize();
        mark.used += done.used as u64;
        mark.lines += u64::from(done.lines);
        mark.tally += done.tally;
        reading.source.release(reading.start + mark.used);
        // Just past `end`, the mark must first say that the input is finished.
        if done.stop != Some(Stop::End) {
            self.sink.commit()?;
        }
        Ok(done.stop)
    }

    fn finish_input(&mut self) -> Result<(), Error> {
        let mark = &mut self.sink.mark;
        mark.finished.push(std::mem::take(&mut mark.used));
        mark.lines = 0;
        self.sink.commit()
    }

    /// Finishes an input at its `end` line, and speaks up if that leaves text unread.
    fn finish_at_end_line(
        &mut self,
        mut reading: Reading<'_>,
        part_end: u64,
        later_work: Ordered<Done>,
    ) -> Result<(), Error> {
        drop(later_work);
        let (offset, line) = (reading.start + self.sink.mark.used, self.sink.mark.lines);
        let later_part = reading.input.plain.as_ref().is_some_and(|plain| part_end < plain.length);
        let mut more = reading.text_end > offset || later_part;
        while reading.input.is_file
            && !more
            && let Some(text) = reading.source.next_bytes(u64::MAX, &mut || self.monitor.tick())?
        {
            more = !text.trim_ascii().is_empty();
        }
        if reading.input.is_file && more {
            let place = format!(
                "{}:{}",
                printable(&reading.input.name),
                self.lines_before_start(&mut reading)? + line
            );
            if self.settings.shard.is_some() {
                return Err(Error::Input(format!(
                    "{place}: `end` has more text after it, which other shards would answer"
                )));
            }
            self.monitor.notify(format!(
                "{place}:1: `end` ends this input, and the text after it was not read"
            ));
        }
        self.finish_input()
    }
}
