//! Runs a job for the user: progress, warnings, statistics and what to do after an interrupt.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::arguments::{Reading, Writing, input};
use super::progress::{Meter, When};
use super::{Exit, say, signals};
use crate::bench::rate;
use crate::error::shown;
use crate::pipeline::{Target, Task, partial_file};
use crate::{Backend, Cancel, Engine, Error, Job, Summary};

/// A shorter run finishes even if its reader has gone, and so keeps its exit code.
const PATIENCE: Duration = Duration::from_millis(200);

/// Runs `job` on the inputs that `reading` names.
pub fn read(
    job: Job<'_>,
    reading: Reading,
    writing: &Writing,
    cancel: &Cancel,
) -> anyhow::Result<Summary> {
    let files = if reading.files.is_empty() { vec!["-".into()] } else { reading.files };
    let typed = files.iter().any(|file| file.as_os_str() == "-") && io::stdin().is_terminal();
    if typed && !writing.running.quiet {
        say(
            "waiting for puzzles on standard input: 81 cells a line, with . or 0 for a blank; `end` finishes",
        );
    }
    signals::report_faults(&files.iter().map(|file| shown(file)).collect::<Vec<_>>().join(" or "));
    let mut job = job.mmap(!reading.no_mmap);
    job.settings.column = reading.column;
    // A bar would draw over what is being typed.
    let when = if typed { When::Never } else { writing.running.progress() };
    write(job, writing, when, cancel, |job, target| {
        job.run_to(files.into_iter().map(input).collect(), target)
    })
}

/// Gives `start` the job, set up as `writing` says, and the place to write to.
pub fn write(
    job: Job<'_>,
    writing: &Writing,
    when: When,
    cancel: &Cancel,
    start: impl FnOnce(Job<'_>, Target<'_>) -> Result<Summary, Error>,
) -> anyhow::Result<Summary> {
    let (began, meter, quiet) = (Instant::now(), Meter::new(when), writing.running.quiet);
    signals::report_faults("an input");
    let (task, crew) = (job.settings.task, job.settings.crew);
    let (big_counts, abandon) = (task.is_big_count(), Cancel::new());
    let output = writing.output.as_deref().filter(|path| path.as_os_str() != "-");
    let mut job = job.threads(writing.running.threads()).resume(writing.resume).cancel_on(cancel);
    job.settings.style.colour = output.is_none()
        && io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let job = job
        .on_progress(|progress| {
            meter.update(progress, big_counts);
            if output.is_none() && began.elapsed() > PATIENCE && signals::stdout_is_closed() {
                abandon.cancel();
                cancel.cancel();
            }
        })
        .on_notice(|notice| {
            if !quiet {
                meter.aside(|| say(&notice.to_string()));
            }
        });
    let result = start(job, output.map_or_else(|| Target::Stdout(meter.stdout()), Target::File));
    drop(meter);
    if abandon.is_cancelled() {
        return Err(Error::Write {
            name: "standard output".into(),
            cause: io::ErrorKind::BrokenPipe.into(),
        }
        .into());
    }

    let partial = output.map(partial_file).filter(|partial| partial.exists());
    if let (Err(Error::Cancelled), Some(partial)) = (&result, partial) {
        let advice = format!(
            "the answers so far are in {}; run the same command with --resume to go on",
            shown(&partial)
        );
        return Err(Stopped(advice).into());
    }
    let summary = result?;
    let tally = summary.tally;
    for (total, what) in
        [(tally.invalid, "invalid records"), (tally.clashing, "puzzles with clashing givens")]
    {
        if total > 0 && !quiet {
            say(&format!("{what}: {} of {}", HumanCount(total), HumanCount(tally.puzzles)));
        }
    }
    if writing.stats {
        let (seconds, puzzles) =
            (began.elapsed().as_secs_f64(), (tally.puzzles - summary.resumed) * task.copies());
        let mut line = format!(
            "{} puzzles in {seconds:.3} s, {}/s",
            HumanCount(puzzles),
            rate(puzzles as f64 / seconds)
        );
        if task.goal().is_some() {
            let [unsolvable, multiple, invalid] =
                [tally.unsolvable, tally.multiple, tally.invalid].map(HumanCount);
            line += &format!("; {unsolvable} unsolvable, ");
            if !matches!(task, Task::Solve { unique: false } | Task::Count { limit: 1 }) {
                line += &format!("{multiple} multiple, ");
            }
            line += &format!("{invalid} invalid; ");
            // Lanes and threads share bigger counts, so their guesses vary from run to run.
            if !big_counts {
                line += &format!(
                    "{:.2} guesses a puzzle; ",
                    tally.guesses as f64 / tally.puzzles.max(1) as f64
                );
            }
            line += crew.engine.name();
            if crew.engine == Engine::Lanes {
                line += &format!(" on {}", Backend::resolved(crew.backend));
            }
        }
        say(&line);
    }
    Ok(summary)
}

/// An interrupt that left a partial file.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; {0}")]
pub struct Stopped(String);

/// The exit code of a finished job that left `unanswered` puzzles without a good answer.
pub fn exit(summary: &Summary, unanswered: u64) -> Exit {
    match (summary.invalid(), unanswered) {
        (1.., _) => Exit::Invalid,
        (0, 1..) => Exit::Unanswered,
        (0, 0) => Exit::Done,
    }
}
