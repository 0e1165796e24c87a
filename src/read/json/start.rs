//! Tells JSON from other text, and finds the line on which it starts.

use memchr::memchr_iter;

use super::head::{Failure, Head};
use super::scan::{is_opener, value_end};
use crate::puzzle::CELLS;
use crate::read::columns::{Role, Wanted};
use crate::read::layout::Layout;
use crate::read::lines::{Line, lines};
use crate::read::survey::SURVEYED;
use crate::read::text;

const MOST_TITLES: usize = 32;

impl Head<'_> {
    /// The line on which the JSON starts, under any titles.
    pub fn first_line(&self) -> Result<Line<'_>, Failure> {
        let is_prose = self.wanted.is_prose && self.wanted.role == Role::Answers;
        let head = &self.text[..self.text.len().min(SURVEYED)];
        let candidates = lines(head).filter(|line| !line.text.trim_ascii().is_empty());
        for line in candidates.take(if is_prose { 1 } else { MOST_TITLES }) {
            let (titles, rest) = self.text.split_at(line.start);
            if !matches!(rest.trim_ascii_start(), [b'{' | b'[' | b'"', ..]) {
                continue;
            }
            let last_quote = memchr_iter(b'"', titles).enumerate().last();
            let is_in_quotes = last_quote.is_some_and(|(count, at)| {
                count % 2 == 0
                    && titles[..at].last().is_none_or(|byte| b"\",;\t|\r\n".contains(byte))
            });
            let above = text::sniff(titles, true, &Wanted::default());
            if is_in_quotes || matches!(above, Ok(Some(layout)) if layout.outline().has_puzzles) {
                break;
            } else if self.opens(rest.trim_ascii_start())? {
                return Ok(Line::at(self.text, line.start));
            }
        }
        Err(Failure::IsText)
    }

    /// Whether `rest` starts as JSON does, and not as `[Puzzle]`, `[1]`, a row or a quoted field does.
    fn opens(&self, rest: &[u8]) -> Result<bool, Failure> {
        let second = rest[1..].trim_ascii_start().first();
        Ok(match (rest[0], second) {
            (b'"', _) => {
                let line = Line::at(rest, 0);
                self.wait_unless(line.next > line.text.len())?;
                line.text.contains(&b'\\')
                    && value_end(rest, 0, false) == Ok(line.text.trim_ascii_end().len())
            }
            (_, None) => self.wait_unless(false).map(|()| false)?,
            (b'{', Some(second)) => b"\"'}".contains(second),
            (_, Some(b']')) => {
                let after = rest[1..].trim_ascii_start()[1..].trim_ascii_start().first();
                self.wait_unless(after.is_some())?;
                after.is_none_or(|&byte| is_opener(byte))
            }
            (_, Some(&second)) if is_opener(second) => true,
            (_, Some(second)) if second.is_ascii_digit() || b"-nN".contains(second) => {
                let near = &rest[1..rest.len().min(2 * CELLS)];
                let stop = near.iter().find(|&&byte| is_opener(byte) || byte == b']');
                self.wait_unless(stop.is_some() || rest.len() >= 2 * CELLS)?;
                stop != Some(&b']')
            }
            _ => false,
        })
    }
}
