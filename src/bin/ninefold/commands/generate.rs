//! `ninefold generate`.

use ninefold::{Cancel, Fields, Job, Level, Recipe, Symmetry};

use crate::flags::{Formatting, Seed, Writing, one_of};
use crate::numbers;
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold generate -n 10 --level easy --symmetry rotation --format pretty
  ninefold generate -n 1M --seed 1 --fields puzzle,solution -o train.csv.zst";

/// Make new puzzles, each with one solution
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    /// How many puzzles to make
    #[arg(short = 'n', value_name = "N", value_parser = numbers::whole)]
    count: u64,
    #[command(flatten)]
    seed: Seed,
    /// How hard they are: easy falls to singles, minimal has no clue to spare, hard needs many guesses
    #[arg(long, default_value = "minimal", value_parser = one_of::<Level>(Level::NAMES))]
    level: Level,
    /// The pattern that the clues keep: a half turn, left to right, or rows for columns
    #[arg(long, default_value = "none", value_parser = one_of::<Symmetry>(Symmetry::NAMES))]
    symmetry: Symmetry,
    /// The columns to write, with commas between: puzzle, solution, clues [default: puzzle]
    #[arg(long, value_name = "F,…")]
    fields: Option<Fields>,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    writing: Writing,
}

impl Generate {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let recipe =
            Recipe::new(self.seed.get(&self.writing)?).level(self.level).symmetry(self.symmetry);
        let job = Job::generate(recipe, self.count, self.fields.unwrap_or_default());
        Runner::new(&self.writing, cancel).formatting(&self.formatting).run(job, Vec::new())?;
        Ok(Exit::Done)
    }
}
