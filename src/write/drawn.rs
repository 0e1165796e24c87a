//! The `grid` and `pretty` formats: grids as nine rows, bare or in a frame.

use super::encoder::{Answers, Encoder};
use super::pretty::draw;
use super::table::Field;
use crate::error::printable;
use crate::puzzle::Grid;
use crate::read::{Batch, Value};

pub struct Drawn {
    pub field: Field,
    pub frame: Option<Framing>,
    pub blank: u8,
}

#[derive(Clone, Copy)]
pub struct Framing {
    /// Whether to colour the givens.
    pub colour: bool,
    /// Whether to draw the puzzle before its answer.
    pub with_puzzle: bool,
}

impl Encoder for Drawn {
    fn encode(&self, batch: &Batch<'_>, answers: &Answers<'_>, out: &mut Vec<u8>) -> u64 {
        answers.table(batch, std::slice::from_ref(&self.field)).for_each_row(|_, puzzle, row| {
            let puzzle = puzzle.map(|index| &batch.records.puzzles[index]);
            let highlight =
                puzzle.filter(|_| self.frame.is_some_and(|it| it.colour)).unwrap_or(&Grid::EMPTY);
            if let Some(puzzle) = puzzle.filter(|_| self.frame.is_some_and(|it| it.with_puzzle)) {
                draw(puzzle, highlight, out);
            }
            match &row[0] {
                Value::Grid(grid) if self.frame.is_some() => draw(grid, highlight, out),
                Value::Grid(grid) => grid.text(self.blank).chunks(9).for_each(|row| {
                    out.extend(row);
                    out.push(b'\n');
                }),
                other => {
                    let text = other.text();
                    match self.field.is_copied() {
                        true => out.extend(printable(&String::from_utf8_lossy(&text)).as_bytes()),
                        false => out.extend(&*text),
                    }
                    out.push(b'\n');
                }
            }
        })
    }

    fn row_bytes(&self) -> usize {
        if self.frame.is_some() { 4000 } else { 90 }
    }
}
