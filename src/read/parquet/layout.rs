//! Packed rows as a [`Layout`].

use super::column::Column;
use super::packed::{cells, split_sized};
use super::schema::{MAGIC, Schema};
use crate::puzzle::Grid;
use crate::read::columns::Wanted;
use crate::read::fault::{Cause, Fault};
use crate::read::framed::{self, CUT_SHORT, Framing, Next};
use crate::read::grid_value::{self, GridValue, Places};
use crate::read::layout::{Holder, Layout, Outline};
use crate::read::records::Records;
use crate::read::survey::{SURVEYED, Survey};
use crate::read::value::Value;

struct Rows {
    start: u64,
}

impl Framing for Rows {
    fn start(&self) -> u64 {
        self.start
    }

    #[inline]
    fn next(&self, text: &[u8], at: usize, _: bool) -> Next {
        match split_sized(&text[at..]) {
            Some(([], rest)) => Next::End(text.len() - rest.len()),
            Some((_, rest)) => Next::Record(at..text.len() - rest.len()),
            None => Next::Unknown,
        }
    }
}

pub struct ParquetLayout {
    rows: Rows,
    columns: Vec<Column>,
    outline: Outline,
}

fn values<'a>(columns: &[Column], row: &'a [u8]) -> impl Iterator<Item = Value<'a>> {
    columns.iter().zip(cells(row)).map(|(column, cell)| column.value(cell))
}

/// As [`holders::sniff`](crate::read::holders::sniff), or `None` if the input is not Parquet.
pub fn sniff(
    head: &[u8],
    complete: bool,
    wanted: &Wanted,
) -> Option<Result<Option<ParquetLayout>, String>> {
    head.starts_with(MAGIC).then(|| {
        let wait = || if complete { Err(CUT_SHORT.into()) } else { Ok(None) };
        let Some((schema, count, body)) = Schema::read(head) else { return wait() };
        let schema = schema.map_err(|error| error.to_string())?;
        let (rows, columns) =
            (Rows { start: (head.len() - body.len()) as u64 }, Column::all(&schema.columns));
        let (mut survey, mut least) =
            (Survey::new(wanted, columns.iter().map(Column::name).collect()), 400);
        for step in framed::steps(&rows, head, 0, complete) {
            match step {
                Next::Record(span)
                    if survey.is_thorough() || span.start > rows.start as usize + SURVEYED =>
                {
                    break;
                }
                Next::Record(span) => {
                    least = least.min(span.len().max(82));
                    survey.see(&Vec::from_iter(values(&columns, &head[span])));
                }
                Next::Damage(cause) if survey.records == 0 => {
                    return Err(format!("row 1: {cause}"));
                }
                Next::Unknown if !survey.is_thorough() && (!complete || survey.records == 0) => {
                    return wait();
                }
                Next::Unknown | Next::End(_) | Next::Damage(_) => {}
            }
        }
        let outline = survey.outline(Holder::Parquet(schema), |column| columns[column].kind())?;
        let outline = Outline { rows: Some(count), record_bytes: least, ..outline };
        Ok(Some(ParquetLayout { rows, columns, outline }))
    })
}

impl ParquetLayout {
    /// A list of numbers is read as it lies, and any other value by `read`.
    #[inline]
    fn read_cell<T>(
        &self,
        row: &[u8],
        index: usize,
        wrap: fn(Grid) -> T,
        read: impl Fn(&Value<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let missing = Fault::new(0, Cause::MISSING);
        let (column, cell) = self.columns.get(index).zip(cells(row).nth(index)).ok_or(missing)?;
        column.numbers(cell).map(|grid| Ok(wrap(grid))).unwrap_or_else(|| {
            match column.value(cell) {
                Value::Null => Err(missing),
                value => read(&value).map_err(|fault| Fault { at: 0, ..fault }),
            }
        })
    }
}

impl Layout for ParquetLayout {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn cut(&self, text: &[u8], offset: u64, complete: bool, wanted: usize) -> Option<usize> {
        framed::cut(&self.rows, text, offset, complete, wanted)
    }

    fn read(&self, text: &[u8], offset: u64, most: usize, batch: &mut Records) {
        framed::read(&self.rows, text, offset, most, batch, |span, row, batch| {
            let grid = self.read_cell(
                &text[span.clone()],
                self.outline.choice.main,
                GridValue::Givens,
                |it| it.read_grid(),
            );
            batch.push_value(span, row, grid, None);
        });
    }

    fn fields<'a>(&self, record: &'a [u8], out: &mut Vec<Value<'a>>) {
        out.extend(values(&self.columns, record));
    }

    fn places(&self, record: &[u8], column: usize) -> Option<Places> {
        self.columns.get(column)?.places(record, cells(record).nth(column)?)
    }

    fn count_lines(&self, text: &[u8], offset: u64) -> u64 {
        framed::count(&self.rows, text, offset)
    }

    fn may_hold_puzzles(&self, _: &[u8]) -> bool {
        false
    }

    fn grid(&self, record: &[u8], column: usize, is_prose: bool) -> Result<Grid, Fault> {
        self.read_cell(
            record,
            column,
            |grid| grid,
            |value| grid_value::answer(&value.text(), is_prose),
        )
    }
}
