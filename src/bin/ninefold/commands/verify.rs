//! `ninefold verify`.

use std::path::PathBuf;

use anyhow::ensure;
use ninefold::{Cancel, Column, Fields, Grading, Job, Score};

use crate::flags::{Formatting, Reading, Sharding, Writing, input, is_dash};
use crate::numbers::share;
use crate::runner::Runner;
use crate::terminal::{Exit, say};

const EXAMPLES: &str = "Examples:
  ninefold verify solved.csv
  ninefold verify puzzles.csv --answers predictions.npy
  ninefold verify results.jsonl --extract --by level";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// Take the answers from this file, one for each puzzle, instead of from a column
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The field that holds the answer: its header, or its place from 1 [default: a prediction, or else
    /// the solution]
    #[arg(long, value_name = "NAME|N")]
    solution_column: Option<Column>,
    /// Take each answer to be the last full grid in free text
    #[arg(long)]
    extract: bool,
    /// Also give the accuracy for each value of this field
    #[arg(long, value_name = "FIELD")]
    by: Option<Fields>,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    writing: Writing,
}

impl Verify {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        ensure!(
            !(self.reading.has_stdin() && self.answers.as_deref().is_some_and(is_dash)),
            "the puzzles and the answers cannot both be standard input"
        );
        let grading =
            self.by.iter().cloned().fold(Grading::new().extract(self.extract), Grading::by);
        let job =
            self.solution_column.into_iter().fold(Job::verify(&grading), Job::solution_column);
        let job = self.answers.as_deref().map(input).into_iter().fold(job, Job::answers);
        let job = self.sharding.cut(job);
        let summary = Runner::new(&self.writing, cancel)
            .formatting(&self.formatting)
            .read(job, &self.reading)?;

        let total = grading.total();
        if !self.writing.running.quiet {
            let columns: String =
                grading.columns().iter().map(|it| format!(", in column {it}")).collect();
            say(&format!("accuracy: {}{columns}", share(total.right, total.answers)));
            say(&format!("blank cells right: {}", share(total.right_blanks, total.blanks)));
        }
        self.by.iter().for_each(|by| say_groups(by, &grading.groups()));
        Ok(Exit::of(&summary, total.answers - total.right))
    }
}

fn say_groups(by: &Fields, groups: &[(String, Score)]) {
    let name =
        |value: &str| if value.is_empty() { "(none)".into() } else { ninefold::printable(value) };
    let rows = groups.iter().map(|(value, score)| {
        [name(value), share(score.right, score.answers), share(score.right_blanks, score.blanks)]
    });
    let rows = Vec::from_iter(
        [[by.to_string(), "accuracy".into(), "blank cells right".into()]].into_iter().chain(rows),
    );
    let [a, b, c] = [0, 1, 2].map(|column| {
        rows.iter().map(|row| row[column].chars().count().min(60)).max().unwrap_or(0)
    });
    rows.iter().for_each(|[value, puzzles, cells]| {
        say(&format!("{value:<a$}  {puzzles:>b$}  {cells:>c$}"))
    });
}
