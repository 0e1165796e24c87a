//! Shares out a workload, so that no sample is quick by the luck of its puzzles.

use anyhow::{Result, ensure};

use super::suite::Workload;
use ninefold::Grid;
use ninefold::internals::Finding;

/// The puzzles of one call to the search.
pub struct Block {
    pub puzzles: Vec<Grid>,
    /// Where the workload has each.
    pub places: Vec<usize>,
    solutions: u64,
}

impl Block {
    /// Blocks of `size` puzzles that need the same guesses, or nearly: they are dealt like cards, to and
    /// fro, from a pack in order of guesses. A pack that is too small is used more than once.
    pub fn deal(workload: &Workload, size: usize) -> Vec<Self> {
        let count = workload.puzzles.len().div_ceil(size);
        let mut pack: Vec<usize> = (0..workload.puzzles.len()).cycle().take(count * size).collect();
        pack.sort_by_key(|&place| workload.expected[place].guesses);
        pack.chunks_mut(count).step_by(2).for_each(<[usize]>::reverse);
        let hand = |first: usize| {
            let mut places: Vec<usize> = pack[first..].iter().copied().step_by(count).collect();
            // The workload's own order is mixed.
            places.sort_unstable();
            Self {
                puzzles: places.iter().map(|&place| workload.puzzles[place]).collect(),
                solutions: places.iter().map(|&place| workload.expected[place].solutions).sum(),
                places,
            }
        };
        (0..count).map(hand).collect()
    }

    /// A check that is cheap enough to make while the clock runs.
    pub fn check_total(&self, findings: &[Finding]) -> Result<()> {
        let found: u64 = findings.iter().map(|finding| finding.solutions).sum();
        ensure!(found == self.solutions, "{found} solutions in place of {}", self.solutions);
        Ok(())
    }
}
