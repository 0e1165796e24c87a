//! The flags that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::ensure;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ninefold::{Backend, Candidates, Column, Engine, Error, Format, Input, Job, Shard};

use crate::numbers;
use crate::progress::When;
use crate::terminal::say;

pub const FIELDS_HELP: &str = "The fields, with commas between: puzzle, solution, status, count, \
    clues, minimal, canonical, rating, technique, depth, guesses, file, line, and the input's own as \
    NAME, in.NAME, in.N or *";

pub fn one_of<T: FromStr<Err = Error> + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// `-` is standard input or standard output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A puzzle stands for itself, unless a file has it for a name.
pub fn input(path: &Path) -> Input {
    let is_puzzle = |text: &&str| text.parse::<Candidates>().is_ok();
    match path.to_str().filter(is_puzzle).filter(|_| path.symlink_metadata().is_err()) {
        Some(puzzle) => Input::reader("<argument>", Cursor::new(puzzle.to_owned())),
        None if is_dash(path) => Input::stdin(),
        None => Input::file(path),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// Files of puzzles, in order, or puzzles themselves [default: standard input, also named by -]
    #[arg(
        value_name = "FILE",
        help_heading = "Arguments",
        default_value = "-",
        hide_default_value = true
    )]
    pub files: Vec<PathBuf>,
    /// The field that holds the puzzle: its header, or its place from 1
    #[arg(long, value_name = "NAME|N")]
    pub column: Option<Column>,
    /// The file to read from a zip or tar archive of several, or the array from a .npz file
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// Read files instead of mapping them, for those that may change meanwhile
    #[arg(long)]
    pub no_mmap: bool,
}

impl Reading {
    pub fn has_stdin(&self) -> bool {
        self.files.iter().any(|file| is_dash(file))
    }

    pub fn inputs(&self) -> Vec<Input> {
        self.files.iter().map(|file| self.member.iter().fold(input(file), Input::member)).collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct Searching {
    /// How to search
    #[arg(long, default_value = "lanes", value_parser = one_of::<Engine>(Engine::NAMES))]
    pub engine: Engine,
    /// Where the lanes engine runs; auto is the best that the CPU has
    #[arg(long, default_value = "auto", value_parser = one_of::<Backend>(Backend::NAMES))]
    pub backend: Backend,
    #[command(flatten)]
    pub sharding: Sharding,
}

#[derive(Args)]
pub struct Sharding {
    /// Answer only part I of N of one plain file; the parts' outputs join to the whole's
    #[arg(long, value_name = "I/N", help_heading = "Input")]
    shard: Option<Shard>,
}

impl Sharding {
    pub fn cut<'a>(&self, job: Job<'a>) -> Job<'a> {
        self.shard.into_iter().fold(job, Job::shard)
    }
}

#[derive(Args)]
pub struct Formatting {
    /// How to write each answer [default: line, unless the output's name chooses]
    #[arg(long, value_parser = one_of::<Format>(Format::NAMES))]
    pub format: Option<Format>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Writing {
    /// Write to FILE.partial, and rename it to FILE after the last answer. A name that ends in .parquet
    /// or .npy chooses that format, and .gz, .zst or .xz compresses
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
    #[arg(short = 'j', long, value_name = "N", help_heading = "Search", value_parser = numbers::threads)]
    threads: Option<u16>,
}

impl Running {
    pub fn progress(&self) -> When {
        if self.quiet { When::Never } else { self.progress }
    }

    /// 0 stands for the default.
    pub fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }
}

#[derive(Args)]
pub struct Seed {
    /// Gives the same bytes on every machine, within a release [default: a new one, shown on stderr]
    #[arg(long)]
    seed: Option<u64>,
}

impl Seed {
    pub fn get(&self, writing: &Writing) -> anyhow::Result<u64> {
        ensure!(
            self.seed.is_some() || !writing.resume,
            "--resume needs the --seed that the first run showed"
        );
        // Shown even with --quiet, since there is no other way to learn it.
        Ok(self.seed.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(0);
            say(&format!("seed {seed}"));
            seed
        }))
    }
}
