//! `ninefold minimize`.

use ninefold::{Cancel, Job};

use crate::flags::{Formatting, Reading, Searching, Writing};
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold minimize puzzles.txt
  ninefold minimize --seed 1 solutions.txt -o puzzles.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Minimize {
    /// Try the clues in a random order that this decides [default: in reading order]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Minimize {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, 0);
        let summary =
            runner.formatting(&self.formatting).read(Job::minimize(self.seed), &self.reading)?;
        Ok(Exit::of(&summary, summary.unsolvable() + summary.multiple()))
    }
}
