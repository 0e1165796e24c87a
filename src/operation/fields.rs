//! A list of fields, and where the values of each come from.

use std::fmt;
use std::str::FromStr;

use super::computed::{COMPUTED, Computed, Effort, Work};
use super::contract::Needs;
use super::own_fields;
use super::stint::Stint;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::read::{Batch, Outline, Type, Value};
use crate::write::{Answers, Field, Output, Supply, Values};

/// The columns of a table: a list of names with commas between, as `--fields` takes it.
///
/// `puzzle`, `solution`, `status`, `count`, `clues`, `minimal`, `canonical`, `rating`, `technique`,
/// `depth`, `guesses`, `file` and `line` are worked out. Any other name, `in.NAME` or `in.N` is a column
/// of the input, and `*` is all of those. The default is `puzzle` alone.
///
/// ```
/// let fields = "puzzle,count,in.rating".parse::<ninefold::Fields>()?.limit(100);
/// assert_eq!(fields.to_string(), "puzzle,count,in.rating");
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Fields {
    /// Empty for the default.
    names: Vec<String>,
    limit: u64,
}

impl Default for Fields {
    fn default() -> Self {
        Self { names: Vec::new(), limit: 1_000_000 }
    }
}

impl FromStr for Fields {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let names: Vec<String> = text.split(',').map(|name| name.trim().into()).collect();
        for (index, name) in names.iter().enumerate() {
            let cause = match name {
                _ if name.is_empty() => "a field's name is empty".into(),
                _ if names[..index].contains(name) => {
                    format!("the field {name:?} is asked for twice")
                }
                _ => continue,
            };
            return Err(Error::Usage(cause));
        }
        Ok(Self { names, ..Self::default() })
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if self.names.is_empty() { "puzzle".into() } else { self.names.join(",") })
    }
}

impl Fields {
    /// Where `count` stops, which is at least 1. The default is a million.
    pub fn limit(self, limit: u64) -> Self {
        Self { limit: limit.max(1), ..self }
    }

    /// Whether the user has named none.
    pub(crate) fn is_default(&self) -> bool {
        self.names.is_empty()
    }

    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|it| it == name)
    }

    fn computed(&self) -> impl Iterator<Item = &'static Computed> {
        self.names.iter().filter_map(|name| COMPUTED.iter().find(|it| it.name == name))
    }

    /// `None` for a field of the input's own.
    fn ours(&self, name: &str) -> Option<Field> {
        match name {
            "puzzle" => Some(Field::puzzle()),
            "file" => Some(Field::new(name, Type::Text, Supply::File)),
            "line" => Some(Field::new(name, Type::Integer, Supply::Line)),
            _ => self.computed().enumerate().find(|(_, it)| it.name == name).map(|(column, it)| {
                Field {
                    says_invalid: name == "status",
                    ..Field::new(name, it.kind, Supply::Computed(column))
                }
            }),
        }
    }

    /// For a resume journal. It is silent at the default.
    pub(super) fn flags(&self) -> String {
        match self.is_default() {
            true => String::new(),
            false => format!(" --fields {self} --limit {}", self.limit),
        }
    }

    pub(super) fn needs(&self) -> Needs {
        let is_study = self.computed().any(|field| field.effort == Effort::Study);
        Needs {
            lines: self.has("line"),
            all_columns: self.names.iter().any(|name| self.ours(name).is_none()),
            is_slow: is_study || self.has("count") && self.limit > 2,
            ..if is_study { Needs::uneven() } else { Needs::default() }
        }
    }

    /// For each field, the column that it is computed into, or `None` for the puzzle. It refuses any
    /// that needs a file.
    pub(crate) fn columns(&self) -> Result<Vec<Option<usize>>, Error> {
        let column = |name: &str| match self.ours(name).map(|field| field.supply) {
            Some(Supply::Puzzle) => Ok(None),
            Some(Supply::Computed(column)) => Ok(Some(column)),
            _ => {
                let known = Vec::from_iter(COMPUTED.iter().map(|field| field.name)).join(", ");
                Err(Error::Usage(format!("a grid has no field {name:?}, but puzzle, {known}")))
            }
        };
        self.to_string().split(',').map(column).collect()
    }

    pub(super) fn resolve(&self, inputs: &[&Outline]) -> Result<Vec<Field>, String> {
        let mut fields = Vec::from_iter(self.is_default().then(Field::puzzle));
        for name in &self.names {
            match self.ours(name) {
                Some(field) => fields.push(field),
                None if name == "*" => fields.extend(own_fields::all(inputs)),
                None => fields.push(own_fields::named(name, inputs)?),
            }
        }
        own_fields::tell_apart(&mut fields);
        if fields.is_empty() { Err("no input has columns of its own".into()) } else { Ok(fields) }
    }

    pub(super) fn output(&self, inputs: &[&Outline]) -> Result<Output, String> {
        self.resolve(inputs).map(Output::Fields)
    }

    /// One search serves all the fields that need one.
    pub(super) fn compute(
        &self,
        batch: &Batch<'_>,
        search: &mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'static>, Error> {
        let solutions = |field: &Computed| match field.effort {
            Effort::NoSearch => 0,
            Effort::Search | Effort::Study => 2,
            Effort::Count => self.limit,
        };
        let findings = match self.computed().map(solutions).max() {
            Some(limit @ 1..) => {
                let keep_solution = self.has("solution") || self.has("minimal");
                stint.search(batch, search, Goal { limit, keep_solution })?
            }
            _ => &[],
        };
        if self.has("*") {
            remark_on_extra_fields(batch, stint);
        }
        let mut work = Work::new(&batch.records.puzzles, findings.to_vec(), self.limit, search);
        let columns = self.computed().map(|field| (field.facts)(&mut work).map(Values::Facts));
        Ok(Answers { columns: columns.collect::<Result<_, _>>()?, ..Answers::default() })
    }
}

fn remark_on_extra_fields(batch: &Batch<'_>, stint: &mut Stint<'_>) {
    let (known, mut fields) = (batch.outline().names.len(), Vec::<Value<'_>>::new());
    let mut records = batch.records.records.iter().filter(|record| record.is_data());
    let with_more = records.find(|record| {
        fields.clear();
        batch.origin.layout.fields(batch.bytes_of(record), &mut fields);
        fields.iter().skip(known).any(|value| !value.text().is_empty())
    });
    if let Some(record) = with_more {
        stint.remark_once(
            record,
            "this record has fields that the first ones lack, and `*` leaves those out",
        );
    }
}
