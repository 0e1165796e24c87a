//! Finds the last full grid in free text, such as a language model's answer.

use crate::puzzle::{CELLS, Grid};

/// Rows that follow one another, and the last full grid among all so far.
#[derive(Default)]
struct Finder {
    /// The digits since the last word, with 0 for a blank.
    run: Vec<u8>,
    rows: Vec<u8>,
    line_has_row: bool,
    line_has_other: bool,
    found: Option<Grid>,
}

pub fn last_full_grid(text: &[u8]) -> Option<Grid> {
    let (mut finder, mut open_brackets) = (Finder::default(), 0_usize);
    for (at, &byte) in text.iter().enumerate() {
        let is_before_digit = text.get(at + 1).is_some_and(u8::is_ascii_digit);
        let is_after_digit = at > 0 && text[at - 1].is_ascii_digit();
        match byte {
            b'0'..=b'9' => finder.run.push(byte - b'0'),
            // After a digit and before none, it ends a sentence or numbers a row.
            b'.' if is_before_digit || !is_after_digit => finder.blank(),
            b'_' | b'?' => finder.blank(),
            b'[' => open_brackets += 1,
            b']' => open_brackets = open_brackets.saturating_sub(1),
            // A list may have one cell on each line.
            b'\n' if open_brackets > 0 && !finder.run.len().is_multiple_of(9) => {}
            b'\n' => finder.end_line(),
            _ if byte.is_ascii_alphabetic() || b":<>".contains(&byte) => {
                finder.end_run();
                (finder.line_has_other, open_brackets) = (true, 0);
            }
            _ => {}
        }
    }
    finder.end_line();
    finder.end_rows();
    finder.found
}

impl Finder {
    fn blank(&mut self) {
        self.run.push(0);
    }

    fn end_run(&mut self) {
        if self.run.is_empty() {
            return;
        }
        let mut run = &self.run[..];
        // An ellipsis may lead into a grid, or trail off after one.
        if !run.len().is_multiple_of(9) && run.len() > CELLS {
            let digits = run.split(|&digit| digit == 0).max_by_key(|digits| digits.len());
            run = digits.unwrap_or_default();
        }
        let next_row = (self.rows.len() / 9 % 9 + 1) as u8;
        match run {
            [label, row @ ..] if row.len() == 9 && (*label == next_row || *label == 1) => {
                // A table's column heads may have passed for a row.
                let row = row.to_vec();
                if *label == 1 {
                    self.end_rows();
                }
                self.rows.extend(row);
                self.line_has_row = true;
            }
            _ if run.len().is_multiple_of(9) && !run.is_empty() => {
                let run = run.to_vec();
                if run.len() == CELLS {
                    self.end_rows();
                }
                self.rows.extend(&run);
                if run.len() == CELLS {
                    self.end_rows();
                }
                self.line_has_row = true;
            }
            // Nearly a row: those before it and those after are of different grids, or of a broken one.
            _ if run.len() > 6 => self.end_rows(),
            _ => self.line_has_other = true,
        }
        self.run.clear();
    }

    /// Rules and empty lines may lie within a grid. Words may not, except beside a row.
    fn end_line(&mut self) {
        self.end_run();
        if !self.line_has_row && (self.line_has_other || self.rows.len() >= CELLS) {
            self.end_rows();
        }
        (self.line_has_row, self.line_has_other) = (false, false);
    }

    fn end_rows(&mut self) {
        let mut grids = self.rows.as_rchunks::<CELLS>().1.iter().rev();
        self.found =
            grids.find(|cells| !cells.contains(&0)).map(|&cells| Grid(cells)).or(self.found);
        self.rows.clear();
    }
}
