//! The `line` format: each record's values and nothing else.

use fearless_simd::{Level, dispatch};

use super::encoder::{Answers, Encoder};
use super::table::{Field, Supply, Values};
use crate::error::printable;
use crate::prefetch::prefetch_beyond;
use crate::puzzle::{CELLS, Grid};
use crate::read::{Batch, Type};

pub struct Lines {
    fields: Vec<Field>,
    blank: u8,
}

impl Lines {
    pub fn new(mut fields: Vec<Field>, blank: u8) -> Self {
        if let [only] = &mut fields[..] {
            only.says_invalid = true;
        }
        Self { fields, blank }
    }
}

impl Encoder for Lines {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        if let Some(findings) = answers.clean_solutions(batch) {
            return write_grids(findings.iter().map(|finding| &finding.solution), b'0', out);
        }
        if let [Values::Lists(stretches)] = &answers.columns[..] {
            let rows =
                stretches.iter().filter(|it| it.record.is_data()).map(|it| match &it.grids {
                    Ok(grids) => write_grids(grids.iter(), self.blank, out),
                    Err(word) => {
                        out.extend([word.as_bytes(), b"\n"].concat());
                        1
                    }
                });
            return rows.sum();
        }
        // Nearly as usual: every record is a puzzle, with one answer.
        if let ([Field { supply: Supply::Computed(0), .. }], [values]) =
            (&self.fields[..], &answers.columns[..])
            && let puzzles = batch.records.puzzles.len()
            && puzzles == batch.records.records.len()
        {
            for puzzle in 0..puzzles {
                values.get(puzzle).write(self.blank, out);
                out.push(b'\n');
            }
            return puzzles as u64;
        }
        answers.table(batch, &self.fields).for_each_row(|_, _, row| {
            for (value, field) in row.iter().zip(&self.fields) {
                match field.is_copied() {
                    // A tab or a line end in it would shift every answer after it.
                    true => {
                        out.extend(printable(&String::from_utf8_lossy(&value.text())).as_bytes())
                    }
                    false => value.write(self.blank, out),
                }
                out.push(b'\t');
            }
            out.pop();
            out.push(b'\n');
        })
    }

    fn row_bytes(&self) -> usize {
        self.fields.iter().map(|it| if it.kind == Type::Integer { 22 } else { CELLS + 1 }).sum()
    }
}

/// Returns how many there were.
#[inline]
fn write_grids<'a>(
    mut grids: impl ExactSizeIterator<Item = &'a Grid>,
    blank: u8,
    out: &mut Vec<u8>,
) -> u64 {
    const LENGTH: usize = CELLS + 1;
    let count = grids.len();
    out.reserve(count * LENGTH);
    // A few lines are made room for at a time, so that they are still in the cache when they are written.
    dispatch!(Level::new(), _ => while grids.len() > 0 {
        let start = out.len();
        out.resize(start + grids.len().min(16) * LENGTH, b'\n');
        for ([cells @ .., _], grid) in out[start..].as_chunks_mut::<LENGTH>().0.iter_mut().zip(&mut grids) {
            prefetch_beyond(grid);
            prefetch_beyond(cells);
            *cells = grid.text(blank);
        }
    });
    count as u64
}
