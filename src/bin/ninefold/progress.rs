//! Progress on stderr: a bar on a terminal, and a plain line every few seconds in a log.

use std::cell::{Cell, OnceCell};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use ninefold::Progress;

use crate::numbers::rate;
use crate::terminal::say;

/// A shorter run shows nothing.
const MOMENT: Duration = Duration::from_millis(400);
const REDRAW_EVERY: Duration = Duration::from_millis(100);
const LOG_EVERY: Duration = Duration::from_secs(3);
const BAR_STEPS: u64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

pub struct Meter {
    on_terminal: bool,
    /// When to show progress next, if ever.
    due: Cell<Option<Instant>>,
    bar: OnceCell<ProgressBar>,
    /// Where the run set out from, which for a resumed one is not the start.
    outset: Cell<Option<(Instant, Progress)>>,
    latest: Cell<u64>,
}

impl Meter {
    pub fn new(when: When) -> Self {
        let (start, on_terminal) = (Instant::now(), !ProgressDrawTarget::stderr().is_hidden());
        let wanted = when == When::Always || when == When::Auto && on_terminal;
        Self {
            on_terminal,
            due: Cell::new(wanted.then(|| start + MOMENT)),
            bar: OnceCell::new(),
            outset: Cell::new(None),
            latest: Cell::new(0),
        }
    }

    /// Shows a job's progress, with the solutions so far if it is `counting`.
    pub fn update(&self, progress: &Progress, counting: bool) {
        // The count starts again after each file that the input is held against.
        let goes_on = self.latest.replace(progress.puzzles) <= progress.puzzles;
        let earlier = self.outset.get().filter(|_| goes_on);
        let (start, outset) = earlier.unwrap_or_else(|| (Instant::now(), *progress));
        self.outset.set(Some((start, outset)));
        self.show(progress.fraction, || {
            let elapsed = start.elapsed().max(Duration::from_millis(1));
            let speed = (progress.puzzles - outset.puzzles) as f64 / elapsed.as_secs_f64();
            let mut text = format!("{} puzzles, {}/s", HumanCount(progress.puzzles), rate(speed));
            if progress.tried > 0 {
                text = format!("found {text}, of {} tried", HumanCount(progress.tried));
            } else if progress.listed > 0 {
                let (done, listed) = (HumanCount(progress.puzzles), HumanCount(progress.listed));
                let speed = (progress.listed - outset.listed) as f64 / elapsed.as_secs_f64();
                text = format!("{done} puzzles, {listed} listed, {}/s", rate(speed));
            } else if counting {
                text += &format!(", {} solutions", HumanCount(progress.solutions));
            }
            if let Some(now) = progress.fraction
                && let Ok(left) = Duration::try_from_secs_f64(
                    elapsed.as_secs_f64() * (1.0 - now) / (now - outset.fraction.unwrap_or(0.0)),
                )
            {
                text += &format!(", {:#} left", HumanDuration(left));
            }
            text
        });
    }

    /// Without a `fraction` there is a counter in place of the bar. `text` is called only when due.
    pub fn show(&self, fraction: Option<f64>, text: impl FnOnce() -> String) {
        let Some(now) =
            self.due.get().and_then(|due| Some(Instant::now()).filter(|&now| now >= due))
        else {
            return;
        };
        if !self.on_terminal {
            self.due.set(Some(now + LOG_EVERY));
            let percent = fraction.map(|fraction| format!("{:.0}%, ", (100.0 * fraction).floor()));
            return say(&(percent.unwrap_or_default() + &text()));
        }
        self.due.set(Some(now + REDRAW_EVERY));
        let bar = self.bar.get_or_init(|| {
            let template = if fraction.is_some() {
                "{spinner} {bar:24} {percent:>3}% {wide_msg}"
            } else {
                "{spinner} {wide_msg}"
            };
            ProgressBar::new(BAR_STEPS)
                .with_style(ProgressStyle::with_template(template).expect("the template is fixed"))
        });
        bar.set_message(text());
        bar.set_position((fraction.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        bar.tick();
    }

    /// Takes the bar off the terminal while something else is written there.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Standard output, kept clear of the bar.
    pub fn stdout(&self) -> Box<dyn Write + '_> {
        if io::stdout().is_terminal() {
            Box::new(Terminal(self))
        } else {
            Box::new(io::stdout().lock())
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.get().map(ProgressBar::finish_and_clear);
    }
}

struct Terminal<'a>(&'a Meter);

impl Write for Terminal<'_> {
    fn write(&mut self, answers: &[u8]) -> io::Result<usize> {
        self.0.aside(|| io::stdout().write_all(answers)).map(|()| answers.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
