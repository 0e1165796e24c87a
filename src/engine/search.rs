//! The handle on the search that an operation or an analysis is given.

use super::pool::Pool;
use super::request::{Finding, Goal};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::puzzle::{Candidates, Grid};

/// Searches whole batches on the calling thread, as often as it is asked, until it is cancelled.
pub struct Search<'a> {
    pool: &'a Pool,
    cancel: &'a Cancel,
    findings: &'a mut Vec<Finding>,
}

impl<'a> Search<'a> {
    /// `findings` is room to work in, which the caller may keep for the next search.
    pub fn new(pool: &'a Pool, cancel: &'a Cancel, findings: &'a mut Vec<Finding>) -> Self {
        Self { pool, cancel, findings }
    }

    /// For long work between searches to look at.
    pub fn cancel(&self) -> &'a Cancel {
        self.cancel
    }

    pub fn run(&mut self, puzzles: &[Grid], goal: Goal) -> Result<&[Finding], Error> {
        self.run_with_marks(puzzles, &[], goal)
    }

    /// Each of `marked` is the index of a puzzle, and the pencil marks to search in its place.
    pub fn run_with_marks(
        &mut self,
        puzzles: &[Grid],
        marked: &[(usize, Candidates)],
        goal: Goal,
    ) -> Result<&[Finding], Error> {
        if self.findings.len() < puzzles.len() {
            self.findings.resize(puzzles.len(), Finding::NOTHING);
        }
        let findings = &mut self.findings[..puzzles.len()];
        if marked.is_empty() {
            self.pool.search(puzzles, goal, findings, self.cancel)?;
        } else {
            let mut all: Vec<Candidates> = puzzles.iter().map(Candidates::of).collect();
            marked.iter().for_each(|&(index, marks)| all[index] = marks);
            self.pool.search_marks(&all, goal, findings, self.cancel)?;
        }
        Ok(findings)
    }
}
