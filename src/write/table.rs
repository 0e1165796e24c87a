//! Typed columns, and the rows that they make with the records that they answer.

use std::borrow::Cow;

use super::fact::Fact;
use super::verdict::Verdict;
use crate::analysis::Difficulty;
use crate::engine::Finding;
use crate::puzzle::Grid;
use crate::read::{Batch, Column, Record, Type, Value};

/// Part of one record's list.
pub struct Stretch {
    pub record: Record,
    /// The index of its puzzle, unless it is a header or invalid.
    pub puzzle: Option<usize>,
    /// A row for each grid, or else one row with a word.
    pub grids: Result<Vec<Grid>, &'static str>,
}

/// What an operation has worked out: one value for each puzzle of a batch.
pub enum Values<'a> {
    /// A solution, or else `unsolvable` or `multiple`.
    Solutions(&'a [Finding]),
    /// A count, marked if it stopped at the limit.
    Counts {
        findings: &'a [Finding],
        limit: u64,
    },
    /// A rating, or the word for why there is none.
    Ratings(Vec<Result<Difficulty, &'static str>>),
    Facts(Vec<Fact>),
    Verdicts(Vec<Verdict>),
    /// Unlike the others, any number of rows for each record. It is an operation's only column.
    Lists(Vec<Stretch>),
}

impl Values<'_> {
    #[inline(always)]
    pub fn get(&self, puzzle: usize) -> Value<'_> {
        match self {
            Self::Solutions(findings) => match findings[puzzle].solutions {
                0 => Value::Word("unsolvable"),
                1 => Value::Grid(&findings[puzzle].solution),
                _ => Value::Word("multiple"),
            },
            Self::Counts { findings, limit } => match findings[puzzle].solutions {
                count if count == *limit => Value::AtLeast(count),
                count => Value::Integer(count.into()),
            },
            Self::Ratings(ratings) => {
                ratings[puzzle].map_or_else(Value::Word, |it| Value::Float(it.rating.into()))
            }
            Self::Facts(facts) => facts[puzzle].value(),
            Self::Lists(_) => Value::Null,
            Self::Verdicts(verdicts) => match verdicts[puzzle] {
                verdict if verdict.is_right() => Value::Word("ok"),
                verdict => Value::Text(verdict.to_string().into_bytes().into()),
            },
        }
    }
}

/// Where a field's values come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Supply {
    Puzzle,
    File,
    Line,
    /// A column of the input.
    Own(Column),
    /// The operation's column with this index.
    Computed(usize),
}

/// A column of the output.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: Type,
    pub supply: Supply,
    /// Whether an invalid record has the word `invalid` here, and not a null.
    pub says_invalid: bool,
}

impl Field {
    pub fn new(name: &str, kind: Type, supply: Supply) -> Self {
        Self { name: name.into(), kind, says_invalid: supply == Supply::Puzzle, supply }
    }

    pub fn puzzle() -> Self {
        Self::new("puzzle", Type::Grid, Supply::Puzzle)
    }

    /// An operation's first column, as the answer to each record.
    pub fn answer(name: &str, kind: Type) -> Self {
        Self { says_invalid: true, ..Self::new(name, kind, Supply::Computed(0)) }
    }

    /// Whether its values are users' text.
    pub fn is_copied(&self) -> bool {
        matches!(self.supply, Supply::File | Supply::Own(_))
    }
}

type Each<'a> = &'a mut dyn FnMut(&Record, Option<usize>, &[Value<'_>]);

/// The values of some fields for each record of a batch.
pub struct Table<'a> {
    pub batch: &'a Batch<'a>,
    pub fields: &'a [Field],
    pub columns: &'a [Values<'a>],
}

impl<'a> Table<'a> {
    pub fn lists(&self) -> Option<&'a [Stretch]> {
        if let [Values::Lists(stretches)] = self.columns { Some(stretches) } else { None }
    }

    /// Calls `each` for every row, and returns how many that was. Headers have none.
    #[inline]
    pub fn for_each_row(&self, mut each: impl FnMut(&Record, Option<usize>, &[Value<'_>])) -> u64 {
        if let Some(stretches) = self.lists() {
            return self.for_each_listed(stretches, &mut each);
        }
        let position = |field: &Field| match &field.supply {
            Supply::Own(column) => column.position(&self.batch.outline().names),
            _ => None,
        };
        let positions: Vec<Option<usize>> = self.fields.iter().map(position).collect();
        let has_own = positions.iter().any(Option::is_some);
        let (mut own, mut row, mut rows) = (Vec::new(), vec![Value::Null; self.fields.len()], 0);
        for (record, puzzle) in self.batch.records.iter().filter(|(record, _)| record.is_data()) {
            if has_own {
                own.clear();
                self.batch.origin.layout.fields(self.batch.bytes_of(record), &mut own);
            }
            for ((value, field), position) in row.iter_mut().zip(self.fields).zip(&positions) {
                *value = match position {
                    Some(position) => own.get(*position).cloned().unwrap_or(Value::Null),
                    None => self.value(field, record, puzzle),
                };
            }
            each(record, puzzle, &row);
            rows += 1;
        }
        rows
    }

    /// A list's field is the last.
    fn for_each_listed(&self, stretches: &[Stretch], each: Each<'_>) -> u64 {
        let mut rows = 0;
        for Stretch { record, puzzle, grids } in stretches.iter().filter(|it| it.record.is_data()) {
            let mut row =
                Vec::from_iter(self.fields.iter().map(|it| self.value(it, record, *puzzle)));
            let word = grids.as_ref().err().map(|word| Value::Word(word));
            for value in grids.iter().flatten().map(Value::Grid).chain(word) {
                row[self.fields.len() - 1] = value;
                each(record, *puzzle, &row);
                rows += 1;
            }
        }
        rows
    }

    /// Any value but one of the input's own.
    #[inline]
    fn value(&self, field: &Field, record: &Record, puzzle: Option<usize>) -> Value<'a> {
        let records = &*self.batch.records;
        match (&field.supply, puzzle) {
            (Supply::Computed(column), Some(puzzle)) => self.columns[*column].get(puzzle),
            (Supply::Puzzle, Some(puzzle)) => match records.marks_of(puzzle) {
                Some(marks) => Value::Text(marks.text().into()),
                None => Value::Grid(&records.puzzles[puzzle]),
            },
            (Supply::File, _) => Value::Text(Cow::Borrowed(self.batch.origin.name.as_bytes())),
            (Supply::Line, _) => Value::Integer((self.batch.line_of(record) + 1).into()),
            (Supply::Computed(_) | Supply::Puzzle, None) if field.says_invalid => {
                Value::Word("invalid")
            }
            (Supply::Computed(_) | Supply::Puzzle | Supply::Own(_), _) => Value::Null,
        }
    }
}
