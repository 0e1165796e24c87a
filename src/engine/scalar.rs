//! The depth-first search that `mrv` and `backtrack` share. They differ in which blank comes next.

use super::batch::{Batch, Finding, Stopped, Watch};
use super::free_digits::FreeDigits;
use crate::grid::CELLS;

/// Digits placed between two reports to the watcher.
const STEPS_PER_REPORT: u32 = 1 << 14;

pub trait CellOrder {
    /// The index in `blanks`, which is not empty, of the cell to fill next.
    fn next(state: &FreeDigits, blanks: &[u8]) -> usize;
}

/// Reading order. With digits tried from 1 up, the first solution is the lexicographically smallest.
pub struct Backtrack;

impl CellOrder for Backtrack {
    fn next(_: &FreeDigits, _: &[u8]) -> usize {
        0
    }
}

/// Minimum remaining values: the blank with the fewest candidates.
pub struct Mrv;

impl CellOrder for Mrv {
    fn next(state: &FreeDigits, blanks: &[u8]) -> usize {
        let (mut best, mut fewest) = (0, u8::MAX);
        for (index, &cell) in blanks.iter().enumerate() {
            let size = state.candidates(cell.into()).size();
            if size <= 1 {
                return index;
            }
            if size < fewest {
                (best, fewest) = (index, size);
            }
        }
        best
    }
}

struct Search<'a> {
    limit: u64,
    watch: Watch<'a>,
    steps: u32,
    unreported_solutions: u64,
}

pub fn search<Order: CellOrder>(batch: &mut Batch<'_>) -> Result<(), Stopped> {
    let mut search =
        Search { limit: batch.goal.limit, watch: batch.watch, steps: 0, unreported_solutions: 0 };
    for (puzzle, finding) in batch.puzzles.iter().zip(batch.findings.iter_mut()) {
        finding.clear();
        let Some(mut state) = FreeDigits::new(puzzle) else { continue };
        let (mut blanks, mut count) = ([0; CELLS], 0);
        for cell in state.blanks() {
            blanks[count] = cell as u8;
            count += 1;
        }
        search.fill::<Order>(&mut state, &mut blanks[..count], finding)?;
    }
    search.report()
}

impl Search<'_> {
    fn fill<Order: CellOrder>(
        &mut self,
        state: &mut FreeDigits,
        blanks: &mut [u8],
        finding: &mut Finding,
    ) -> Result<(), Stopped> {
        self.steps += 1;
        if self.steps == STEPS_PER_REPORT {
            self.report()?;
        }
        if blanks.is_empty() {
            finding.solution = *state.grid();
            finding.solutions += 1;
            self.unreported_solutions += 1;
            return Ok(());
        }
        blanks.swap(0, Order::next(state, blanks));
        let cell = usize::from(blanks[0]);
        let candidates = state.candidates(cell);
        finding.guesses += u64::from(candidates.size() > 1);
        for digit in candidates {
            state.place(cell, digit);
            self.fill::<Order>(state, &mut blanks[1..], finding)?;
            state.clear(cell);
            if finding.solutions == self.limit {
                break;
            }
        }
        Ok(())
    }

    fn report(&mut self) -> Result<(), Stopped> {
        self.steps = 0;
        (self.watch)(std::mem::take(&mut self.unreported_solutions))
    }
}
