//! The calling thread's part: it opens each input in turn, and writes the results in order.

use std::ops::Range;
use std::sync::Arc;

use super::answers::Answers;
use super::feed::Feed;
use super::input::Inspected;
use super::job::Settings;
use super::journal::{Finished, extended};
use super::monitor::{MOST_NOTICES, Monitor};
use super::replay::{Replay, Replayed};
use super::sink::Sink;
use super::source::Source;
use super::task::Task;
use super::work::{Buffers, Done, Plan, long_line};
use crate::Error;
use crate::engine::Crew;
use crate::error::printable;
use crate::format::{Format, Layout, Role, Shape, Stop};

pub struct Run<'a, 'm, 's> {
    settings: &'a Settings,
    crew: Arc<Crew>,
    monitor: &'a mut Monitor<'m>,
    sink: &'a mut Sink<'s>,
    buffers: Arc<Buffers>,
    answers: Option<Answers>,
    /// The bytes to read from all inputs, if known.
    total_bytes: Option<u64>,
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
        let (settings, mut replay) = (self.settings, Replay::new(&self.sink.mark));
        self.total_bytes = inputs.iter().map(|input| Some(input.plain.as_ref()?.length)).sum();
        self.measure_progress();
        let mut answers = answers;
        if let Some(input) = &mut answers {
            let idle = &mut || self.monitor.tick();
            let answers =
                Answers::open(input, settings.solution_column.as_ref(), settings.mmap, idle)?;
            let layout = answers.layout().clone();
            replay.answers(self.answers.insert(answers), idle)?;
            if let Shape::Fields { puzzle, .. } = layout.shape
                && (layout.header.is_some() || layout.rival.is_some())
            {
                self.note_graded_column(&input.name, &layout, puzzle);
            }
        }

        let count = inputs.len();
        for (input_number, input) in inputs.iter_mut().enumerate() {
            let (mut source, layout, part) = self.open(input)?;
            let is_last_input = input_number + 1 == count;
            match replay
                .input(input_number, is_last_input, &mut source, &mut || self.monitor.tick())?
            {
                Replayed::Different => return Err(self.sink.other_input()),
                Replayed::Finished => continue,
                Replayed::Unfinished => {}
            }
            let (name, checksum) = (input.name.clone(), self.sink.is_resumable());
            let plan = Plan {
                task: settings.task,
                style: settings.style,
                name,
                layout,
                input_number,
                is_last_input,
                checksum,
            };
            self.answer(Feed::new(
                settings,
                input,
                source,
                part,
                plan,
                self.buffers.clone(),
                &self.sink.mark,
            ))?;
        }
        self.answers
            .take()
            .map_or(Ok(()), |answers| answers.finish(&mut || self.monitor.tick()))?;
        answers.map_or(Ok(()), |input| input.check_unchanged())?;
        self.measure_progress();
        self.monitor.progress.fraction = self.total_bytes.map(|_| 1.0);
        self.monitor.tick()
    }

    /// Opens the part of `input` that is to be read.
    fn open(&mut self, input: &mut Inspected) -> Result<(Source, Layout, Range<u64>), Error> {
        let settings = self.settings;
        self.sink.flush()?;
        let idle = &mut || self.monitor.tick();
        let mut source = input.open(settings.mmap)?;
        let solution_column = settings.solution_column.as_ref().filter(|_| self.answers.is_none());
        let needs_solutions = matches!(settings.task, Task::Verify) && self.answers.is_none();
        let role = if needs_solutions { Role::Graded } else { Role::Puzzles };
        let layout = source.layout(role, [settings.column.as_ref(), solution_column], idle)?;

        let refuse = |cause| Err(Error::Usage(format!("{}: {cause}", printable(&input.name))));
        if layout.shape == Shape::Grids && settings.style.format == Format::Append {
            return refuse(
                "the append format needs one puzzle a line, and this has grids of nine rows",
            );
        }
        if layout.shape == Shape::Grids && settings.shard.is_some() {
            return refuse("a shard needs one puzzle a line, and this has grids of nine rows");
        }
        if needs_solutions
            && layout.has_puzzles()
            && !matches!(layout.shape, Shape::Fields { solution: Some(_), .. })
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
        if let (true, Shape::Fields { solution: Some(column), .. }) =
            (needs_solutions, layout.shape)
        {
            self.note_graded_column(&input.name, &layout, column);
        }
        Ok((source, layout, part))
    }

    fn note_graded_column(&mut self, name: &str, layout: &Layout, column: usize) {
        let graded = layout.column(column);
        if let Some(rival) = layout.rival.filter(|_| self.settings.solution_column.is_none()) {
            self.monitor.notify(printable(&format!(
                "{name}: grading column {graded}, but column {} also holds full grids; --solution-column chooses",
                layout.column(rival)
            )));
        }
        if !self.monitor.graded.contains(&graded) {
            self.monitor.graded.push(graded);
        }
    }

    /// Answers all that is left of one input.
    fn answer(&mut self, mut feed: Feed<'_>) -> Result<(), Error> {
        let mut ordered = feed.start(&self.crew);
        // Trouble with later text is held back until the answers before it are written.
        let mut trouble = Ok(());
        let stop = loop {
            ordered.collect();
            if trouble.is_ok() {
                trouble =
                    feed.hand_out(&mut ordered, self.answers.as_mut(), &mut || self.monitor.tick());
            }
            let blocks = feed.source.blocks().filter(|_| trouble.is_ok() && !feed.has_ended);
            if let Some(done) = ordered.pop() {
                if let stop @ Some(_) = self.write(&mut feed, done?)? {
                    break stop;
                }
            } else if ordered.is_empty() && blocks.is_none() {
                break trouble.and_then(|()| feed.source.check()).map(|()| None)?;
            } else {
                self.sink.flush()?;
                ordered.wait(blocks.filter(|_| ordered.has_room()));
            }
            self.measure_progress();
            self.monitor.tick()?;
        };
        drop(ordered);

        match stop {
            Some(Stop::LongLine) => {
                return Err(long_line(&feed.input.name, self.lines_read(&mut feed)? + 1));
            }
            Some(Stop::End) => self.look_past_end_line(&mut feed)?,
            // An interrupt may be why a stream has ended.
            None => self.monitor.tick()?,
        }
        feed.input.check_unchanged()?;
        let mark = &mut self.sink.mark;
        mark.finished.push(Finished { used: mark.used, at_end_line: stop.is_some() });
        (mark.used, mark.lines) = (0, 0);
        self.sink.commit()
    }

    fn measure_progress(&mut self) {
        let (mark, progress) = (&self.sink.mark, &mut self.monitor.progress);
        let used = mark.finished.iter().map(|finished| finished.used).sum::<u64>() + mark.used;
        progress.puzzles = mark.tally.puzzles * self.settings.task.copies() + mark.copies;
        progress.fraction =
            self.total_bytes.map(|total| used.min(total) as f64 / total.max(1) as f64);
        progress.solutions = self.crew.solutions();
    }

    /// The lines of the input before the first that is not yet answered.
    fn lines_read(&mut self, feed: &mut Feed<'_>) -> Result<u64, Error> {
        Ok(feed.lines_before_part(&mut || self.monitor.tick())? + self.sink.mark.lines)
    }

    fn write(&mut self, feed: &mut Feed<'_>, done: Done) -> Result<Option<Stop>, Error> {
        // A mapped file that is cut short reads as zeros to the end of its last page.
        if done.tally.invalid > 0 {
            feed.input.check_unchanged()?;
        }
        self.sink.write(&done.output, &done.output_checksum)?;
        self.buffers.outputs.put(done.output);
        self.sink.mark.copies = done.copies_ahead;
        if done.is_continued {
            return self.sink.commit().map(|()| None);
        }

        // Whoever names the column knows of the others, and an answer may well have blanks.
        if let Some(line) = done.crowded
            && self.settings.column.is_none()
            && !matches!(self.settings.task, Task::Verify)
            && !std::mem::replace(&mut feed.has_warned_of_crowding, true)
        {
            let line = self.lines_read(feed)? + u64::from(line) + 1;
            self.monitor.notify(format!(
                "{}:{line}:1: this record holds several unsolved grids, and only one is answered; --column chooses",
                printable(&feed.input.name)
            ));
        }
        let mut remarked = [self.sink.mark.tally.invalid, self.sink.mark.tally.clashing];
        for remark in done.remarks {
            let remarked = &mut remarked[usize::from(remark.is_clash)];
            *remarked += 1;
            if *remarked <= MOST_NOTICES {
                let line = self.lines_read(feed)? + u64::from(remark.line) + 1;
                self.monitor.notify(format!(
                    "{}:{line}:{}: {}",
                    printable(&feed.input.name),
                    remark.column,
                    remark.text
                ));
            }
        }

        let mark = &mut self.sink.mark;
        for (checksum, more) in mark.checksums.iter_mut().zip(&done.checksums) {
            *checksum = extended(*checksum, more);
        }
        mark.used += done.used as u64;
        mark.lines += u64::from(done.lines);
        mark.tally += done.tally;
        feed.source.release(feed.part.start + mark.used);
        // Just past `end`, the mark must first say that the input is finished.
        if done.stop != Some(Stop::End) {
            self.sink.commit()?;
        }
        Ok(done.stop)
    }

    /// Speaks up if `end` leaves a file's text unread. The rest of a pipe may never come.
    fn look_past_end_line(&mut self, feed: &mut Feed<'_>) -> Result<(), Error> {
        if !feed.input.is_file {
            return Ok(());
        }
        let has_later_shard =
            feed.input.plain.as_ref().is_some_and(|plain| feed.part.end < plain.length);
        let mut has_text = has_later_shard || feed.text_end > feed.part.start + self.sink.mark.used;
        while !has_text {
            let Some(text) = feed.source.next_bytes(u64::MAX, &mut || self.monitor.tick())? else {
                return Ok(());
            };
            has_text = !text.trim_ascii().is_empty();
        }
        let place = format!("{}:{}", printable(&feed.input.name), self.lines_read(feed)?);
        if self.settings.shard.is_some() {
            return Err(Error::Input(format!(
                "{place}: `end` has more text after it, which other shards would answer"
            )));
        }
        self.monitor.notify(format!(
            "{place}:1: `end` ends this input, and the text after it was not read"
        ));
        Ok(())
    }
}
