//! `ninefold filter`.

use ninefold::{Cancel, Job, Kind};

use crate::flags::{Reading, Searching, Writing, one_of};
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold filter --keep unique puzzles.csv -o clean.csv
  ninefold filter --keep multiple,unsolvable,invalid train.parquet -o bad.parquet";

/// Keep the records of some kinds, byte for byte
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Filter {
    /// The kinds of record to keep, with commas between
    #[arg(long, required = true, value_name = "KINDS", value_delimiter = ',', value_parser = one_of::<Kind>(Kind::NAMES))]
    keep: Vec<Kind>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Filter {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, 2);
        Ok(Exit::of(&runner.read(Job::filter(&self.keep), &self.reading)?, 0))
    }
}
