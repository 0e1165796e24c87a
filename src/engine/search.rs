//! The handle on the search that an operation or an analysis is given.

use super::pool::Pool;
use super::request::{Finding, Goal, Sink};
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
        let findings = first(puzzles.len(), self.findings);
        self.pool.search(puzzles, goal, findings, self.cancel)?;
        Ok(findings)
    }

    pub fn run_marks(
        &mut self,
        puzzles: &[Candidates],
        goal: Goal,
        sink: Option<Sink<'_>>,
    ) -> Result<&[Finding], Error> {
        let findings = first(puzzles.len(), self.findings);
        self.pool.search_marks(puzzles, goal, findings, sink, self.cancel)?;
        Ok(findings)
    }

    /// Each of `marked` is the index of a puzzle, and the pencil marks to search in its place.
    pub fn run_with_marks(
        &mut self,
        puzzles: &[Grid],
        marked: &[(usize, Candidates)],
        goal: Goal,
    ) -> Result<&[Finding], Error> {
        match marked {
            [] => self.run(puzzles, goal),
            _ => self.run_marks(&Candidates::of_all(puzzles, marked), goal, None),
        }
    }
}

fn first(count: usize, findings: &mut Vec<Finding>) -> &mut [Finding] {
    findings.resize(findings.len().max(count), Finding::NOTHING);
    &mut findings[..count]
}
