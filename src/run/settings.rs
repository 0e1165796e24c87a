//! What the user has chosen for a job, and what follows from that.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use super::resume::Signature;
use super::shard::Shard;
use crate::engine::{Backend, Engine, PoolOptions};
use crate::error::{Error, printable};
use crate::operation::Needs;
use crate::read::{Column, Inspected, Role, Wanted};
use crate::write::{Compression, Format, Style};

#[derive(Debug, Default)]
pub struct Settings {
    /// `None` leaves it to the output's name.
    pub format: Option<Format>,
    /// Whether that name chooses a text format too. Released jobs write `line` whatever it is.
    pub name_chooses_text: bool,
    pub colour: bool,
    pub zero_blanks: bool,
    pub pool: PoolOptions,
    pub column: Option<Column>,
    /// Whether `column` was chosen for another input, and may not suit these.
    pub is_column_a_hint: bool,
    pub solution_column: Option<Column>,
    pub shard: Option<Shard>,
    pub no_mmap: bool,
    pub resume: bool,
    /// In bytes. Tests set it, to put the seams between chunks everywhere.
    pub largest_chunk: Option<usize>,
    /// The same for batches, in records.
    pub largest_batch: Option<usize>,
    /// How long a worker keeps a chunk to itself. Tests set it, to have chunks shared out.
    pub patience: Option<Duration>,
}

/// What the settings and the output's name make of the output.
pub struct Encoding {
    pub style: Style,
    pub compression: Option<Compression>,
    /// The format that the name suggests, if none was asked for.
    pub suggested: Option<Format>,
}

impl Settings {
    /// Those for a file that the input is held against.
    pub fn of_prelude(&self) -> Self {
        let Self { pool, no_mmap, largest_chunk, .. } = *self;
        // The same place in another file may well hold solutions.
        let column = self.column.clone().filter(|column| matches!(column, Column::Name(_)));
        Self { pool, column, is_column_a_hint: true, no_mmap, largest_chunk, ..Self::default() }
    }

    pub fn encoding(&self, output: Option<&Path>) -> Encoding {
        let suggested = output.and_then(Format::of_file).filter(|_| self.format.is_none());
        let chosen = suggested.filter(|format| format.is_binary() || self.name_chooses_text);
        let blank = if self.zero_blanks { b'0' } else { b'.' };
        let style = Style {
            format: self.format.or(chosen).unwrap_or_default(),
            colour: self.colour,
            blank,
        };
        Encoding { style, compression: output.and_then(Compression::of_file), suggested }
    }

    /// What to look for in the inputs. With a second input, the answers are in that.
    pub fn wanted(&self, needs: Needs, is_paired: bool) -> Wanted {
        Wanted {
            role: if is_paired { Role::Puzzles } else { needs.role },
            main: self.column.clone(),
            is_main_a_hint: self.is_column_a_hint,
            second: self.solution_column.clone().filter(|_| !is_paired),
            is_prose: needs.is_prose && !is_paired,
            all_columns: needs.all_columns,
        }
    }

    pub fn wanted_of_paired(&self, needs: Needs) -> Wanted {
        let main = self.solution_column.clone();
        Wanted { role: Role::Answers, main, is_prose: needs.is_prose, ..Wanted::default() }
    }

    pub fn check(&self, needs: Needs, inputs: &[Inspected], is_paired: bool) -> Result<(), Error> {
        let cause = match (self.shard, needs.needs_whole_input, inputs) {
            _ if is_paired && needs.role != Role::Graded => {
                "this job takes no file of answers".into()
            }
            (_, Some(reason), _) if self.resume && needs.remembers => {
                format!("this job cannot be resumed: {reason}")
            }
            (None, ..) => return Ok(()),
            (_, Some(reason), _) => format!("this job cannot be sharded: {reason}"),
            _ if is_paired => "a shard cannot find its place in a file of answers".into(),
            (_, _, [input]) if input.plain.is_some() => return Ok(()),
            (_, _, [input]) => format!(
                "{}: a shard needs a plain file of text, not a stream, an archive, Parquet or UTF-16",
                printable(&input.name)
            ),
            _ => "a shard is cut from exactly one file".into(),
        };
        Err(Error::Usage(cause))
    }

    /// Journals store this wording, so an option that is added must stay silent at its default.
    pub fn signature(
        &self,
        command: String,
        encoding: &Encoding,
        inputs: &[&Inspected],
    ) -> Signature {
        let (mut options, pool) = (command, self.pool);
        let mut add =
            |flag, value: Option<String>| value.map(|value| write!(options, " --{flag} {value}"));
        add(
            "format",
            self.format.filter(|&format| format != Format::Line).map(|it| it.to_string()),
        );
        add("engine", (pool.engine != Engine::Lanes).then(|| pool.engine.to_string()));
        add("backend", (pool.backend == Backend::Cuda).then(|| pool.backend.to_string()));
        add("column", self.column.as_ref().map(Column::to_string));
        add("solution-column", self.solution_column.as_ref().map(Column::to_string));
        add("member", inputs.iter().find_map(|input| input.member.clone()));
        add("shard", self.shard.as_ref().map(Shard::to_string));
        add("blank", self.zero_blanks.then(|| "0".into()));
        if encoding.style.format == Format::Jsonl || self.name_chooses_text {
            // The names may be part of the output.
            options.extend(inputs.iter().map(|input| format!(" {}", input.name)));
        }
        let format =
            Some(encoding.style.format).filter(|&it| self.format.is_none() && it != Format::Line);
        let by_name =
            [format.map(|it| it.to_string()), encoding.compression.map(|it| format!("{it:?}"))];
        let by_name = Vec::from_iter(by_name.into_iter().flatten()).join(" ").to_lowercase();
        let read = inputs.iter().filter(|input| !input.is_numbers());
        Signature::new(options, by_name, read.map(|input| input.fingerprint).collect())
    }
}
