//! Records that follow one another with no regard to lines: those of a JSON array, of XML or of Parquet.

use std::ops::Range;

use memchr::memmem;

use super::records::{Records, Stop};

/// The longest record that is read.
pub const MAX_RECORD: usize = 16 << 20;
pub const TOO_LONG: &str = "the record is longer than 16 MiB";
pub const CUT_SHORT: &str = "the input ends here, cut short";

/// What comes next, from a place between two records.
pub enum Next {
    Record(Range<usize>),
    /// No more records. It takes the text up to this offset to see that.
    End(usize),
    Damage(&'static str),
    /// It cannot be told from the text so far.
    Unknown,
}

pub trait Framing {
    /// The offset in the input at which to look for the first record.
    fn start(&self) -> u64;

    /// The same in a text that is at `offset`, or 0 if it is past that.
    fn start_in_text(&self, offset: u64) -> usize {
        self.start().saturating_sub(offset) as usize
    }

    /// `is_final` says that a record which may end with `text` does.
    fn next(&self, text: &[u8], at: usize, is_final: bool) -> Next;
}

/// The same as [`Framing::next`], but it looks no further than the longest record.
fn next(framing: &impl Framing, text: &[u8], at: usize, is_final: bool) -> Next {
    match text.get(..at + MAX_RECORD).filter(|near| near.len() < text.len()) {
        None if at > text.len() => Next::Unknown,
        None => framing.next(text, at, is_final),
        Some(near) => match framing.next(near, at, false) {
            Next::Unknown => Next::Damage(TOO_LONG),
            known => known,
        },
    }
}

/// What follows one after another in `text`, which is at `offset` in the input.
pub fn steps(
    framing: &impl Framing,
    text: &[u8],
    offset: u64,
    is_final: bool,
) -> impl Iterator<Item = Next> {
    let first = next(framing, text, framing.start_in_text(offset), is_final);
    std::iter::successors(Some(first), move |last| match last {
        Next::Record(span) => Some(next(framing, text, span.end, is_final)),
        _ => None,
    })
}

/// As [`Layout::cut`](super::Layout::cut).
pub fn cut(
    framing: &impl Framing,
    text: &[u8],
    offset: u64,
    complete: bool,
    wanted: usize,
) -> Option<usize> {
    let mut length = None;
    for step in steps(framing, text, offset, complete) {
        match step {
            Next::Record(span) if span.end >= wanted => return Some(span.end),
            Next::Record(span) => length = Some(span.end),
            Next::End(end) => length = Some(end),
            Next::Unknown if !complete => {}
            // With enough of it for the reader to find the same.
            Next::Damage(_) | Next::Unknown => {
                length = length.or(Some(text.len().min(2 * MAX_RECORD + 1)))
            }
        }
    }
    length.filter(|&length| length > 0)
}

/// As [`Layout::guess_cut`](super::Layout::guess_cut). It supposes that the marks which part the first two
/// records, such as `},{"`, are seen only between records.
pub fn guess_cut(framing: &impl Framing, text: &[u8], offset: u64, wanted: usize) -> Option<usize> {
    let mut steps = steps(framing, text.get(..wanted)?, offset, false);
    let (Next::Record(first), Next::Record(second)) = (steps.next()?, steps.next()?) else {
        return None;
    };
    let is_mark = |byte: &&u8| !byte.is_ascii_alphanumeric() && **byte != b'.';
    let closing = text[first.clone()].iter().rev().take_while(is_mark).count();
    let opening = text[second.clone()].iter().take_while(is_mark).count();
    let seam = &text[first.end - closing..second.start + opening];
    let near = &text[wanted..text.len().min(wanted + 4 * second.end)];
    memmem::find(near, seam).map(|at| wanted + at + closing)
}

/// As [`Layout::read`](super::Layout::read). `push` adds the record at a span, with its row.
pub fn read(
    framing: &impl Framing,
    text: &[u8],
    offset: u64,
    most: usize,
    batch: &mut Records,
    mut push: impl FnMut(Range<usize>, u32, &mut Records),
) {
    for row in (0..).take(most) {
        let at = framing.start_in_text(offset).max(batch.used);
        let mut step = next(framing, text, at, false);
        if let Next::Unknown = step {
            batch.unsettled.get_or_insert(batch.used);
            step = next(framing, text, at, true);
        }
        match step {
            Next::Record(span) => {
                (batch.used, batch.lines) = (span.end, row + 1);
                push(span, row, batch);
            }
            Next::End(_) => batch.stop = Some(Stop::End),
            Next::Damage(cause) => batch.stop = Some(Stop::Refusal(cause)),
            Next::Unknown => batch.stop = Some(Stop::Refusal(CUT_SHORT)),
        }
        if batch.stop.is_some() || batch.used == text.len() {
            break;
        }
    }
}

/// As [`Layout::count_lines`](super::Layout::count_lines).
pub fn count(framing: &impl Framing, text: &[u8], offset: u64) -> u64 {
    steps(framing, text, offset, true).filter(|it| matches!(it, Next::Record(_))).count() as u64
}
