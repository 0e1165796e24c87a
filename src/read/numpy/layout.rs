//! Rows of one length as a [`Layout`].

use std::ops::Range;

use super::header::{ARCHIVE_MARK, Array, Arrays, Declared, MAGIC, Packing};
use super::item::Item;
use crate::prefetch::prefetch_beyond;
use crate::puzzle::{CELLS, Grid};
use crate::read::columns::Wanted;
use crate::read::fault::Fault;
use crate::read::framed::CUT_SHORT;
use crate::read::grid_value::{self, GridValue, NO_CELL, Places};
use crate::read::layout::{Holder, Layout, Outline};
use crate::read::records::{Content, Records, Stop};
use crate::read::survey::{SURVEYED, Survey};
use crate::read::value::{Type, Value};

struct Column {
    array: Array,
    item: Item,
    has_cells: bool,
    /// Within a row.
    span: Range<usize>,
}

impl Column {
    fn all(arrays: &Arrays) -> Vec<Self> {
        let columns = arrays.columns.iter().scan(0, |end, array| {
            let span = *end..*end + array.bytes();
            *end = span.end;
            Some(Self {
                item: Item::of(&array.item),
                has_cells: array.has_cells(),
                array: array.clone(),
                span,
            })
        });
        columns.collect()
    }

    fn value<'a>(&self, row: &'a [u8]) -> Value<'a> {
        let (bytes, mut list) = (&row[self.span.clone()], Vec::new());
        if self.array.dims.is_empty() {
            return self.item.value(bytes);
        }
        // A grid may have a dimension of 1, such as an image's channel.
        let dims = self.array.dims.iter().copied().filter(|&dim| dim != 1 || !self.has_cells);
        self.write_list(bytes, &Vec::from_iter(dims), &mut list);
        Value::Json(list.into())
    }

    fn write_list(&self, bytes: &[u8], dims: &[u64], out: &mut Vec<u8>) {
        let Some((&dim, inner)) = dims.split_first() else {
            return self.item.value(bytes).write_member(out);
        };
        out.push(b'[');
        for (index, part) in bytes.chunks((bytes.len() / dim.max(1) as usize).max(1)).enumerate() {
            out.extend((index > 0).then_some(b','));
            self.write_list(part, inner, out);
        }
        out.push(b']');
    }

    /// The fast path, for bytes that are all digits.
    #[inline(always)]
    fn digits<'a>(&self, row: &'a [u8]) -> Option<&'a [u8; CELLS]> {
        let bytes: &[u8; CELLS] = row[self.span.clone()].try_into().ok()?;
        let largest = bytes.iter().fold(0, |largest, &byte| byte.max(largest));
        (largest <= 9 && self.has_cells && self.item.is_integer()).then_some(bytes)
    }

    fn grid(&self, row: &[u8]) -> Result<GridValue, Fault> {
        if !self.has_cells {
            return self.value(row).read_grid();
        }
        let bytes = &row[self.span.clone()];
        let grid = self.digits(row).map(|digits| Grid(*digits)).or_else(|| match self.item.bytes {
            // Known sizes let the compiler turn each item into one load.
            4 => self.cells(bytes.as_chunks::<4>().0.iter().map(|item| &item[..])),
            8 => self.cells(bytes.as_chunks::<8>().0.iter().map(|item| &item[..])),
            size => self.cells(bytes.chunks(size.max(1))),
        });
        grid.map(GridValue::Givens).ok_or(Fault::new(0, NO_CELL))
    }

    #[inline(always)]
    fn cells<'a>(&self, items: impl Iterator<Item = &'a [u8]>) -> Option<Grid> {
        let mut grid = Grid::EMPTY;
        for (cell, item) in grid.0.iter_mut().zip(items) {
            *cell = self.item.cell(item)?;
        }
        Some(grid)
    }
}

pub struct ArrayLayout {
    columns: Vec<Column>,
    row_bytes: usize,
    /// The offsets of the rows.
    body: Range<u64>,
    outline: Outline,
}

