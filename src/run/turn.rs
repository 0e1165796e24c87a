//! One input's turn: its results are written in order as they come, until it ends.

use super::answered::{Answered, PlacedRemark};
use super::feed::Feed;
use super::monitor::Monitor;
use super::ordered::Ordered;
use super::plan::Plan;
use super::resume::{AnsweredInput, extended};
use super::writer::Writer;
use crate::engine::Pool;
use crate::error::Error;
use crate::operation::Topic;
use crate::read::Stop;

pub struct Turn<'a, 'm, 'w> {
    pub feed: Feed<'a>,
    pub plan: &'a Plan,
    pub pool: &'a Pool,
    pub monitor: &'a mut Monitor<'m>,
    pub writer: &'a mut Writer<'w>,
    /// The bytes to read from all inputs, if known.
    pub total_bytes: Option<u64>,
    pub is_shard: bool,
    /// The remarks that are made once of an input, and have been.
    pub said: Vec<Topic>,
}

impl Turn<'_, '_, '_> {
    /// Answers all that is left of the input.
    pub fn run(mut self, ordered: Ordered<Answered>) -> Result<(), Error> {
        let stop = self.answer(ordered)?;
        // An interrupt may be why a stream has ended.
        self.monitor.tick()?;
        self.feed.input.check_unchanged()?;
        if stop == Some(Stop::End) {
            self.read_past_the_end()?;
        } else if stop.is_some() || self.feed.origin.layout.outline().holder.has_an_end() {
            let lines = self.lines_read()?;
            self.feed.origin.layout.outline().check_stop(stop, &self.feed.origin.name, lines)?;
        }
        let mark = &mut self.writer.mark;
        mark.finished.push(AnsweredInput { used: mark.used, at_end_line: stop.is_some() });
        (mark.used, mark.lines) = (0, 0);
        self.writer.commit()
    }

    fn answer(&mut self, mut ordered: Ordered<Answered>) -> Result<Option<Stop>, Error> {
        // Trouble with later text is held back until the answers before it are written.
        let mut trouble = Ok(());
        loop {
            ordered.collect();
            if trouble.is_ok() {
                let idle = &mut || self.monitor.tick();
                trouble = self.feed.hand_out(&mut ordered, &self.writer.mark, idle);
            }
            let blocks = self.feed.source.blocks().filter(|_| trouble.is_ok());
            if let Some(answered) = ordered.pop() {
                match self.write(answered?)? {
                    None => {}
                    Some(Stop::Miscut) => self.feed.rewind(&mut ordered, &self.writer.mark),
                    stop => return Ok(stop),
                }
            } else if ordered.is_empty() && blocks.is_none() {
                return trouble.and_then(|()| self.feed.source.check()).map(|()| None);
            } else {
                self.writer.flush()?;
                let blocks = blocks.filter(|_| self.feed.wants_text(&ordered));
                ordered.wait(blocks);
            }
            self.monitor.progress.tried = self.plan.operation.tried();
            self.monitor.measure(&self.writer.mark, self.total_bytes, self.pool);
            self.monitor.tick()?;
        }
    }

    /// The lines of the input before the first that is not yet answered.
    fn lines_read(&mut self) -> Result<u64, Error> {
        Ok(self.feed.lines_before_part(&mut || self.monitor.tick())? + self.writer.mark.lines)
    }

    fn place(&self, line: u64, column: Option<usize>) -> String {
        self.feed.origin.layout.outline().place(&self.feed.origin.name, line, column)
    }

    fn write(&mut self, mut answered: Answered) -> Result<Option<Stop>, Error> {
        // A mapped file that is cut short reads as zeros to the end of its last page.
        if answered.tally.totals.invalid > 0 {
            self.feed.input.check_unchanged()?;
        }
        self.writer.write_rows(
            &mut answered.output,
            &answered.output_checksum,
            &answered.batches,
        )?;
        self.plan.buffers.outputs.put(answered.output);
        self.pass_on(answered.remarks)?;
        let mark = &mut self.writer.mark;
        mark.checksums.text = extended(mark.checksums.text, &answered.text_checksum);
        mark.checksums.paired = extended(mark.checksums.paired, &answered.paired_checksum);
        mark.cursor = answered.cursor;
        mark.used += answered.used as u64;
        mark.lines += u64::from(answered.lines);
        mark.tally += answered.tally;
        self.plan.operation.fold(&mark.tally).map_err(Error::Usage)?;
        // Just past the end of the records, the mark must first say that the input is finished.
        if answered.stop != Some(Stop::End) {
            self.writer.commit()?;
        }
        Ok(answered.stop)
    }

    fn pass_on(&mut self, remarks: Vec<PlacedRemark>) -> Result<(), Error> {
        let mut before = self.writer.mark.tally.totals;
        for PlacedRemark { topic, line, column, text } in remarks {
            let count = match topic {
                Topic::Invalid => &mut before.invalid,
                Topic::Clash => &mut before.clashing,
                Topic::Cut => &mut before.cut,
                Topic::Once(_) if self.said.contains(&topic) => continue,
                Topic::Once(_) => {
                    self.said.push(topic);
                    &mut 0
                }
            };
            *count += 1;
            if *count <= Topic::MOST {
                let line = self.lines_read()? + u64::from(line);
                self.monitor.notify(format!("{}: {text}", self.place(line, Some(column))));
            }
        }
        Ok(())
    }

    /// Copies what follows the last record if the output needs it, and speaks up if it may hold puzzles.
    fn read_past_the_end(&mut self) -> Result<(), Error> {
        let (origin, used) = (self.feed.origin.clone(), self.writer.mark.used);
        let is_holder = origin.layout.outline().holder.has_an_end();
        // After an `end` line, the rest of a pipe may never come.
        if !is_holder && !self.feed.input.is_file {
            return Ok(());
        }
        let mut has_more =
            self.feed.input.length().is_some_and(|length| self.feed.part.end < length);
        while (is_holder || !has_more)
            && let Some(text) = self.feed.next_after(used, &mut || self.monitor.tick())?
        {
            has_more = has_more || origin.layout.may_hold_puzzles(&text);
            if origin.is_last {
                self.writer.write_ending(&text)?;
            }
        }
        match has_more {
            false => {}
            true if is_holder => self.monitor.notify(format!(
                "{}: only its first list of puzzles was read, and more seem to follow",
                origin.name
            )),
            true if self.is_shard => {
                let line = self.lines_read()? - 1;
                let place = self.place(line, None);
                return Err(Error::Input(format!(
                    "{place}: `end` has more text after it, which other shards would answer"
                )));
            }
            true => {
                let line = self.lines_read()? - 1;
                let place = self.place(line, Some(1));
                self.monitor.notify(format!(
                    "{place}: `end` ends this input, and the text after it was not read"
                ));
            }
        }
        Ok(())
    }
}
