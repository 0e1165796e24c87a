//! Cuts one file into parts that separate processes can solve.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, printable};
use crate::read::{Idle, Inspected, Layout, Plain, count_lines};

/// No record with a quoted field is longer.
const LONGEST_RECORD: u64 = 1 << 20;

/// One of the parts of a plain file with one puzzle a line. Their outputs, joined, equal the whole's.
///
/// It parses from, and prints as, `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    /// Part `part` of `parts`, counted from 1. `None` if there is no such part.
    pub fn new(part: u64, parts: u64) -> Option<Self> {
        (1..=parts).contains(&part).then_some(Self { part, parts })
    }

    pub(super) fn is_first(self) -> bool {
        self.part == 1
    }

    /// The part's share of the bytes, with each end moved on to the start of a record.
    pub(super) fn locate(
        self,
        input: &Inspected,
        plain: &Plain,
        layout: &dyn Layout,
        mmap: bool,
        idle: Idle<'_>,
    ) -> Result<Range<u64>, Error> {
        let (name, holder) = (printable(&input.name), &layout.outline().holder);
        if !holder.can_be_sharded() {
            let held = holder.name();
            return Err(Error::Usage(format!(
                "{name}: a shard needs one puzzle a line, and this has {held}"
            )));
        }
        let share =
            |part| (u128::from(plain.length) * u128::from(part) / u128::from(self.parts)) as u64;
        let mut end_of = |part| match share(part) {
            0 => Ok(0),
            share if layout.has_quotes() => {
                let end = end_of_record(input, plain, layout, share, mmap, idle)?;
                next_line_with_text(input, plain, end - 1, mmap, idle)
            }
            share => next_line_with_text(input, plain, share - 1, mmap, idle),
        };
        Ok(end_of(self.part - 1)?..end_of(self.part)?)
    }
}

/// The end of the record that has the byte before `offset`, where records may span lines. A reader that
/// starts within a quoted field finds its feet at that field's end, so it starts a whole record early.
fn end_of_record(
    input: &Inspected,
    plain: &Plain,
    layout: &dyn Layout,
    offset: u64,
    mmap: bool,
    idle: Idle<'_>,
) -> Result<u64, Error> {
    let start = match offset.checked_sub(2 * LONGEST_RECORD) {
        Some(early) => next_line_with_text(input, plain, early, mmap, idle)?,
        None => 0,
    };
    let mut source = input.open_part(plain, start..plain.length, mmap)?;
    while source.offset < offset {
        if source.next_chunk(layout, (offset - source.offset) as usize).is_none() {
            source.wait(idle)?;
        }
        if source.is_used_up() {
            break;
        }
    }
    Ok(source.offset.max(offset))
}

/// The start of the first line after `from` that is not blank. Blank lines stay with the part before
/// them, so that the part which meets `end` knows that any later part has text.
fn next_line_with_text(
    input: &Inspected,
    plain: &Plain,
    from: u64,
    mmap: bool,
    idle: Idle<'_>,
) -> Result<u64, Error> {
    let mut source = input.open_part(plain, from..plain.length, mmap)?;
    let (mut next, mut line_start) = (from, None);
    while let Some(text) = source.next_bytes(1 << 12, idle)? {
        for byte in text.iter() {
            next += 1;
            match (byte, line_start) {
                (b'\n' | b'\r', _) => line_start = Some(next),
                (_, Some(start)) if !byte.is_ascii_whitespace() => return Ok(start),
                _ => {}
            }
        }
    }
    Ok(plain.length)
}

/// The number of lines before `offset`, where one starts.
pub(super) fn lines_before(
    input: &Inspected,
    offset: u64,
    mmap: bool,
    idle: Idle<'_>,
) -> Result<u64, Error> {
    let Some(plain) = input.plain.as_ref().filter(|_| offset > 0) else { return Ok(0) };
    let mut source = input.open_part(plain, 0..offset, mmap)?;
    let (mut lines, mut after_return) = (0, false);
    while let Some(text) = source.next_bytes(u64::MAX, idle)? {
        lines += count_lines(&text) - u64::from(after_return && text.starts_with(b"\n"));
        after_return = text.ends_with(b"\r");
    }
    Ok(lines)
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let shard = text
            .split_once('/')
            .and_then(|(part, parts)| Self::new(part.parse().ok()?, parts.parse().ok()?));
        shard.ok_or_else(|| Error::Usage("a shard is I/N, with I from 1 to N".into()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}
