//! `FILE.partial.resume`: which job a partial output belongs to, and how far it got.
//!
//! It is lines of JSON: a [`Signature`], then a [`Mark`] every second or so. Each mark is added after
//! the answers that it covers, so whenever the process dies some mark is true. `docs/output.md` has
//! the format, which every later release must be able to read.

use std::io::{self, BufRead};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use crate::operation::{Cursor, Tally};

const VERSION: u32 = 3;

/// The whole journal of an output that cannot be resumed. It is the same in every format since 2.
pub const SCRAP: &[u8] = b"{\"ninefold_resume\":2,\"scrap\":true}\n";

/// Everything that decides a job's output, as far as it is known before reading.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    ninefold_resume: u32,
    options: String,
    /// The format and the compression that the output's name chose. Format 1 knew of neither.
    #[serde(default)]
    encoding: String,
    /// For each file its length and a checksum of its ends, and `null` for each stream.
    inputs: Vec<Option<(u64, u32)>>,
}

/// A point between two answers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The bytes of output before it.
    pub written: u64,
    /// Their CRC-32. Format 1 has none.
    #[serde(default)]
    pub output_checksum: u32,
    /// The rows that they hold. Format 1 has no count.
    #[serde(default)]
    pub rows: u64,
    pub finished: Vec<AnsweredInput>,
    /// The bytes of text used from the input after those.
    pub used: u64,
    /// The lines in `used`.
    pub lines: u64,
    /// How much is written of the output of the records that come next.
    #[serde(alias = "copies")]
    pub cursor: Cursor,
    pub checksums: Checksums,
    pub tally: Tally,
}

/// CRC-32s of what was read. Format 1 has them as a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checksums {
    /// Of all the text used.
    pub text: u32,
    /// Of the grids from a second input that were paired with it.
    pub paired: u32,
}

/// An input that has all its answers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnsweredInput {
    pub used: u64,
    pub at_end_line: bool,
}

impl Signature {
    pub fn new(options: String, encoding: String, inputs: Vec<Option<(u64, u32)>>) -> Self {
        Self { ninefold_resume: VERSION, options, encoding, inputs }
    }

    /// The last mark in `journal` up to which `output` is sound, or why it is not ours.
    pub fn resume(&self, journal: &[u8], output: impl BufRead) -> Result<Mark, String> {
        #[derive(Deserialize)]
        struct Versioned {
            ninefold_resume: u32,
        }
        let mut lines = journal.split(|&byte| byte == b'\n');
        let first = lines.next().unwrap_or_default();
        let damaged = |_| "its journal is damaged".to_owned();
        if serde_json::from_slice::<Versioned>(first).map_err(damaged)?.ninefold_resume > VERSION {
            return Err("a newer ninefold wrote it".into());
        }
        let theirs: Self = serde_json::from_slice(first).map_err(damaged)?;
        if theirs.options != self.options {
            return Err(format!("it was made with other options ({})", theirs.options));
        }
        if theirs.inputs != self.inputs {
            return Err(OTHER_INPUT.into());
        }
        // A line that does not parse is one that the process died in.
        let marks = lines.filter_map(|line| serde_json::from_slice::<Mark>(line).ok());
        // Format 1's answers were plain text under any name, and must then be made again.
        let marks = marks.filter(|_| theirs.encoding == self.encoding);
        // Before format 3 some lists had another order, so one that is half written must be made again.
        let is_reordered = theirs.ninefold_resume < 3 && theirs.options.starts_with("solutions ");
        let marks = marks.filter(|mark| !is_reordered || mark.cursor == Cursor::default());
        let mut mark =
            last_sound_mark(marks, theirs.ninefold_resume, output).map_err(|it| it.to_string())?;
        if theirs.ninefold_resume == 1 && theirs.inputs.is_empty() {
            mark.count_numbers();
        }
        Ok(mark)
    }
}

impl Mark {
    /// In format 1, a job that read nothing kept its place in the tally alone. Now it reads a zero for
    /// each puzzle.
    fn count_numbers(&mut self) {
        (self.used, self.lines) = (self.tally.totals.puzzles, self.tally.totals.puzzles);
        let (zeros, mut checksum) = ([0; 1 << 12], Hasher::new());
        for start in (0..self.used).step_by(zeros.len()) {
            checksum.update(&zeros[..(self.used - start).min(zeros.len() as u64) as usize]);
        }
        self.checksums.text = checksum.finalize();
    }
}

/// A power cut or a lost node can leave a file with its full length, and zeros where its data never
/// reached the disk. With no checksums to go by, format 1 is trusted up to its first zero.
fn last_sound_mark(
    marks: impl Iterator<Item = Mark>,
    version: u32,
    mut output: impl BufRead,
) -> io::Result<Mark> {
    let (mut sound, mut checksum) = (Mark::default(), Hasher::new());
    for mark in marks {
        let Some(mut left) = mark.written.checked_sub(sound.written) else { break };
        while left > 0 {
            let buffered = output.fill_buf()?;
            let bytes = &buffered[..left.min(buffered.len() as u64) as usize];
            if bytes.is_empty() || version == 1 && bytes.contains(&0) {
                return Ok(sound);
            }
            checksum.update(bytes);
            let length = bytes.len();
            output.consume(length);
            left -= length as u64;
        }
        let output_checksum = checksum.clone().finalize();
        if version > 1 && output_checksum != mark.output_checksum {
            break;
        }
        sound = Mark { output_checksum, ..mark };
    }
    Ok(sound)
}

/// The CRC-32 of the bytes behind `checksum`, followed by those behind `more`.
pub fn extended(checksum: u32, more: &Hasher) -> u32 {
    let mut joined = Hasher::new_with_initial(checksum);
    joined.combine(more);
    joined.finalize()
}

pub const OTHER_INPUT: &str = "it was made from other input";

/// One line of the journal.
pub fn line(entry: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(entry).expect("entries are plain data");
    line.push(b'\n');
    line
}
