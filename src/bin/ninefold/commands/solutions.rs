//! `ninefold solutions`.

use ninefold::{Cancel, Job};

use crate::flags::{Formatting, Reading, Searching, Writing};
use crate::numbers;
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold solutions puzzle.txt
  ninefold solutions --limit none puzzles.txt -o solutions.csv.zst";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Solutions {
    /// List at most this many for each puzzle, and warn where there are more
    #[arg(long, value_name = "N|none", default_value = "1000", value_parser = numbers::limit)]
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

impl Solutions {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, 0);
        let summary =
            runner.formatting(&self.formatting).read(Job::solutions(self.limit), &self.reading)?;
        Ok(Exit::of(&summary, summary.unsolvable()))
    }
}
