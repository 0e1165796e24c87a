//! Writes a record again with an equivalent puzzle, and everything else as it was.

use std::ops::Range;

use crate::format::{Content, Fault, Record, Shape, Source, grid_spans, separated_cells};
use crate::grid::{CELLS, Grid};
use crate::transform::Transform;
use crate::verify::verify;

/// A record, and where its cells are.
pub struct Template<'a> {
    text: &'a [u8],
    line_end: &'a [u8],
    puzzle: &'a Grid,
    places: Places,
}

enum Places {
    /// Where the puzzle's field starts, and those of its solutions.
    Fields(usize, Vec<(usize, Grid)>),
    Cells(Vec<Range<usize>>),
}

impl<'a> Template<'a> {
    /// Fails if the record has a solution that cannot be transformed with it.
    pub fn new(source: &Source<'a>, record: &Record, puzzle: &'a Grid) -> Result<Self, Fault> {
        let (text, line_end) = source.split_line_end(record);
        let start = record.span().start;
        let places = match (record.content, source.layout.shape) {
            (Content::Puzzle { field: Some(field) }, _) => {
                let column = match source.layout.solution(text) {
                    Some(Ok((_, span))) => Some(span.start),
                    Some(Err(fault)) if !fault.is_absence() => return Err(fault.after(start)),
                    _ => None,
                };
                // A solution in any other column would be left wrong, so it goes along too.
                let field = field as usize - start;
                let others = source.layout.grids(text).filter(|&(at, _)| at != field);
                let solutions =
                    others.filter(|(at, grid)| Some(*at) == column || verify(puzzle, grid).is_ok());
                Places::Fields(field, solutions.collect())
            }
            (_, Shape::Grids) => Places::Cells(grid_spans(text).collect()),
            _ => Places::Cells(separated_cells::<CELLS>(text).spans(0).collect()),
        };
        Ok(Self { text, line_end, puzzle, places })
    }

    pub fn write(&self, transform: &Transform, out: &mut Vec<u8>) {
        match &self.places {
            Places::Fields(puzzle, solutions) => {
                let start = out.len();
                out.extend(self.text);
                for (field, grid) in
                    [(*puzzle, *self.puzzle)].into_iter().chain(solutions.iter().copied())
                {
                    let cells = &mut out[start + field..][..CELLS];
                    let blank = grid.first_blank().map_or(b'.', |cell| cells[cell]);
                    cells.copy_from_slice(&transform.apply(&grid).text(blank));
                }
            }
            Places::Cells(spans) => {
                let blank = self
                    .puzzle
                    .first_blank()
                    .map_or(&[][..], |cell| &self.text[spans[cell].clone()]);
                // A blank may be an empty field only where every cell has a field of its own.
                let has_own_fields =
                    self.text.iter().filter(|byte| b",;\t".contains(byte)).count() >= 72;
                let blank = if blank.is_empty() && !has_own_fields { b"." } else { blank };
                let mut copied = 0;
                for (span, digit) in spans.iter().zip(transform.apply(self.puzzle).0) {
                    out.extend(&self.text[copied..span.start]);
                    if digit == 0 {
                        out.extend(blank)
                    } else {
                        out.push(b'0' + digit)
                    }
                    copied = span.end;
                }
                out.extend(&self.text[copied..]);
            }
        }
        out.extend(self.line_end);
    }
}
