//! JSON as a [`Layout`].

use super::record::{Columns, holds_a_puzzle, value};
use super::scan::{Flaw, Members, skip_space};
use crate::read::framed::{self, Framing, MAX_RECORD, Next, TOO_LONG};
use crate::read::grid_value::Places;
use crate::read::layout::{Layout, Outline};
use crate::read::lines::{Line, count_lines, cut_lines, lines};
use crate::read::records::{Records, Stop};
use crate::read::text::is_plausible_record;
use crate::read::value::Value;

/// One value a line, so that damage to one spoils no other.
#[derive(Clone, Copy, Debug)]
pub struct ValueLines {
    /// The offset of the first line that looks like JSON. Most lines before it are titles.
    pub body: u64,
    pub has_titles: bool,
    pub keeps_empty_lines: bool,
}

impl ValueLines {
    /// `offset` is that of the line in the input.
    #[inline]
    pub fn is_record(self, line: Line<'_>, offset: u64) -> bool {
        let is_damaged_record = || {
            matches!(line.text.trim_ascii_start(), [b'{' | b'[', ..])
                || line.text.windows(2).any(|pair| pair == b"\":")
                || is_plausible_record(line.text)
        };
        let is_title = offset < self.body && self.has_titles && !is_damaged_record();
        self.keeps_empty_lines || !is_title && !line.is_comment() && !line.is_empty()
    }
}

/// Values one after another, within an array or not.
#[derive(Clone, Copy, Debug)]
pub struct Values {
    pub start: u64,
    pub are_in_array: bool,
}

impl Framing for Values {
    fn start(&self) -> u64 {
        self.start
    }

    fn next(&self, text: &[u8], at: usize, is_final: bool) -> Next {
        let mut members = Members::within_list(text, at);
        match members.next_key().and_then(|key| key.map(|_| members.value(is_final)).transpose()) {
            Ok(Some(span)) => Next::Record(span),
            Ok(None) if self.are_in_array => Next::End(members.at),
            Ok(None) => Next::Damage("the JSON is damaged: its brackets do not match"),
            Err(Flaw::Broken(cause)) => Next::Damage(cause),
            Err(Flaw::Unfinished) => match skip_space(text, members.at) == text.len() {
                true if is_final && !self.are_in_array => Next::End(text.len()),
                _ => Next::Unknown,
            },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Arrangement {
    Lines(ValueLines),
    Values(Values),
}

pub struct JsonLayout {
    pub arrangement: Arrangement,
    pub columns: Columns,
    pub outline: Outline,
}

impl JsonLayout {
    fn read_lines(
        &self,
        rules: ValueLines,
        text: &[u8],
        offset: u64,
        most: usize,
        batch: &mut Records,
    ) {
        for line in lines(text) {
            if line.text.len() > MAX_RECORD {
                batch.stop = Some(Stop::Refusal(TOO_LONG));
                return;
            }
            (batch.used, batch.lines) = (line.next, batch.lines + 1);
            if line.is_end() && !rules.keeps_empty_lines {
                batch.stop = Some(Stop::End);
            } else if rules.is_record(line, offset + line.start as u64) {
                self.columns.push(text, line.start..line.next, batch.lines - 1, batch);
            }
            if batch.records.len() >= most || batch.stop.is_some() {
                return;
            }
        }
    }
}

impl Layout for JsonLayout {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn cut(&self, text: &[u8], offset: u64, complete: bool, wanted: usize) -> Option<usize> {
        match &self.arrangement {
            Arrangement::Lines(_) => cut_lines(text, complete, wanted, MAX_RECORD),
            Arrangement::Values(values) => framed::cut(values, text, offset, complete, wanted),
        }
    }

    fn guess_cut(&self, text: &[u8], offset: u64, wanted: usize) -> Option<usize> {
        let Arrangement::Values(values) = &self.arrangement else { return None };
        framed::guess_cut(values, text, offset, wanted)
    }

    fn read(&self, text: &[u8], offset: u64, most: usize, batch: &mut Records) {
        match &self.arrangement {
            Arrangement::Lines(rules) => self.read_lines(*rules, text, offset, most, batch),
            Arrangement::Values(values) => {
                framed::read(values, text, offset, most, batch, |span, row, batch| {
                    self.columns.push(text, span, row, batch)
                })
            }
        }
    }

    fn fields<'a>(&self, record: &'a [u8], out: &mut Vec<Value<'a>>) {
        self.columns.fields(record, out);
    }

    fn field<'a>(&self, record: &'a [u8], column: usize) -> Option<Value<'a>> {
        self.columns.span(record, column).map(|span| value(&record[span]))
    }

    fn places(&self, record: &[u8], column: usize) -> Option<Places> {
        self.columns.places(record, column)
    }

    fn count_lines(&self, text: &[u8], offset: u64) -> u64 {
        match &self.arrangement {
            Arrangement::Lines(_) => count_lines(text),
            Arrangement::Values(values) => framed::count(values, text, offset),
        }
    }

    fn may_hold_puzzles(&self, rest: &[u8]) -> bool {
        match self.arrangement {
            Arrangement::Lines(_) => !rest.trim_ascii().is_empty(),
            Arrangement::Values(_) => holds_a_puzzle(rest),
        }
    }
}
