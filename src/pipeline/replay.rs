//! Reads again what an earlier run used, to be sure that a resumed run has the same input.

use crc32fast::Hasher;

use super::answers::Answers;
use super::grid_reader::add_to_checksum;
use super::journal::Mark;
use super::source::{Idle, Source};
use crate::Error;

pub struct Replay {
    earlier: Mark,
    checksums: [Hasher; 2],
}

/// What the earlier run made of an input.
#[derive(PartialEq)]
pub enum Replayed {
    Finished,
    /// The source now stands where the work goes on.
    Unfinished,
    Different,
}

impl Replay {
    pub fn new(earlier: &Mark) -> Self {
        Self { earlier: earlier.clone(), checksums: Default::default() }
    }

    /// Comes before any input.
    pub fn answers(&mut self, answers: &mut Answers, idle: Idle<'_>) -> Result<(), Error> {
        (0..self.earlier.tally.puzzles).try_for_each(|_| {
            answers.next(idle).map(|attempt| add_to_checksum(&attempt, &mut self.checksums[1]))
        })
    }

    /// Takes the inputs in order.
    pub fn input(
        &mut self,
        number: usize,
        is_last: bool,
        source: &mut Source,
        idle: Idle<'_>,
    ) -> Result<Replayed, Error> {
        if number > self.earlier.finished.len() {
            return Ok(Replayed::Unfinished);
        }
        let finished = self.earlier.finished.get(number);
        let mut left = finished.map_or(self.earlier.used, |finished| finished.used);
        while left > 0 {
            let Some(text) = source.next_bytes(left, idle)? else { return Ok(Replayed::Different) };
            self.checksums[0].update(&text);
            left -= text.len() as u64;
        }
        let has_grown = finished.is_some_and(|finished| !finished.at_end_line)
            && source.next_bytes(1, idle)?.is_some();
        let is_all_read = finished.is_none() || is_last;
        Ok(match finished {
            _ if has_grown
                || is_all_read
                    && self.checksums.clone().map(Hasher::finalize) != self.earlier.checksums =>
            {
                Replayed::Different
            }
            Some(_) => Replayed::Finished,
            None => Replayed::Unfinished,
        })
    }
}
