//! What the rest of the program may ask of an input, whatever holds its records.

use super::columns::{Choice, Column};
use super::fault::{Cause, Fault};
use super::framed::CUT_SHORT;
use super::grid_value::{self, Places};
use super::lines::count_lines;
use super::records::{Records, Stop};
use super::value::{Type, Value};
use crate::error::{Error, printable};
use crate::puzzle::{CELLS, Grid};

/// What holds an input's records, with what it takes to write more of the same.
#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    /// One record a line, or several lines if a quoted field spans them.
    Lines {
        /// The separator next to the puzzle.
        joiner: u8,
        /// How many fields the header has, less those of the first record.
        header_excess: isize,
    },
    /// Nine rows a record.
    Grids,
    JsonLines,
    /// JSON values one after another, each on any number of lines.
    JsonValues,
    JsonArray(Enclosure),
    #[cfg(feature = "formats")]
    Xml(Enclosure),
    #[cfg(feature = "formats")]
    Arrays(super::numpy::Arrays),
    #[cfg(feature = "formats")]
    Parquet(super::parquet::Schema),
    /// Nothing: the records are only numbered.
    Numbers,
}

/// The text around the records of a document.
#[derive(Clone, Debug)]
pub struct Enclosure {
    /// All that comes before the first record.
    pub opening: Vec<u8>,
    /// What goes between two.
    pub joint: Vec<u8>,
    /// How many levels lie around them.
    pub depth: usize,
}

/// Two are alike if the ending of one closes the opening of the other.
impl PartialEq for Enclosure {
    fn eq(&self, other: &Self) -> bool {
        self.depth == other.depth
    }
}

impl Holder {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Lines { .. } => "one puzzle a line",
            Self::Grids => "grids of nine rows",
            Self::JsonLines => "JSON Lines",
            Self::JsonValues => "JSON values of several lines",
            Self::JsonArray(_) => "a JSON array",
            #[cfg(feature = "formats")]
            Self::Xml(_) => "OpenSudoku XML",
            #[cfg(feature = "formats")]
            Self::Arrays(_) => "NumPy arrays",
            #[cfg(feature = "formats")]
            Self::Parquet(_) => "Parquet",
            Self::Numbers => "no puzzles",
        }
    }

    pub fn enclosure(&self) -> Option<&Enclosure> {
        match self {
            Self::JsonArray(enclosure) => Some(enclosure),
            #[cfg(feature = "formats")]
            Self::Xml(enclosure) => Some(enclosure),
            _ => None,
        }
    }

    /// Whether records are placed by their lines. Otherwise each counts as one line, called a row.
    pub fn has_lines(&self) -> bool {
        matches!(self, Self::Lines { .. } | Self::Grids | Self::JsonLines)
    }

    pub fn is_binary(&self) -> bool {
        #[cfg(feature = "formats")]
        return matches!(self, Self::Arrays(_) | Self::Parquet(_));
        #[cfg(not(feature = "formats"))]
        false
    }

    /// Whether a reader that starts anywhere can find the next record.
    pub fn can_be_sharded(&self) -> bool {
        matches!(self, Self::Lines { .. } | Self::JsonLines)
    }

    /// Whether the records must come to a [`Stop::End`], or are cut short.
    pub fn has_an_end(&self) -> bool {
        !self.has_lines() && !matches!(self, Self::JsonValues | Self::Numbers)
    }
}

/// What an input's first records show of it.
#[derive(Clone, Debug)]
pub struct Outline {
    pub holder: Holder,
    /// Of each column. One with no name has an empty one.
    pub names: Vec<String>,
    pub types: Vec<Type>,
    pub choice: Choice,
    /// False for an input of no more than a header, say.
    pub has_puzzles: bool,
    /// The least that a record is likely to take.
    pub record_bytes: usize,
    /// How many records it has, if it says so.
    pub rows: Option<u64>,
}

impl Outline {
    /// With no columns.
    pub fn of(holder: Holder) -> Self {
        let (names, types, choice) = Default::default();
        Self {
            holder,
            names,
            types,
            choice,
            has_puzzles: true,
            record_bytes: CELLS + 1,
            rows: None,
        }
    }

    /// Sets `record_bytes` by the lengths of the first records.
    pub fn measure(&mut self, lengths: impl Iterator<Item = usize>) {
        self.record_bytes = lengths.take(16).min().unwrap_or(0).clamp(CELLS + 1, 4 * CELLS);
    }