/// As [`holders::sniff`](crate::read::holders::sniff), or `None` if the input is no array.
pub fn sniff(
    head: &[u8],
    complete: bool,
    wanted: &Wanted,
) -> Option<Result<Option<ArrayLayout>, String>> {
    let text = head.strip_prefix(ARCHIVE_MARK).unwrap_or(head);
    text.starts_with(MAGIC).then(|| {
        let Some(declared) = Declared::read(text)? else {
            return if complete { Err(CUT_SHORT.into()) } else { Ok(None) };
        };
        let (rows, mut arrays) = declared.rows("")?;
        if declared.is_fortran && declared.shape.len() > 1 {
            return Err("its NumPy header is damaged".into());
        } else if text.len() < head.len() {
            arrays.packing = Packing::Archive;
        }
        // An array of no rows has no column to choose.
        let wanted = if rows == 0 { &Wanted::default() } else { wanted };
        let (columns, row_bytes) = (Column::all(&arrays), arrays.row_bytes());
        let mut survey =
            Survey::new(wanted, columns.iter().map(|it| it.array.name.clone()).collect());
        let surveyed = rows.min((SURVEYED / row_bytes) as u64) as usize;
        for row in text[declared.header_bytes..].chunks_exact(row_bytes).take(surveyed) {
            survey.see(&Vec::from_iter(columns.iter().map(|column| column.value(row))));
            if survey.is_thorough() {
                break;
            }
        }
        match survey.records < surveyed && !survey.is_thorough() {
            true if !complete => return Ok(None),
            true if survey.main().is_none() => return Err(CUT_SHORT.into()),
            _ => {}
        }
        let kind = |column: usize| match &columns[column] {
            column if column.array.dims.is_empty() => column.item.kind(),
            _ => Type::Text,
        };
        let outline =
            survey.outline(Holder::Arrays(arrays), kind).map_err(|cause| match &columns[..] {
                [only] if !only.array.may_hold_grids() => {
                    format!(
                        "{cause}; its shape is {}, and not (N, 81) or (N, 9, 9)",
                        declared.shape_text()
                    )
                }
                [only] if only.has_cells && wanted.main.is_none() => {
                    format!("no puzzle found: {NO_CELL}; they must be from 0 to 9")
                }
                _ => cause,
            })?;
        let start = (head.len() - text.len() + declared.header_bytes) as u64;
        let outline =
            Outline { record_bytes: row_bytes.min(4 * CELLS), rows: Some(rows), ..outline };
        Ok(Some(ArrayLayout {
            columns,
            row_bytes,
            body: start..start + rows * row_bytes as u64,
            outline,
        }))
    })
}

impl ArrayLayout {
    /// The part of `text` that is whole rows.
    fn rows(&self, text: &[u8], offset: u64) -> Range<usize> {
        let [start, end] = [self.body.start, self.body.end]
            .map(|it| it.saturating_sub(offset).min(text.len() as u64) as usize);
        start..end - (end - start) % self.row_bytes
    }
}

impl Layout for ArrayLayout {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn cut(&self, text: &[u8], offset: u64, complete: bool, wanted: usize) -> Option<usize> {
        let rows = self.rows(text, offset);
        let is_last = offset + rows.end as u64 >= self.body.end;
        match rows.len().min(wanted.max(1).next_multiple_of(self.row_bytes)) {
            0 if is_last && rows.end > 0 => Some(rows.end),
            0 => Some(text.len().min(SURVEYED + rows.end)).filter(|&length| complete && length > 0),
            length => Some(rows.start + length),
        }
    }

    fn read(&self, text: &[u8], offset: u64, most: usize, batch: &mut Records) {
        let rows = self.rows(text, offset);
        let main = &self.columns[self.outline.choice.main];
        batch.used = rows.start;
        for start in rows.clone().step_by(self.row_bytes).take(most) {
            let span = start..start + self.row_bytes;
            prefetch_beyond(text[start..].as_ptr());
            let (row, number) = (&text[span.clone()], batch.lines);
            (batch.used, batch.lines) = (span.end, number + 1);
            match main.digits(row) {
                Some(digits) => {
                    batch.puzzles.push(Grid(*digits));
                    batch.push(span, number, Content::Puzzle { field: None });
                }
                None => batch.push_value(span, number, main.grid(row), None),
            }
        }
        if offset + batch.used as u64 >= self.body.end {
            batch.stop = Some(Stop::End);
        } else if rows.is_empty() {
            batch.stop = Some(Stop::Refusal(CUT_SHORT));
        }
    }

    fn fields<'a>(&self, record: &'a [u8], out: &mut Vec<Value<'a>>) {
        out.extend(self.columns.iter().map(|column| column.value(record)));
    }

    fn places(&self, record: &[u8], column: usize) -> Option<Places> {
        let column = self.columns.get(column)?;
        let GridValue::Givens(grid) = column.grid(record).ok()? else { return None };
        let is_run = column.array.dims.is_empty() && column.value(record).text().len() == CELLS;
        let item = if is_run {
            column.item.character()
        } else {
            Some(column.item).filter(|_| column.has_cells)?
        };
        let starts = column.span.clone().step_by(item.bytes).take(CELLS);
        Some(Places::in_items(
            record,
            &grid,
            starts.map(|it| it..it + item.bytes).collect(),
            |it| item.digit(it),
        ))
    }

    fn count_lines(&self, text: &[u8], offset: u64) -> u64 {
        (self.rows(text, offset).len() / self.row_bytes) as u64
    }

    fn grid(&self, record: &[u8], column: usize, is_prose: bool) -> Result<Grid, Fault> {
        match self.columns.get(column).map(|column| (column, column.grid(record))) {
            Some((_, Ok(GridValue::Givens(grid)))) => Ok(grid),
            Some((column, _)) => grid_value::answer(&column.value(record).text(), is_prose)
                .map_err(|it| Fault { at: 0, ..it }),
            None => Err(Fault::new(0, crate::read::Cause::MISSING)),
        }
    }
}
