//! The commands, and the flags that several of them share.

use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::answer::{Count, Filter, Solve, Verify};
use super::bench::{Bench, Compare};
use super::generate::{Generate, Shuffle};
use super::progress::When;
use crate::{Backend, Column, Engine, Format, Input, Job, Shard};

const EXIT_CODES: &str = "Exit codes:
    0  done
    1  done, but a puzzle was unsolvable or ambiguous, or an answer wrong
    2  not done: a usage, input or output error
    3  done, but some record was invalid
  130  interrupted";

/// Solves Sudoku in bulk, one puzzle in each vector lane.
#[derive(Parser)]
#[command(name = "ninefold", version, after_help = EXIT_CODES, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write each puzzle's solution
    Solve(Solve),
    /// Write each puzzle's number of solutions
    Count(Count),
    /// Keep the records of some kinds, byte for byte
    Filter(Filter),
    /// Check answers against the rules and the givens
    Verify(Verify),
    /// Make new puzzles, each with one solution
    Generate(Generate),
    /// Write random equivalents of each puzzle
    Shuffle(Shuffle),
    /// Measure this machine's throughput
    Bench(Bench),
    /// Set bench records side by side
    Compare(Compare),
    /// Write a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Parses one of `values` by its name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |text| {
        values.iter().copied().find(|&value| name(value) == text).ok_or("unknown name")
    })
}

pub fn formats() -> impl TypedValueParser<Value = Format> {
    one_of(
        &[Format::Line, Format::Grid, Format::Pretty, Format::Append, Format::Jsonl],
        Format::name,
    )
}

pub fn backends() -> impl TypedValueParser<Value = Backend> {
    use Backend::*;
    one_of(&[Auto, Sse2, Sse42, Avx2, Avx512, Neon, Portable, Cuda], Backend::name)
}

/// `-` is standard input.
pub fn input(path: PathBuf) -> Input {
    if path.as_os_str() == "-" { Input::stdin() } else { Input::file(path) }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// Files of puzzles, in order [default: standard input, also named by -]
    #[arg(value_name = "FILE", help_heading = "Arguments")]
    pub files: Vec<PathBuf>,
    /// The field that holds the puzzle: its header, or its place from 1
    #[arg(long, value_name = "NAME|N")]
    pub column: Option<Column>,
    /// Read files instead of mapping them, for those that may change meanwhile
    #[arg(long)]
    pub no_mmap: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct Searching {
    /// How to search
    #[arg(long, default_value = "lanes", value_parser = one_of(&[Engine::Lanes, Engine::Mrv, Engine::Backtrack], Engine::name))]
    engine: Engine,
    /// Where the lanes engine runs; auto is the best that the CPU has
    #[arg(long, default_value = "auto", value_parser = backends())]
    backend: Backend,
    /// Answer only part I of N of one plain file; the parts' outputs join to the whole's
    #[arg(long, value_name = "I/N", help_heading = "Input")]
    shard: Option<Shard>,
}

impl Searching {
    pub fn apply(self, job: Job<'_>) -> Job<'_> {
        let mut job = job.engine(self.engine).backend(self.backend);
        job.settings.shard = self.shard;
        job
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Writing {
    /// Write to FILE.partial, and rename it to FILE after the last answer
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Go on from FILE.partial
    #[arg(long, requires = "output")]
    pub resume: bool,
    /// Report the totals and the speed on stderr
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Running {
    /// When to show progress on stderr; auto is on a terminal
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub progress: When,
    /// Show no progress and no warnings
    #[arg(short, long)]
    pub quiet: bool,
    /// Threads to work on [default: the cores that the process may use]
    #[arg(short = 'j', long, value_name = "N", help_heading = "Search")]
    pub threads: Option<NonZero<u16>>,
}

impl Running {
    pub fn progress(&self) -> When {
        if self.quiet { When::Never } else { self.progress }
    }

    /// 0 stands for the default.
    pub fn threads(&self) -> usize {
        self.threads.map_or(0, |threads| threads.get().into())
    }
}
