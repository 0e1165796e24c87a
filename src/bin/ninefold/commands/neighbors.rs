//! `ninefold neighbors`.

use ninefold::{Cancel, Job};

use crate::flags::{Formatting, Reading, Searching, Writing};
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold neighbors seeds.txt | ninefold filter --minimal | ninefold dedupe --against known.txt
  ninefold neighbors --remove 2 --add 1 seeds.txt -o smaller.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Neighbors {
    /// How many givens to remove
    #[arg(long, value_name = "R", default_value = "1")]
    remove: usize,
    /// How many to add after that. One may fill an emptied cell, with another digit
    #[arg(long, value_name = "A", default_value = "1")]
    add: usize,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Neighbors {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let runner = Runner::new(&self.writing, cancel).searching(&self.searching, 0);
        let job = Job::neighbors(self.remove, self.add);
        Ok(Exit::of(&runner.formatting(&self.formatting).read(job, &self.reading)?, 0))
    }
}
