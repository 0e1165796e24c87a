//! The output formats, and which encoder makes each.

use std::path::Path;
use std::sync::Arc;

use super::append::Append;
use super::compress::Compression;
use super::delimited::Delimited;
use super::drawn::{Drawn, Framing};
use super::encoder::{Encoder, Output, Silence};
use super::jsonl::{AnswerObjects, FieldObjects};
use super::line::Lines;
use super::records::OwnRecords;
use super::table::Field;
use crate::names::names;
use crate::read::{Holder, Outline};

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
    /// A table with commas between its fields, and a header.
    Csv,
    /// The same with tabs.
    Tsv,
    /// A table with typed columns. It needs the feature `formats`.
    Parquet,
    /// One field as a NumPy array. It needs the feature `formats`.
    Npy,
}

names!(Format as "a format" {
    Line => "line",
    Grid => "grid",
    Pretty => "pretty",
    Append => "append",
    Jsonl => "jsonl",
    Csv => "csv",
    Tsv => "tsv",
    Parquet => "parquet",
    Npy => "npy",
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
    pub(crate) fn holding(holder: &Holder) -> Option<Self> {
        match holder {
            #[cfg(feature = "formats")]
            Holder::Parquet(_) => Some(Self::Parquet),
            #[cfg(feature = "formats")]
            Holder::Arrays(arrays) if arrays.packing != crate::read::numpy::Packing::Archive => {
                Some(Self::Npy)
            }
            _ => None,
        }
    }

    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Parquet | Self::Npy)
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
            Output::Records => return Ok(Arc::new(OwnRecords { first: first.clone() })),
            Output::Nothing => return Ok(Arc::new(Silence)),
            Output::Answer(answer) => (vec![answer], true),
            Output::Fields(fields) => (fields, false),
        };
        let alone = |fields: Vec<Field>| match <[Field; 1]>::try_from(fields) {
            Ok([field]) => Ok(Field { says_invalid: true, ..field }),
            Err(fields) => {
                Err(format!("the {} format holds one field, not {}", self.format, fields.len()))
            }
        };
        let (blank, table) = (self.blank, |fields: Vec<Field>| match is_answer {
            true => [vec![Field::puzzle()], fields].concat(),
            false => fields,
        });
        Ok(match self.format {
            Format::Line => Arc::new(Lines::new(fields, self.blank)),
            Format::Grid | Format::Pretty => Arc::new(Drawn {
                field: alone(fields)?,
                frame: (self.format == Format::Pretty)
                    .then_some(Framing { colour: self.colour, with_puzzle: is_answer }),
                blank: self.blank,
            }),
            Format::Append => Arc::new(Append { fields, blank, first: first.clone() }),
            Format::Jsonl if is_answer => Arc::new(AnswerObjects::new(alone(fields)?)),
            Format::Jsonl => Arc::new(FieldObjects::new(fields, blank)),
            Format::Csv => Arc::new(Delimited { fields: table(fields), separator: b',', blank }),
            Format::Tsv => Arc::new(Delimited { fields: table(fields), separator: b'\t', blank }),
            #[cfg(feature = "formats")]
            Format::Parquet => Arc::new(super::parquet::Parquet { fields: table(fields), blank }),
            #[cfg(feature = "formats")]
            Format::Npy => Arc::new(super::npy::Npy::new(alone(fields)?)?),
            #[cfg(not(feature = "formats"))]
            Format::Parquet | Format::Npy => {
                return Err(format!(
                    "the {} format needs ninefold's feature `formats`",
                    self.format
                ));
            }
        })
    }
}
