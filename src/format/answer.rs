//! Writes answers in each output format.

use std::io::Write;

use fearless_simd::{Level, dispatch};

use super::fault::Cause;
use super::layout::Layout;
use super::pretty;
use super::reader::{Content, Record};
use crate::engine::Finding;
use crate::grid::{CELLS, Grid};

/// How answers are written. `docs/commands.md` has an example of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The answer alone: 81 digits for a solution.
    #[default]
    Line,
    /// A solution as nine rows of nine digits, and any other answer as a line.
    Grid,
    /// The puzzle in a frame, then its solution in another, or its other answer.
    Pretty,
    /// Every input line, with the answer added as a last field.
    Append,
    /// One JSON object a puzzle.
    Jsonl,
}

impl Format {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Grid => "grid",
            Self::Pretty => "pretty",
            Self::Append => "append",
            Self::Jsonl => "jsonl",
        }
    }
}

/// Writes solutions in the `Line` format, with nothing else to decide on the way.
pub fn write_solution_lines(findings: &[Finding], out: &mut Vec<u8>) {
    out.reserve(findings.len() * (CELLS + 1));
    dispatch!(Level::new(), _ => for finding in findings {
        out.extend_from_slice(&finding.solution.text(b'0'));
        out.push(b'\n');
    });
}

#[derive(Clone, Copy)]
pub enum Answer<'a> {
    Solution(&'a Grid),
    Unsolvable,
    Multiple,
    Count(u64),
    /// The count stopped at its limit.
    AtLeast(u64),
    Invalid(Cause),
}

impl<'a> Answer<'a> {
    #[inline]
    pub fn solving(finding: &'a Finding) -> Self {
        match finding.solutions {
            0 => Self::Unsolvable,
            1 => Self::Solution(&finding.solution),
            _ => Self::Multiple,
        }
    }

    #[inline]
    pub fn counting(finding: &Finding, limit: u64) -> Self {
        if finding.solutions == limit {
            Self::AtLeast(limit)
        } else {
            Self::Count(finding.solutions)
        }
    }

    /// The answer as one word.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Solution(solution) => out.extend_from_slice(&solution.text(b'0')),
            Self::Count(count) => write_number(count, out),
            Self::AtLeast(limit) => {
                write_number(limit, out);
                out.push(b'+');
            }
            _ => out.extend(self.status().as_bytes()),
        }
    }

    fn status(self) -> &'static str {
        match self {
            Self::Solution(_) => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Multiple => "multiple",
            Self::Count(_) => "counted",
            Self::AtLeast(_) => "limit",
            Self::Invalid(_) => "invalid",
        }
    }
}

fn write_number(number: u64, out: &mut Vec<u8>) {
    serde_json::to_writer(out, &number).expect("a vector takes any write");
}

fn write_string(text: &[u8], out: &mut Vec<u8>) {
    serde_json::to_writer(out, &String::from_utf8_lossy(text)).expect("a vector takes any write");
}

/// The chunk that records come from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub layout: &'a Layout,
    pub text: &'a [u8],
    /// The lines of the file before it. Known only to the jobs that write line numbers.
    pub lines_before: u64,
}

impl<'a> Source<'a> {
    /// A record's text, and its last line end: a new one if the file ends without.
    pub fn split_line_end(&self, record: &Record) -> (&'a [u8], &'a [u8]) {
        let text = &self.text[record.span()];
        let content = text.strip_suffix(b"\n").unwrap_or(text);
        let content = content.strip_suffix(b"\r").unwrap_or(content);
        (content, if content.len() == text.len() { b"\n" } else { &text[content.len()..] })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub format: Format,
    /// Whether `Pretty` colours the givens.
    pub colour: bool,
}

impl Style {
    /// `puzzle` is `None` for an invalid record.
    #[inline]
    pub fn write(
        self,
        source: &Source<'_>,
        record: &Record,
        puzzle: Option<&Grid>,
        answer: Answer<'_>,
        out: &mut Vec<u8>,
    ) {
        if self.format == Format::Line {
            answer.write(out);
            return out.push(b'\n');
        }
        self.write_slowly(source, record, puzzle, answer, out);
    }

    fn write_slowly(
        self,
        source: &Source<'_>,
        record: &Record,
        puzzle: Option<&Grid>,
        answer: Answer<'_>,
        out: &mut Vec<u8>,
    ) {
        let highlight = puzzle.filter(|_| self.colour).unwrap_or(&Grid::EMPTY);
        if let (Format::Pretty, Some(puzzle)) = (self.format, puzzle) {
            pretty::draw(puzzle, highlight, out);
        }
        match (self.format, answer) {
            (Format::Pretty, Answer::Solution(solution)) => pretty::draw(solution, highlight, out),
            (Format::Grid, Answer::Solution(solution)) => {
                for row in solution.text(b'.').chunks(9) {
                    out.extend(row);
                    out.push(b'\n');
                }
            }
            (Format::Append, _) => append(source, record, 1, out, |out| answer.write(out)),
            (Format::Jsonl, _) => write_object(source, record, puzzle, answer, out),
            _ => {
                answer.write(out);
                out.push(b'\n');
            }
        }
    }

    /// Only `Append` keeps a header, and adds `name` to it.
    pub fn write_header(self, source: &Source<'_>, record: &Record, name: &str, out: &mut Vec<u8>) {
        if self.format == Format::Append {
            append(source, record, -1, out, |out| out.extend(name.as_bytes()));
        }
    }
}

/// Writes a line with one more field. Whichever of the rows (`side` 1) and the header (-1) has fewer
/// fields is padded, so that the new column lines up.
fn append(
    source: &Source<'_>,
    record: &Record,
    side: isize,
    out: &mut Vec<u8>,
    field: impl FnOnce(&mut Vec<u8>),
) {
    let (content, line_end) = source.split_line_end(record);
    let padding = source.layout.header.as_ref().map_or(0, |header| header.excess * side);
    out.extend(content);
    out.extend(std::iter::repeat_n(source.layout.joiner, 1 + padding.max(0) as usize));
    field(out);
    out.extend(line_end);
}

fn write_object(
    source: &Source<'_>,
    record: &Record,
    puzzle: Option<&Grid>,
    answer: Answer<'_>,
    out: &mut Vec<u8>,
) {
    out.extend(b"{\"file\":");
    write_string(source.name.as_bytes(), out);
    out.extend(b",\"line\":");
    write_number(source.lines_before + u64::from(record.line) + 1, out);
    out.extend(b",\"puzzle\":");
    match (record.content, puzzle) {
        (Content::Puzzle { field: Some(start) }, _) => {
            write_string(&source.text[start as usize..][..CELLS], out)
        }
        (_, Some(puzzle)) => write_string(&puzzle.text(b'.'), out),
        (_, None) => write_string(source.split_line_end(record).0, out),
    }
    write!(out, ",\"status\":\"{}\"", answer.status()).expect("a vector takes any write");
    match answer {
        Answer::Solution(solution) => {
            out.extend(b",\"solution\":");
            write_string(&solution.text(b'.'), out);
        }
        Answer::Count(count) | Answer::AtLeast(count) => {
            out.extend(b",\"count\":");
            write_number(count, out);
        }
        Answer::Invalid(cause) => {
            out.extend(b",\"error\":");
            write_string(cause.to_string().as_bytes(), out);
        }
        Answer::Unsolvable | Answer::Multiple => {}
    }
    out.extend(b"}\n");
}
