//! What every operation promises, and what it may ask for.

use std::sync::Arc;

use super::stint::Stint;
use super::tally::Tally;
use crate::engine::Search;
use crate::error::Error;
use crate::read::{Batch, Outline, Role};
use crate::write::{Answers, Output};

/// It is called once a batch, so it costs nothing for each puzzle.
pub trait Operation: Send + Sync {
    /// Itself as a command line. Resume journals store this, so a released wording is fixed.
    fn command(&self) -> String;

    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// What it writes, or why it cannot work. `inputs` has only the first, unless it needs all columns.
    fn output(&self, inputs: &[&Outline]) -> Result<Output, String>;

    /// Is shown each input before its turn, with what it is read for. It may refuse it, or warn.
    fn accept(
        &self,
        _input: &Outline,
        _role: Role,
        _is_chosen: bool,
    ) -> Result<Option<String>, String> {
        Ok(None)
    }

    /// What reads one more file that the input is to be held against, if it takes such files.
    fn prelude(&self) -> Option<Arc<dyn Operation>> {
        None
    }

    /// Answers one batch. It runs on the workers, in any order, and the answers must not depend on how
    /// the records were divided into batches.
    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error>;

    /// How many drafts it has tried so far, if it makes puzzles to order.
    fn tried(&self) -> u64 {
        0
    }

    /// Is shown the sum of the tallies so far, in order, after each batch. It may end the job.
    fn fold(&self, _tally: &Tally) -> Result<(), String> {
        Ok(())
    }

    /// Is shown the last sum, when all is written.
    fn finish(&self, _tally: &Tally) {}
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub role: Role,
    /// Whether answers are free text.
    pub is_prose: bool,
    /// Whether it uses line numbers, which cost a pass over the input.
    pub lines: bool,
    /// Whether it copies columns of the input, and so must know all their names before it starts.
    pub all_columns: bool,
    /// Whether it can do without givens. If not, pencil marks are invalid.
    pub takes_marks: bool,
    /// Whether one puzzle may take so long that it should not hold back others in its batch.
    pub is_slow: bool,
    /// Whether it answers a record with a list of rows.
    pub lists: bool,
    /// Whether it may pause within a batch.
    pub pauses: bool,
    /// The most puzzles worth giving it at once, if that is fewer than the search likes.
    pub most_puzzles: Option<usize>,
    /// How many puzzles it makes, if it reads none.
    pub makes: Option<u64>,
    /// Why its input cannot be sharded, if it cannot.
    pub needs_whole_input: Option<&'static str>,
    /// Whether it keeps what it has read in memory, so that it cannot be resumed either.
    pub remembers: bool,
    /// Whether it answers its batches in input order, one at a time.
    pub takes_turns: bool,
}

impl Needs {
    /// For work on single puzzles, of which one may take a million times as long as the next.
    pub fn uneven() -> Self {
        Self { is_slow: true, most_puzzles: Some(64), ..Self::default() }
    }

    pub fn listing() -> Self {
        Self {
            is_slow: true,
            lists: true,
            pauses: true,
            most_puzzles: Some(1024),
            ..Self::default()
        }
    }

    pub fn remembering(reason: &'static str) -> Self {
        Self { needs_whole_input: Some(reason), remembers: true, ..Self::default() }
    }

    /// Whether it is done with a few grids in a moment, whatever they are. Pencil marks may take minutes.
    pub fn is_brief(&self) -> bool {
        !self.is_slow && self.makes.is_none()
    }
}
