//! `ninefold rate`.

use ninefold::{Cancel, Job};

use crate::flags::{Formatting, Reading, Sharding, Writing};
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold rate --format append corpus.csv -o rated.csv
  ninefold rate puzzles.txt -o ratings.parquet";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Rate {
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    writing: Writing,
}

impl Rate {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let runner = Runner::new(&self.writing, cancel).formatting(&self.formatting);
        let summary = runner.read(self.sharding.cut(Job::rate()), &self.reading)?;
        Ok(Exit::of(&summary, summary.unsolvable() + summary.multiple()))
    }
}
