//! `ninefold filter`.

use std::ops::RangeInclusive;

use ninefold::{Cancel, Criteria, Job, Kind, Rating};

use crate::flags::{Reading, Searching, Writing, one_of};
use crate::numbers;
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold filter --keep unique puzzles.csv -o clean.csv
  ninefold filter --minimal --clues ..22 --rating 7.. puzzles.txt
  ninefold filter --keep multiple,unsolvable,invalid train.parquet -o bad.parquet";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("tests").required(true).multiple(true))]
pub struct Filter {
    /// The kinds of record to keep, with commas between
    #[arg(long, group = "tests", value_name = "KINDS", value_delimiter = ',', value_parser = one_of::<Kind>(Kind::NAMES))]
    keep: Option<Vec<Kind>>,
    /// Keep puzzles with so many givens: A..B with both ends, A.., ..B or A
    #[arg(long, group = "tests", value_name = "A..B", value_parser = numbers::clues)]
    clues: Option<RangeInclusive<usize>>,
    /// Keep puzzles with one solution and such a rating, as in 2.6..4.4
    #[arg(long, group = "tests", value_name = "A..B", value_parser = numbers::ratings)]
    rating: Option<RangeInclusive<Rating>>,
    /// Keep puzzles with one solution and no clue to spare
    #[arg(long, group = "tests")]
    minimal: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Filter {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let criteria = self.keep.as_deref().into_iter().fold(Criteria::new(), Criteria::kinds);
        let criteria = self.clues.into_iter().fold(criteria, Criteria::clues);
        let criteria = if self.minimal { criteria.minimal() } else { criteria };
        let limit =
            if self.keep.is_some() || self.rating.is_some() || self.minimal { 2 } else { 0 };
        let criteria = self.rating.into_iter().fold(criteria, Criteria::rating);
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, limit);
        Ok(Exit::of(&runner.read(Job::filter_by(criteria), &self.reading)?, 0))
    }
}
