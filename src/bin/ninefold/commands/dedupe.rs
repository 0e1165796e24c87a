//! `ninefold dedupe`.

use std::path::PathBuf;

use anyhow::ensure;
use indicatif::HumanCount;
use ninefold::{Cancel, Duplicates, Job, Summary};
use sysinfo::System;

use crate::flags::{Formatting, Reading, Sharding, Writing, input, is_dash};
use crate::numbers::share;
use crate::runner::Runner;
use crate::terminal::{Exit, say};

const EXAMPLES: &str = "Examples:
  ninefold dedupe a.txt b.txt -o merged.txt
  ninefold dedupe test.parquet --against train.parquet -o clean.parquet
  ninefold dedupe new.txt --against known.txt.zst --keep seen";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("resume", |it| it.hide(true)), mut_arg("shard", |it| it.hide(true)))]
#[command(mut_arg("format", |it| it.hide(true)))]
pub struct Dedupe {
    /// Also leave out the puzzles that have an equivalent in this file. It may be given many times
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// Take two puzzles for the same only if their cells are
    #[arg(long)]
    exact: bool,
    /// Which records to write: the new ones, or just those that would be left out
    #[arg(long, default_value = "new", value_parser = ["new", "seen"])]
    keep: String,
    #[command(flatten)]
    formatting: Formatting,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    writing: Writing,
}

impl Dedupe {
    pub fn run(self, cancel: &Cancel) -> anyhow::Result<Exit> {
        let from_stdin = self.against.iter().filter(|path| is_dash(path)).count();
        ensure!(
            from_stdin + usize::from(self.reading.has_stdin()) < 2,
            "standard input can be read only once"
        );
        let duplicates = Duplicates::new().exact(self.exact).keep_seen(self.keep == "seen");
        let duplicates = spare_memory().into_iter().fold(duplicates, Duplicates::memory_limit);
        let against = self.against.iter().map(|path| input(path));
        let job = self.sharding.cut(against.fold(Job::dedupe(&duplicates), Job::against));
        let runner = Runner::new(&self.writing, cancel).formatting(&self.formatting);
        let summary = runner.read(job, &self.reading)?;
        if !self.writing.running.quiet {
            self.say_totals(&summary, &duplicates);
        }
        Ok(if duplicates.unread() > 0 { Exit::Invalid } else { Exit::of(&summary, 0) })
    }

    fn say_totals(&self, summary: &Summary, duplicates: &Duplicates) {
        if duplicates.unread() > 0 {
            let unread = HumanCount(duplicates.unread());
            say(&format!("invalid records in --against files, which match nothing: {unread}"));
        }
        let (read, invalid) = (summary.puzzles(), summary.invalid());
        say(&format!("records read: {}", HumanCount(read)));
        for (path, found) in self.against.iter().zip(duplicates.found()) {
            say(&format!("found in {}: {}", path.display(), share(found, read)));
        }
        say(&format!("repeats: {}", share(duplicates.repeats(), read)));
        let new = duplicates.unseen() + invalid;
        let (written, note) = match (&*self.keep, invalid) {
            ("seen", _) => (read - new, ""),
            (_, 0) => (new, ""),
            (_, 1..) => (new, ", with the invalid ones"),
        };
        say(&format!("written: {}{note}", share(written, read)));
    }
}

/// Most of what is free now. Past that, Linux would kill the process and not refuse it memory.
fn spare_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let in_group = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    let free = in_group.unwrap_or(u64::MAX).min(system.available_memory());
    (free > 0).then(|| (free / 10 * 9).saturating_sub(64 << 20).max(free / 4))
}
