//! Text as a [`Layout`].

use std::borrow::Cow;

use super::cut::cut;
use super::guess::guess_cut;
use super::reader::Reader;
use super::shape::{Arrangement, Shape, column};
use crate::puzzle::{CELLS, Grid};
use crate::read::columns::Choice;
use crate::read::fault::Fault;
use crate::read::grid_value::{self, Assembler, Look, Places, spread_cells};
use crate::read::layout::{Holder, Layout, Outline};
use crate::read::lines::{lines, split_line_end};
use crate::read::records::Records;
use crate::read::value::{Type, Value};

#[derive(Clone, Debug)]
pub struct TextLayout {
    pub arrangement: Arrangement,
    outline: Outline,
}

impl TextLayout {
    /// `looks` are of the first record's fields.
    pub fn new(arrangement: Arrangement, choice: Choice, looks: &[Look]) -> Self {
        let header = arrangement.header.as_ref();
        let holder = match arrangement.shape {
            Shape::Grids(_) => Holder::Grids,
            _ => Holder::Lines {
                joiner: arrangement.joiner,
                header_excess: header.map_or(0, |header| header.excess),
            },
        };
        let header = header.filter(|_| arrangement.separator().is_some());
        let mut names = header.map_or(Vec::new(), |header| header.names.clone());
        names.resize(names.len().max(looks.len()), String::new());
        let is_grid = |index| looks.get(index).is_some_and(|look: &Look| look.is_grid);
        let types =
            (0..names.len()).map(|index| if is_grid(index) { Type::Grid } else { Type::Text });
        let (types, has_puzzles) = (types.collect(), arrangement.body != u64::MAX);
        Self {
            outline: Outline { names, types, choice, has_puzzles, ..Outline::of(holder) },
            arrangement,
        }
    }

    /// Notes how long the records at the start of the input are.
    pub fn measured(mut self, start: &[u8]) -> Self {
        let mut batch = Records::default();
        self.read(start, 0, 16, &mut batch);
        let records = batch.records.iter().filter(|record| record.is_data());
        self.outline.measure(records.map(|record| record.span().len()));
        self
    }

    /// With no columns to tell apart.
    pub fn of(arrangement: Arrangement) -> Self {
        Self::new(arrangement, Choice::default(), &[])
    }
}

impl Layout for TextLayout {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn cut(&self, text: &[u8], offset: u64, complete: bool, wanted: usize) -> Option<usize> {
        cut(&self.arrangement, text, offset, complete, wanted)
    }

    fn guess_cut(&self, text: &[u8], offset: u64, wanted: usize) -> Option<usize> {
        guess_cut(&self.arrangement, text, offset, wanted)
    }

    fn read(&self, text: &[u8], offset: u64, most: usize, batch: &mut Records) {
        Reader::new(&self.arrangement, text, offset).read(most, batch);
    }

    fn fields<'a>(&self, record: &'a [u8], out: &mut Vec<Value<'a>>) {
        let (line, _) = split_line_end(record);
        let spans =
            self.arrangement.separator().into_iter().flat_map(|separator| separator.fields(line));
        out.extend(spans.map(|span| {
            let is_quoted = line[..span.start].ends_with(b"\"");
            Value::Text(match &line[span] {
                field if is_quoted && field.contains(&b'"') => {
                    Cow::Owned(String::from_utf8_lossy(field).replace("\"\"", "\"").into())
                }
                field => Cow::Borrowed(field),
            })
        }));
    }

    fn places(&self, record: &[u8], index: usize) -> Option<Places> {
        let (line, _) = split_line_end(record);
        match (self.arrangement.shape, self.arrangement.separator()) {
            (_, Some(separator)) => {
                let span = column(line, separator, index).ok()?;
                Places::of(&line[span.clone()], span.start)
            }
            (Shape::Grids(style), _) => {
                let (mut assembler, mut grid) = (Assembler::default(), None);
                lines(record)
                    .for_each(|row| assembler.feed(row, 0, style, |it| grid = it.grid.ok()));
                Places::in_text(record, 0, &grid?, style.spans(record).collect())
            }
            _ => {
                let cells = self.arrangement.unlabelled(line);
                let read = spread_cells(cells.text);
                Places::in_text(line, 0, &Grid(read.digits), read.spans(cells.start).collect())
            }
        }
    }

    fn has_quotes(&self) -> bool {
        self.arrangement.has_quotes
    }

    fn cells_beside<'a>(&self, rest: &'a [u8], index: usize) -> Option<&'a [u8; CELLS]> {
        let Shape::Fields { separator, puzzle } = self.arrangement.shape else { return None };
        let (&before, rest) = split_line_end(rest).0.split_first()?;
        let (cells, after) = rest.split_first_chunk()?;
        let is_field =
            separator.matches(before) && after.first().is_none_or(|&it| separator.matches(it));
        (index == puzzle + 1 && is_field).then_some(cells)
    }

    fn grid(&self, record: &[u8], index: usize, is_prose: bool) -> Result<Grid, Fault> {
        let (line, _) = split_line_end(record);
        let span =
            self.arrangement.separator().map_or(Ok(0..line.len()), |it| column(line, it, index))?;
        grid_value::answer(&line[span.clone()], is_prose).map_err(|fault| fault.after(span.start))
    }
}
