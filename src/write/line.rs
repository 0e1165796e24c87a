//! The `line` format: each record's values and nothing else.

use fearless_simd::{Level, dispatch};

use super::encoder::{Answers, Encoder};
use super::table::{Field, Supply, Values};
use crate::engine::Finding;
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
        if let [Values::Lists(stretches)] = &answers.columns[..] {
            let rows =
                stretches.iter().filter(|it| it.record.is_data()).map(|it| match &it.grids {
                    Ok(grids) => write_grids(grids, Some, self.blank, out) as u64,
                    Err(word) => {
                        out.extend([word.as_bytes(), b"\n"].concat());
                        1
                    }
                });
            return rows.sum();
        }
        // As is usual, every record is a puzzle, with one answer.
        if let ([Field { supply: Supply::Computed(0), .. }], [values]) =
            (&self.fields[..], &answers.columns[..])
            && let puzzles = batch.records.puzzles.len()
            && puzzles == batch.records.records.len()
        {
            let solved = match values {
                Values::Solutions(findings) => {
                    write_grids(findings, Finding::only_solution, b'0', out)
                }
                _ => 0,
            };
            for puzzle in solved..puzzles {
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
        self.fields
            .iter()
            .map(|it| if matches!(it.kind, Type::Integer | Type::Float) { 22 } else { CELLS + 1 })
            .sum()
    }
}

/// Writes a line for each of `items` up to the first that has no `grid`, and returns how many.
#[inline]
fn write_grids<'a, T>(
    items: &'a [T],
    grid: impl Fn(&'a T) -> Option<&'a Grid>,
    blank: u8,
    out: &mut Vec<u8>,
) -> usize {
    const LENGTH: usize = CELLS + 1;
    out.reserve(items.len() * LENGTH);
    let (lines, mut count) = (out.spare_capacity_mut().as_chunks_mut::<LENGTH>().0, 0);
    dispatch!(Level::new(), _ => for ([cells @ .., end], item) in lines.iter_mut().zip(items) {
        let Some(grid) = grid(item) else { break };
        prefetch_beyond(item);
        prefetch_beyond(cells);
        cells.write_copy_of_slice(&grid.text(blank));
        end.write(b'\n');
        count += 1;
    });
    // SAFETY: so many lines have just been written there.
    unsafe { out.set_len(out.len() + count * LENGTH) };
    count
}
