//! Tells whether JSON's records are its lines, a run of values, or the members of an array.

use std::ops::Range;

use memchr::memchr2;

use super::head::{Failure, Head};
use super::layout::{Arrangement, JsonLayout, ValueLines, Values};
use super::record::{Columns, Form};
use super::scan::{Flaw, is_opener, skip_space, value_end};
use crate::read::columns::{Role, Wanted};
use crate::read::framed::MAX_RECORD;
use crate::read::layout::Holder;
use crate::read::lines::{Line, lines, whole_lines};
use crate::read::survey::SURVEYED;
use crate::read::text;

/// As [`holders::sniff`](crate::read::holders::sniff), or `None` if the input is not JSON.
pub fn sniff(
    head: &[u8],
    complete: bool,
    wanted: &Wanted,
) -> Option<Result<Option<JsonLayout>, String>> {
    let text = &head[..head.len().min(MAX_RECORD + 2)];
    let ended = complete && text.len() == head.len();
    let head = Head { text, ended, is_all_there_is: ended || text.len() > MAX_RECORD + 1, wanted };
    match head.layout() {
        Ok(layout) => Some(Ok(Some(layout))),
        Err(Failure::NeedsMore) => Some(Ok(None)),
        Err(Failure::IsText) => None,
        Err(Failure::Refusal(cause)) => Some(Err(cause)),
    }
}

impl Head<'_> {
    fn layout(&self) -> Result<JsonLayout, Failure> {
        let line = self.first_line()?;
        let (arrangement, holder) = self.arrangement(line)?;
        // Brackets with no quotes among them may be no more than a title's.
        let may_be_title = !line.text.contains(&b'"') && line.text.len() > 1;
        self.survey(arrangement, holder).map_err(|failure| match failure {
            Failure::Refusal(_) if may_be_title => {
                match text::sniff(self.text, self.ended, self.wanted) {
                    Ok(Some(_)) => Failure::IsText,
                    Ok(None) => Failure::NeedsMore,
                    Err(_) => failure,
                }
            }
            _ => failure,
        })
    }

    /// `line` is the first that has JSON.
    fn arrangement(&self, line: Line<'_>) -> Result<(Arrangement, Holder), Failure> {
        let (text, start) = (self.text, skip_space(self.text, line.start));
        let rules = ValueLines {
            body: line.start as u64,
            has_titles: self.wanted.role != Role::Answers,
            keeps_empty_lines: self.wanted.role == Role::Answers && self.wanted.is_prose,
        };
        let by_lines = (Arrangement::Lines(rules), Holder::JsonLines);
        let values = Values { start: start as u64, are_in_array: false };
        let by_values = (Arrangement::Values(values), Holder::JsonValues);

        // A list that is so long is no record.
        let is_long = text.len() > start + SURVEYED;
        let near = if is_long && text[start] == b'[' { &text[..start + SURVEYED] } else { text };
        let end = value_end(near, start, false);
        let is_one_line = end.is_ok_and(|end| end <= line.start + line.text.len());
        if !is_one_line && self.has_value_lines(line, is_long)? {
            return Ok(by_lines);
        }
        let Ok(end) = end else {
            self.wait_unless(is_long || end != Err(Flaw::Unfinished))?;
            return Ok(self.array(start)?.unwrap_or(by_values));
        };

        self.wait_unless(memchr2(b'\n', b'\r', &text[end..]).is_some() || is_long)?;
        let tail = Line::at(text, end).text.trim_ascii();
        let next = tail.strip_prefix(b",").unwrap_or(tail).trim_ascii().first();
        let outermost = match next.is_none_or(|&byte| is_opener(byte)) {
            true if is_one_line && tail.is_empty() => by_lines,
            true => by_values,
            false if line.text.contains(&b'{') => by_lines,
            // A list is the first field of a line of text.
            false => return Err(Failure::IsText),
        };
        Ok(if self.is_a_record(start..end)? { None } else { self.array(start)? }
            .unwrap_or(outermost))
    }

    /// Whether the first value is a record, and not something that holds them.
    fn is_a_record(&self, span: Range<usize>) -> Result<bool, Failure> {
        let (value, after) = (&self.text[span.clone()], self.text[span.end..].trim_ascii_start());
        let alone = Columns::survey_of(value, self.wanted);
        let is_grid = Form::of(value) == Form::Bare && alone.main().is_some_and(|it| it.is_grid);
        let has_objects = value[0] == b'[' && value[1..].trim_ascii_start().starts_with(b"{");
        if is_grid || alone.is_named() || has_objects {
            return Ok(!has_objects);
        }
        self.wait_unless(!after.is_empty() || self.text.len() > span.end + SURVEYED)?;
        Ok(after.first().is_some_and(|&byte| is_opener(byte) || byte == b','))
    }

    /// Whether the next two lines are whole values. If `first` is not, it is then a damaged one.
    fn has_value_lines(&self, first: Line<'_>, has_seen_enough: bool) -> Result<bool, Failure> {
        let rest = &self.text[first.next..];
        let readable = if self.ended { rest } else { whole_lines(rest) };
        let next: Vec<Line<'_>> =
            lines(readable).filter(|line| !line.text.is_empty()).take(2).collect();
        self.wait_unless(next.len() == 2 || has_seen_enough)?;
        let is_whole = |line: &Line<'_>| {
            matches!(line.text[0], b'{' | b'[')
                && value_end(line.text, 0, false) == Ok(line.text.trim_ascii_end().len())
        };
        Ok(first.text.trim_ascii().len() > 1 && !next.is_empty() && next.iter().all(is_whole))
    }
}
