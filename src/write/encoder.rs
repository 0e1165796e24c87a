//! What an operation gives, and what an output format must do with it.

use std::io::{self, Write};
use std::sync::Arc;

use super::table::{Field, Table, Values};
use crate::engine::Pool;
use crate::puzzle::{CELLS, Transform};
use crate::read::{Batch, Outline, Record, Records};

/// What an operation writes.
#[derive(Clone, Debug)]
pub enum Output {
    /// One answer to each puzzle.
    Answer(Field),
    /// The fields that the user has asked for.
    Fields(Vec<Field>),
    /// Some of the input's records, in its own format.
    Records,
    /// Its results are totals, which its caller reads afterwards.
    Nothing,
}

/// An operation's work on one batch: columns for a table, or else a choice of records.
#[derive(Default)]
pub struct Answers<'a> {
    pub columns: Vec<Values<'a>>,
    /// In the order of the batch. A record may be chosen many times.
    pub chosen: Vec<Chosen>,
}

pub struct Chosen {
    /// An index into the batch's records.
    pub record: usize,
    /// What to do to its grids.
    pub transform: Option<Transform>,
}

impl Chosen {
    /// Once each, as they are, the records that pass `test`. It is also given their puzzles' indices.
    pub fn all(records: &Records, test: impl Fn(&Record, Option<usize>) -> bool) -> Vec<Self> {
        let kept = records.iter().enumerate().filter(|&(_, (record, puzzle))| test(record, puzzle));
        kept.map(|(record, _)| Self { record, transform: None }).collect()
    }
}

impl<'a> Answers<'a> {
    pub fn column(values: Values<'a>) -> Self {
        Self { columns: vec![values], chosen: Vec::new() }
    }

    pub fn chosen(chosen: Vec<Chosen>) -> Self {
        Self { columns: Vec::new(), chosen }
    }

    pub fn table<'t>(&'t self, batch: &'t Batch<'t>, fields: &'t [Field]) -> Table<'t> {
        Table { batch, fields, columns: &self.columns }
    }
}

/// Makes one job's output.
pub trait Encoder: Send + Sync {
    /// Adds a batch's rows to `out`, and returns how many. It runs on the workers, in any order.
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64;

    /// About the most that a row takes, beyond its record's own bytes. It bounds the size of a batch.
    fn row_bytes(&self) -> usize {
        CELLS + 1
    }

    /// Whether `encode` needs line numbers, which cost a pass over the input.
    fn needs_lines(&self) -> bool {
        false
    }

    /// Is shown each input before its turn. It may refuse it, or give a warning.
    fn accept(&self, _input: &Outline) -> Result<Option<String>, String> {
        Ok(None)
    }

    /// What goes around the rows.
    fn frame(&self, _site: &Site) -> io::Result<Frame> {
        Ok(Frame::default())
    }
}

/// Makes [`Output::Nothing`].
pub struct Silence;

impl Encoder for Silence {
    fn encode(&self, _: &Batch<'_>, _: &Answers<'_>, _: &mut Vec<u8>) -> u64 {
        0
    }
}

/// What a frame has to work with.
#[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "text needs neither"))]
pub struct Site {
    pub pool: Arc<Pool>,
    /// Whether the output is a file whose first bytes can be written again.
    pub can_seek: bool,
}

/// The parts of an output that depend on order, and so are left to the job's own thread.
#[derive(Default)]
pub struct Frame {
    pub header: Vec<u8>,
    /// Whether the header is part of each shard's output, and not only of the first's.
    pub stands_alone: bool,
    /// Goes between the rows of one batch and those of the next.
    pub joint: Vec<u8>,
    /// Whether to copy what follows the last input's last record.
    pub keeps_ending: bool,
    /// Gives a header of the same length for so many rows, which replaces the first one at the end.
    pub final_header: Option<Box<dyn Fn(u64) -> Vec<u8>>>,
    pub container: Option<Box<dyn Container>>,
}

/// How much an encoder has made of one batch.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rows: u64,
    #[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "text has no container"))]
    pub bytes: usize,
}

/// A format whose file is not its rows one after another. It cannot be resumed.
pub trait Container {
    /// Takes the rows of some `batches`. It may keep their buffer, and leave another in its place.
    fn add(
        &mut self,
        rows: &mut Vec<u8>,
        batches: &[Extent],
        out: &mut dyn Write,
    ) -> io::Result<()>;
    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()>;
}
