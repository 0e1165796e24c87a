//! The commands that answer each puzzle: `solve`, `count`, `filter` and `verify`.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::HumanCount;

use super::arguments::{Reading, Searching, Writing, formats, input, one_of};
use super::runner::{exit, read};
use super::{Exit, say};
use crate::pipeline::Task;
use crate::{Cancel, Column, Format, Job, Kind, Summary};

#[derive(Args)]
struct Answering {
    /// How to write each answer
    #[arg(long, default_value = "line", value_parser = formats())]
    format: Format,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Answering {
    fn run(self, task: Task, cancel: &Cancel) -> Result<Summary> {
        let job = self.searching.apply(Job::new(task).format(self.format));
        read(job, self.reading, &self.writing, cancel)
    }
}

#[derive(Args)]
pub struct Solve {
    /// Answer `multiple` for a puzzle with more than one solution
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    answering: Answering,
}

impl Solve {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        let summary = self.answering.run(Task::Solve { unique: self.unique }, cancel)?;
        Ok(exit(&summary, summary.unsolvable() + summary.multiple()))
    }
}

#[derive(Args)]
pub struct Count {
    /// Stop at this many solutions, and answer `N+`
    #[arg(long, value_name = "N|none", default_value = "1000000", value_parser = limit)]
    limit: u64,
    #[command(flatten)]
    answering: Answering,
}

fn limit(text: &str) -> Result<u64, &'static str> {
    match text {
        "none" => Ok(u64::MAX),
        _ => text.parse().map(NonZero::get).map_err(|_| "expected a number from 1 up, or `none`"),
    }
}

impl Count {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        Ok(exit(&self.answering.run(Task::Count { limit: self.limit }, cancel)?, 0))
    }
}

#[derive(Args)]
pub struct Filter {
    /// The kinds of record to keep, with commas between
    #[arg(long, required = true, value_name = "KINDS", value_delimiter = ',', value_parser = one_of(&Kind::ALL, Kind::name))]
    keep: Vec<Kind>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

impl Filter {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        let job = self.searching.apply(Job::filter(&self.keep));
        Ok(exit(&read(job, self.reading, &self.writing, cancel)?, 0))
    }
}

#[derive(Args)]
pub struct Verify {
    /// Take the answers from this file, one for each puzzle, instead of from the solution column
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The field that holds the answer: its header, or its place from 1
    #[arg(long, value_name = "NAME|N")]
    solution_column: Option<Column>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: Writing,
}

impl Verify {
    pub fn run(self, cancel: &Cancel) -> Result<Exit> {
        let is_stdin = |path: &PathBuf| path.as_os_str() == "-";
        let reads_stdin = self.reading.files.is_empty() || self.reading.files.iter().any(is_stdin);
        ensure!(
            !(reads_stdin && self.answers.as_ref().is_some_and(is_stdin)),
            "the puzzles and the answers cannot both be standard input"
        );
        let mut graded = Vec::new();
        let mut job = Job::new(Task::Verify);
        job.graded = Some(&mut graded);
        job.settings.solution_column = self.solution_column;
        job.answers = self.answers.map(input);
        let summary = read(job, self.reading, &self.writing, cancel)?;

        let checked = summary.puzzles() - summary.invalid();
        let right = checked - summary.tally.wrong;
        if !self.writing.running.quiet {
            // Rounded down, so that 100% means that none is wrong.
            let percent = (10_000 * right)
                .checked_div(checked)
                .map(|share| format!(" ({}.{:02}%)", share / 100, share % 100));
            say(&format!(
                "accuracy: {} of {}{}{}",
                HumanCount(right),
                HumanCount(checked),
                percent.unwrap_or_default(),
                graded.iter().map(|column| format!(", in column {column}")).collect::<String>()
            ));
        }
        Ok(exit(&summary, summary.tally.wrong))
    }
}