    /// Where `column` is, if the input has it.
    pub fn position(&self, column: &Column) -> Option<usize> {
        column.position(&self.names).filter(|&index| index < self.names.len())
    }

    /// Fails unless `stop`, after so many `lines` of the input `name`, is a proper end.
    pub fn check_stop(&self, stop: Option<Stop>, name: &str, lines: u64) -> Result<(), Error> {
        let cause = match stop {
            Some(Stop::Refusal(cause)) => cause,
            None if self.holder.has_an_end() => CUT_SHORT,
            Some(Stop::End | Stop::Miscut) | None => return Ok(()),
        };
        Err(Error::Input(format!("{}: {cause}", self.place(name, lines, None))))
    }

    /// How a message names a place in the input `name`. `line` counts from 0.
    pub fn place(&self, name: &str, line: u64, column: Option<usize>) -> String {
        let (name, line) = (printable(name), line + 1);
        match column {
            _ if !self.holder.has_lines() => format!("{name}: row {line}"),
            Some(column) => format!("{name}:{line}:{column}"),
            None => format!("{name}:{line}"),
        }
    }
}

/// How one input is arranged. Every `text` starts between two records, at `offset` in the input.
pub trait Layout: Send + Sync {
    fn outline(&self) -> &Outline;

    /// The length of a chunk of whole records of about `wanted` bytes, or `None` if no record has
    /// arrived whole. `complete` says that nothing follows `text`. It runs on the job's own thread.
    fn cut(&self, text: &[u8], offset: u64, complete: bool, wanted: usize) -> Option<usize>;

    /// Where `cut` would have to read the whole chunk: a length that probably ends with a record, and
    /// never within a line of text. `text` is all the rest of the input.
    fn guess_cut(&self, _text: &[u8], _offset: u64, _wanted: usize) -> Option<usize> {
        None
    }

    /// Fills `batch`, which is empty, with about `most` records from the start of a chunk.
    fn read(&self, text: &[u8], offset: u64, most: usize, batch: &mut Records);

    /// The same for a chunk that was cut on a guess. It stops before a record that may go on past the end.
    fn read_guessed(&self, text: &[u8], offset: u64, most: usize, batch: &mut Records) {
        self.read(text, offset, most, batch);
        if let Some(unsettled) = batch.unsettled {
            batch.clear();
            self.read(&text[..unsettled], offset, most, batch);
            batch.stop = Some(Stop::Miscut);
        }
    }

    /// Adds each field of `record`, in the order of the outline's columns. It may have fewer or more.
    fn fields<'a>(&self, record: &'a [u8], out: &mut Vec<Value<'a>>);

    /// The one of those that is in `column`.
    fn field<'a>(&self, record: &'a [u8], column: usize) -> Option<Value<'a>> {
        let mut fields = Vec::new();
        self.fields(record, &mut fields);
        fields.into_iter().nth(column)
    }

    /// Where the cells of the grid in `column` are, so that another can be written in its place.
    fn places(&self, record: &[u8], column: usize) -> Option<Places>;

    /// What `read` will count as lines in a chunk.
    fn count_lines(&self, text: &[u8], _offset: u64) -> u64 {
        count_lines(text)
    }

    /// Whether some of the bytes that follow the end of the records may be puzzles that were not read.
    fn may_hold_puzzles(&self, rest: &[u8]) -> bool {
        !rest.trim_ascii().is_empty()
    }

    /// Whether a record may span lines, though each starts one.
    fn has_quotes(&self) -> bool {
        false
    }

    /// A quick way to `column`, if it is 81 bytes right after a puzzle's cells. `rest` is the record from there on.
    /// If they are all digits and dots, they are what [`grid`](Self::grid) would read.
    fn cells_beside<'a>(&self, _rest: &'a [u8], _column: usize) -> Option<&'a [u8; CELLS]> {
        None
    }

    /// The grid in `column` of `record`, or with `is_prose` the last full one in its text.
    fn grid(&self, record: &[u8], column: usize, is_prose: bool) -> Result<Grid, Fault> {
        match self.field(record, column) {
            None | Some(Value::Null) => Err(Fault::new(0, Cause::MISSING)),
            Some(value) => {
                grid_value::answer(&value.text(), is_prose).map_err(|it| Fault { at: 0, ..it })
            }
        }
    }
}
