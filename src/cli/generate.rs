//! The commands that make corpora: `generate` and `shuffle`.

use std::num::NonZero;

use anyhow::{Result, ensure};
use clap::Args;

use super::arguments::{Reading, Writing};
use super::runner::{exit, read, write};
use super::{Exit, say};
use crate::generate::{Level, Recipe, Symmetry};
use crate::pipeline::Task;
use crate::random::fresh_seed;
use crate::{Cancel, Column, Job};

#[derive(Args)]
struct Seed {
    /// Gives the same bytes on every machine, within a release [default: a new one, shown on stderr]
    #[arg(long)]
    seed: Option<u64>,
}

impl Seed {
    fn get(&self, writing: &Writing) -> Result<u64> {
        ensure!(
            self.seed.is_some() || !writing.resume,
            "--resume needs the --seed that the first run showed"
        );
        // Shown even with --quiet, since there is no other way to learn it.
        Ok(self.seed.unwrap_or_else(|| {
            let seed = fresh_seed();
            say(&format!("seed {seed}"));
            seed
        }))
    }
}

#[derive(Args)]
pub struct Generate {
    /// How many puzzles to make
    #[arg(short = 'n', value_name = "N")]
    count: u64,
    #[command(flatten)]
    seed: Seed,
    /// How hard they are
    #[arg(long, default_value = "minimal")]
    level: Level,
    /// The pattern that the clues keep
    #[arg(long, default_value = "none")]
    symmetry: Symmetry,
    #[command(flatten)]
    writing: Writing,
}

impl Generate {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        let recipe = Recipe {
            seed: self.seed.get(&self.writing)?,
            level: self.level,
            symmetry: self.symmetry,
        };
        let when = self.writing.running.progress();
        write(Job::generator(), &self.writing, when, cancel, |job, target| {
            job.generate(recipe, self.count, target)
        })?;
        Ok(Exit::Done)
    }
}

#[derive(Args)]
pub struct Shuffle {
    #[command(flatten)]
    seed: Seed,
    /// How many equivalents of each puzzle to write
    #[arg(long, value_name = "K", default_value = "1")]
    copies: NonZero<u64>,
    /// The field that holds the solution, which is transformed alike
    #[arg(long, value_name = "NAME|N")]
    solution_column: Option<Column>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: Writing,
}

impl Shuffle {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        let mut job = Job::new(Task::Shuffle {
            seed: self.seed.get(&self.writing)?,
            copies: self.copies.get(),
        });
        job.settings.solution_column = self.solution_column;
        Ok(exit(&read(job, self.reading, &self.writing, cancel)?, 0))
    }
}
