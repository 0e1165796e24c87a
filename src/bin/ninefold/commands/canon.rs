//! `ninefold canon`.

use ninefold::{Cancel, Job};

use crate::flags::{Formatting, Reading, Sharding, Writing};
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold canon puzzles.txt
  ninefold canon train.csv --format append -o keyed.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Canon {
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    writing: Writing,
}

impl Canon {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let runner = Runner::new(&self.writing, cancel).formatting(&self.formatting);
        Ok(Exit::of(&runner.read(self.sharding.cut(Job::canon()), &self.reading)?, 0))
    }
}
