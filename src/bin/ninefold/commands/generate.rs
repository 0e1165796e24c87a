//! `ninefold generate`.

use std::ops::RangeInclusive;

use ninefold::{Cancel, Fields, Job, Level, Rating, Recipe, Symmetry};

use crate::flags::{Formatting, Seed, Writing, one_of};
use crate::numbers;
use crate::runner::Runner;
use crate::terminal::Exit;

const EXAMPLES: &str = "Examples:
  ninefold generate -n 10 --level easy --symmetry rotation --format pretty
  ninefold generate -n 200 --rating 2.6..4.4 --clues 26..30 --fields puzzle,solution -o book.csv
  ninefold generate -n 1M --seed 1 --fields puzzle,solution -o train.csv.zst";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    /// How many puzzles to make
    #[arg(short = 'n', value_name = "N", value_parser = numbers::whole)]
    count: u64,
    #[command(flatten)]
    seed: Seed,
    /// How hard they are: easy falls to singles, minimal has no clue to spare, hard needs many guesses
    /// [default: minimal, with clues added if --clues needs them]
    #[arg(long, value_parser = one_of::<Level>(Level::NAMES))]
    level: Option<Level>,
    /// How many givens they have: A..B with both ends, A.., ..B or A. Below 22 they are rare
    #[arg(long, value_name = "A..B", value_parser = numbers::clues)]
    clues: Option<RangeInclusive<usize>>,
    /// Their rating, as in 2.6..4.4. Above 9.0 they are rare, unless the level is hard
    #[arg(long, value_name = "A..B", value_parser = numbers::ratings)]
    rating: Option<RangeInclusive<Rating>>,
    /// The pattern that the clues keep: a half turn, left to right, or rows for columns
    #[arg(long, default_value = "none", value_parser = one_of::<Symmetry>(Symmetry::NAMES))]
    symmetry: Symmetry,
    /// The columns to write, with commas between: puzzle, solution, clues, rating, technique, … [default: puzzle]
    #[arg(long, value_name = "F,…")]
    fields: Option<Fields>,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    writing: Writing,
}

impl Generate {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let recipe = Recipe::new(self.seed.get(&self.writing)?).symmetry(self.symmetry);
        let recipe = self.level.into_iter().fold(recipe, Recipe::level);
        let recipe = self.clues.into_iter().fold(recipe, Recipe::clues);
        let recipe = self.rating.into_iter().fold(recipe, Recipe::rating);
        let job = Job::generate(recipe, self.count, self.fields.unwrap_or_default());
        Runner::new(&self.writing, cancel).formatting(&self.formatting).run(job, Vec::new())?;
        Ok(Exit::Done)
    }
}
