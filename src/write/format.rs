//! The output formats, and which encoder makes each.

use std::path::Path;
use std::sync::Arc;

use super::append::Append;
use super::compress::Compression;
use super::drawn::{Drawn, Framing};
use super::encoder::{Encoder, Output};
use super::jsonl::{AnswerObjects, FieldObjects};
use super::line::Lines;
use super::records::OwnRecords;
use super::table::Field;
use crate::names::names;
use crate::read::Outline;

/// How answers are written. `docs/output.md` has an example of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The answer alone: 81 digits for a solution. Several fields are joined by tabs.
    #[default]
    Line,
    /// A solution as nine rows of nine digits, and any other answer as a line.
    Grid,
    /// The puzzle in a frame, then its solution in another, or its other answer.
    Pretty,
    /// Every input record, with the answer added as a last field.
    Append,
    /// One JSON object a puzzle.
    Jsonl,
}

names!(Format as "a format" {
    Line => "line",
    Grid => "grid",
    Pretty => "pretty",
    Append => "append",
    Jsonl => "jsonl",
});

impl Format {
    /// The format that a file's name suggests.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        let name = if Compression::of_file(path).is_some() {
            path.file_stem()?
        } else {
            path.file_name()?
        };
        let format: Self = Path::new(name).extension()?.to_str()?.to_lowercase().parse().ok()?;
        (![Self::Line, Self::Grid, Self::Pretty, Self::Append].contains(&format)).then_some(format)
    }

    /// The binary format that writes `holder`.
    pub(crate) fn holding(_holder: &crate::read::Holder) -> Option<Self> {
        None
    }

    pub(crate) fn is_binary(self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub format: Format,
    /// Whether `Pretty` colours the givens.
    pub colour: bool,
    /// How a grid's blanks are written.
    pub blank: u8,
}

impl Style {
    /// `first` is the job's first input.
    pub fn encoder(self, output: Output, first: &Outline) -> Result<Arc<dyn Encoder>, String> {
        let (fields, is_answer) = match output {
            Output::Records => return Ok(Arc::new(OwnRecords::new(first)?)),
            Output::Answer(answer) => (vec![answer], true),
            Output::Fields(fields) => (fields, false),
        };
        let alone = |fields: Vec<Field>| match <[Field; 1]>::try_from(fields) {
            Ok([field]) => Ok(Field { says_invalid: true, ..field }),
            Err(fields) => {
                Err(format!("the {} format holds one field, not {}", self.format, fields.len()))
            }
        };
        Ok(match self.format {
            Format::Line => Arc::new(Lines::new(fields, self.blank)),
            Format::Grid | Format::Pretty => Arc::new(Drawn {
                field: alone(fields)?,
                frame: (self.format == Format::Pretty)
                    .then_some(Framing { colour: self.colour, with_puzzle: is_answer }),
                blank: self.blank,
            }),
            Format::Append => Arc::new(Append::new(fields, self.blank, first)?),
            Format::Jsonl if is_answer => Arc::new(AnswerObjects::new(alone(fields)?)),
            Format::Jsonl => Arc::new(FieldObjects::new(fields, self.blank)),
        })
    }
}
