//! The file of answers that `verify` reads in step with the puzzles.

use super::grid_reader::{Attempt, GridReader};
use super::input::Inspected;
use super::source::Idle;
use crate::Error;
use crate::error::printable;
use crate::format::{Column, Role};

pub struct Answers {
    name: String,
    reader: GridReader,
    taken: u64,
}

impl Answers {
    pub fn open(
        input: &mut Inspected,
        column: Option<&Column>,
        mmap: bool,
        idle: Idle<'_>,
    ) -> Result<Self, Error> {
        let reader = GridReader::open(input, Role::Answers, column, mmap, idle)?;
        Ok(Self { name: printable(&input.name), reader, taken: 0 })
    }

    pub fn layout(&self) -> &crate::format::Layout {
        &self.reader.layout
    }

    /// It is an error if there is none.
    pub fn next(&mut self, idle: Idle<'_>) -> Result<Attempt, Error> {
        let attempt = self.reader.next(idle)?;
        let attempt = attempt.ok_or_else(|| {
            self.mismatch(&format!("fewer answers ({}) than there are puzzles", self.taken))
        })?;
        self.taken += 1;
        Ok(attempt)
    }

    /// It is an error if any are left.
    pub fn finish(mut self, idle: Idle<'_>) -> Result<(), Error> {
        match self.reader.next(idle)? {
            None => Ok(()),
            Some(_) => {
                Err(self.mismatch(&format!("more answers than there are puzzles ({})", self.taken)))
            }
        }
    }

    fn mismatch(&self, what: &str) -> Error {
        Error::Input(format!("{} has {what}; empty lines and comments do not count", self.name))
    }
}
