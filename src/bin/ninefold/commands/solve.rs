//! `ninefold solve`.

use ninefold::{Cancel, Job};

use crate::flags::{Formatting, Reading, Searching, Writing};
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold solve puzzles.txt -o answers.txt
  ninefold solve --unique puzzles.csv.gz --format append -o solved.csv
  ninefold solve sudoku.zip -o solutions.npy";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    /// Answer `multiple` for a puzzle with more than one solution
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Solve {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let (job, limit) = if self.unique { (Job::solve_unique(), 2) } else { (Job::solve(), 1) };
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, limit);
        let summary = runner.formatting(&self.formatting).read(job, &self.reading)?;
        Ok(Exit::of(&summary, summary.unsolvable() + summary.multiple()))
    }
}
