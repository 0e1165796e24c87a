//! Runs a job for the user: progress, warnings, statistics and what to do after an interrupt.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;
use ninefold::{Cancel, Engine, Error, Format, Input, Job, Progress, Summary, printable};

use crate::flags::{Formatting, Reading, Searching, Writing, is_dash};
use crate::numbers::rate;
use crate::progress::{Meter, When};
use crate::signals;
use crate::terminal::say;

/// How often to look whether the output's reader has gone. A shorter run finishes regardless, and so
/// keeps its exit code.
const PATIENCE: Duration = Duration::from_millis(200);

/// An interrupt that left a partial file.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; the answers so far are in {0}; run the same command with --resume to go on")]
pub struct Interrupted(String);

pub struct Runner<'a> {
    writing: &'a Writing,
    cancel: &'a Cancel,
    progress: When,
    format: Option<Format>,
    searching: Option<&'a Searching>,
    /// The solutions that the job looks for in each puzzle, or 0 if that is not its point.
    limit: u64,
    rows_for_each: u64,
}

impl<'a> Runner<'a> {
    pub fn new(writing: &'a Writing, cancel: &'a Cancel) -> Self {
        let progress = writing.running.progress();
        Self {
            writing,
            cancel,
            progress,
            format: None,
            searching: None,
            limit: 0,
            rows_for_each: 1,
        }
    }

    pub fn searching(self, searching: &'a Searching, limit: u64) -> Self {
        Self { searching: Some(searching), limit, ..self }
    }

    pub fn formatting(self, formatting: &Formatting) -> Self {
        Self { format: formatting.format, ..self }
    }

    /// How many puzzles the job writes for each that it reads.
    pub fn rows_for_each(self, rows_for_each: u64) -> Self {
        Self { rows_for_each, ..self }
    }

    /// Runs `job` on the inputs that `reading` names.
    pub fn read(mut self, job: Job<'_>, reading: &Reading) -> Result<Summary> {
        if reading.has_stdin() && io::stdin().is_terminal() {
            // A bar would draw over what is being typed.
            self.progress = When::Never;
            self.warn("waiting for puzzles on standard input: 81 cells a line, with . or 0 for a blank; `end` finishes");
        }
        let names: Vec<_> = reading.files.iter().map(|file| file.to_string_lossy()).collect();
        signals::report_faults(&printable(&names.join(" or ")));
        let job = reading.column.iter().cloned().fold(job.mmap(!reading.no_mmap), Job::column);
        self.run(job, reading.inputs())
    }

    pub fn run(self, job: Job<'_>, inputs: Vec<Input>) -> Result<Summary> {
        signals::report_faults("an input");
        let (began, meter) = (Instant::now(), Meter::new(self.progress));
        let (is_unread, latest) = (Cell::new(false), Cell::new(Progress::default()));
        let looked = Cell::new(began);
        let output = self.writing.output.as_deref().filter(|path| !is_dash(path));
        let job = self.configure(job, output.is_none() && io::stdout().is_terminal());
        let job = job
            .on_notice(|notice| meter.aside(|| self.warn(&notice.to_string())))
            .on_progress(|progress| {
                meter.update(progress, self.limit > 2);
                latest.set(*progress);
                if output.is_none() && looked.get().elapsed() > PATIENCE {
                    looked.set(Instant::now());
                    if signals::stdout_is_closed() {
                        is_unread.set(true);
                        self.cancel.cancel();
                    }
                }
            });
        let result = match output {
            Some(path) => job.run_to_file(inputs, path),
            None => job.run_to_stdout(inputs, meter.stdout()),
        };
        drop(meter);
        if is_unread.get() {
            return Err(io::Error::from(io::ErrorKind::BrokenPipe).into());
        }
        if let (Err(Error::Cancelled), Some(partial)) =
            (&result, output.map(Job::partial_file).filter(|it| it.exists()))
        {
            return Err(Interrupted(partial.display().to_string()).into());
        }

        let summary = result?;
        for (total, what) in [
            (summary.invalid(), "invalid records"),
            (summary.clashing(), "puzzles with clashing givens"),
            (summary.cut(), "lists cut at the --limit"),
        ] {
            if total > 0 {
                self.warn(&format!(
                    "{what}: {} of {}",
                    HumanCount(total),
                    HumanCount(summary.puzzles())
                ));
            }
        }
        if self.writing.stats {
            let mut line = self.statistics(&summary, began.elapsed().as_secs_f64());
            for (total, what) in [(latest.get().tried, "tried"), (latest.get().listed, "listed")] {
                line.extend((total > 0).then(|| format!("; {} {what}", HumanCount(total))));
            }
            say(&line);
        }
        Ok(summary)
    }

    fn configure<'j>(&self, job: Job<'j>, is_to_terminal: bool) -> Job<'j> {
        let colour =
            is_to_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let job = job.threads(self.writing.running.threads()).resume(self.writing.resume);
        let job =
            self.format.into_iter().fold(job.cancel_on(self.cancel).colour(colour), Job::format);
        match self.searching {
            Some(flags) => flags.sharding.cut(job.engine(flags.engine).backend(flags.backend)),
            None => job,
        }
    }

    fn warn(&self, message: &str) {
        if !self.writing.running.quiet {
            say(message);
        }
    }

    fn statistics(&self, summary: &Summary, seconds: f64) -> String {
        let puzzles = (summary.puzzles() - summary.resumed()) * self.rows_for_each;
        let mut line = format!(
            "{} puzzles in {seconds:.3} s, {}/s",
            HumanCount(puzzles),
            rate(puzzles as f64 / seconds)
        );
        let Some(flags) = self.searching.filter(|_| self.limit > 0) else { return line };
        line += &format!("; {} unsolvable, ", HumanCount(summary.unsolvable()));
        if self.limit > 1 {
            line += &format!("{} multiple, ", HumanCount(summary.multiple()));
        }
        line += &format!("{} invalid; ", HumanCount(summary.invalid()));
        // Lanes and threads share bigger counts, so their guesses vary from run to run.
        if self.limit <= 2 {
            line += &format!(
                "{:.2} guesses a puzzle; ",
                summary.guesses() as f64 / summary.puzzles().max(1) as f64
            );
        }
        match flags.engine {
            Engine::Lanes => format!("{line}lanes on {}", flags.backend.resolved()),
            engine => format!("{line}{engine}"),
        }
    }
}
