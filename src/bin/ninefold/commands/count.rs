//! `ninefold count`.

use ninefold::{Cancel, Job};

use crate::flags::{Formatting, Reading, Searching, Writing};
use crate::numbers;
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold count --limit 2 puzzles.txt
  ninefold count --limit 1_000 puzzles.csv --format append -o counted.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Count {
    /// Stop at this many solutions, and answer `N+`
    #[arg(long, value_name = "N|none", default_value = "1000000", value_parser = numbers::limit)]
    limit: u64,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Count {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, self.limit);
        Ok(Exit::of(
            &runner.formatting(&self.formatting).read(Job::count(self.limit), &self.reading)?,
            0,
        ))
    }
}
