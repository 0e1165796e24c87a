//! Reads again what an earlier run used, to be sure that a resumed run has the same input.

use crc32fast::Hasher;

use super::journal::{Checksums, Mark};
use crate::error::Error;
use crate::read::{Idle, Source};

pub struct Replay {
    earlier: Mark,
    text: Hasher,
    paired: u32,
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
    /// `paired` is the checksum of as many grids of the second input as `earlier` has records.
    pub fn new(earlier: &Mark, paired: u32) -> Self {
        Self { earlier: earlier.clone(), text: Hasher::new(), paired }
    }

    /// Reads past what the earlier run used of input `number`. It must be given the inputs in order.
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
            self.text.update(&text);
            left -= text.len() as u64;
        }
        let has_grown = finished.is_some_and(|finished| !finished.at_end_line)
            && source.next_bytes(1, idle)?.is_some();
        let is_all_read = finished.is_none() || is_last;
        let checksums = Checksums { text: self.text.clone().finalize(), paired: self.paired };
        Ok(match finished {
            _ if has_grown || is_all_read && checksums != self.earlier.checksums => {
                Replayed::Different
            }
            Some(_) => Replayed::Finished,
            None => Replayed::Unfinished,
        })
    }
}
