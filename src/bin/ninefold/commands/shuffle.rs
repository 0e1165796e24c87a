//! `ninefold shuffle`.

use ninefold::{Cancel, Column, Job};

use crate::flags::{Reading, Seed, Sharding, Writing};
use crate::numbers;
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold shuffle puzzles.txt
  ninefold shuffle --seed 1 --copies 100 train.csv -o augmented.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Shuffle {
    #[command(flatten)]
    seed: Seed,
    /// How many equivalents of each puzzle to write
    #[arg(long, value_name = "K", default_value = "1", value_parser = numbers::positive)]
    copies: u64,
    /// The field that holds the solution, which is transformed alike
    #[arg(long, value_name = "NAME|N")]
    solution_column: Option<Column>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    writing: Writing,
}

impl Shuffle {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let job = self.sharding.cut(Job::shuffle(self.seed.get(&self.writing)?, self.copies));
        let job = self.solution_column.into_iter().fold(job, Job::solution_column);
        Ok(Exit::of(
            &Runner::new(&self.writing, cancel)
                .rows_for_each(self.copies)
                .read(job, &self.reading)?,
            0,
        ))
    }
}
