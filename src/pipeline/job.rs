//! The library's way to solve whole files.

use std::fmt::{self, Write as _};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::input::{Input, Inspected};
use super::journal::Signature;
use super::monitor::{Monitor, Notice, Progress};
use super::run::Run;
use super::shard::Shard;
use super::sink::{Sink, Target};
use super::summary::Summary;
use super::task::{Kind, Task};
use crate::engine::{Crew, CrewOptions};
use crate::error::printable;
use crate::format::{Column, Format, Style};
use crate::{Backend, Cancel, Engine, Error};

#[derive(Debug)]
pub(crate) struct Settings {
    pub task: Task,
    pub style: Style,
    pub crew: CrewOptions,
    pub column: Option<Column>,
    pub solution_column: Option<Column>,
    pub shard: Option<Shard>,
    pub mmap: bool,
    pub resume: bool,
    /// In bytes. Tests set it, to put the seams between chunks everywhere.
    pub largest_chunk: Option<usize>,
}

/// Answers every puzzle of some inputs, on all cores and in input order, as the `ninefold` command does.
///
/// ```
/// use ninefold::{Input, Job};
///
/// let puzzles = format!("{}\n11{}\n", ".".repeat(81), ".".repeat(79));
/// let mut answers = Vec::new();
/// let summary = Job::count(5)
///     .on_progress(|progress| eprintln!("{} done", progress.puzzles))
///     .run([Input::reader("example", std::io::Cursor::new(puzzles))], &mut answers)?;
/// assert_eq!(answers, b"5+\n0\n");
/// assert_eq!(summary.unsolvable(), 1);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[must_use = "a job does nothing until it is run"]
pub struct Job<'a> {
    pub(crate) settings: Settings,
    /// The file of answers to verify.
    pub(crate) answers: Option<Input>,
    /// Where to leave the columns that were verified.
    pub(crate) graded: Option<&'a mut Vec<Column>>,
    pub(super) monitor: Monitor<'a>,
}

impl<'a> Job<'a> {
    /// Answers with a solution, or `unsolvable`.
    pub fn solve() -> Self {
        Self::new(Task::Solve { unique: false })
    }

    /// Answers with the only solution, or `unsolvable` or `multiple`.
    pub fn solve_unique() -> Self {
        Self::new(Task::Solve { unique: true })
    }

    /// Answers with the number of solutions, or `N+` on reaching `limit`, which must not be 0.
    pub fn count(limit: u64) -> Self {
        Self::new(Task::Count { limit })
    }

    /// Writes the header and the records of these kinds, byte for byte.
    pub fn filter(keep: &[Kind]) -> Self {
        Self::new(Task::Filter { keep: Kind::ALL.map(|kind| keep.contains(&kind)) })
    }

    pub(crate) fn new(task: Task) -> Self {
        let settings = Settings {
            task,
            style: Style::default(),
            crew: CrewOptions::default(),
            column: None,
            solution_column: None,
            shard: None,
            mmap: true,
            resume: false,
            largest_chunk: None,
        };
        Self { settings, answers: None, graded: None, monitor: Monitor::new() }
    }

    /// How to write answers. A filter takes no format.
    pub fn format(mut self, format: Format) -> Self {
        self.settings.style.format = format;
        self
    }

    /// How many threads search. The default, 0, is one for each core that the process may use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.crew.threads = threads;
        self
    }

    /// How to search.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.crew.engine = engine;
        self
    }

    /// Where the `lanes` engine runs.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.settings.crew.backend = backend;
        self
    }

    /// Which field holds the puzzle, where the header or the first puzzle should not decide.
    pub fn column(mut self, column: Column) -> Self {
        self.settings.column = Some(column);
        self
    }

    /// Reads only this part of the input, which must be a single plain file.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.settings.shard = Some(shard);
        self
    }

    /// Whether to map files into memory, as by default. A mapped file must not change meanwhile: if
    /// another program cuts it short, this process gets `SIGBUS`. Without mapping, that is an error.
    pub fn mmap(mut self, mmap: bool) -> Self {
        self.settings.mmap = mmap;
        self
    }

    /// Whether [`run_to_file`](Self::run_to_file) goes on from the partial file of an unfinished run.
    pub fn resume(mut self, resume: bool) -> Self {
        self.settings.resume = resume;
        self
    }

    /// Stops the job when `cancel` is raised.
    pub fn cancel_on(mut self, cancel: &Cancel) -> Self {
        self.monitor.cancel = cancel.clone();
        self
    }

    /// Called on the job's own thread, at least twenty times a second unless the writer blocks.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'a) -> Self {
        self.monitor.on_progress = Box::new(callback);
        self
    }

    /// Called on the job's own thread for the first ten invalid records, the first ten puzzles whose
    /// givens clash, and text left unread after an `end` line.
    pub fn on_notice(mut self, callback: impl FnMut(&Notice) + 'a) -> Self {
        self.monitor.on_notice = Box::new(callback);
        self
    }

    /// Writes the answers to `output`, which needs no buffer of its own.
    pub fn run(
        self,
        inputs: impl IntoIterator<Item = Input>,
        output: impl Write,
    ) -> Result<Summary, Error> {
        self.run_to(inputs.into_iter().collect(), Target::Writer(Box::new(output)))
    }

    /// Writes the answers to `PATH.partial`, and renames that to `path` after the last. Devices and
    /// pipes are written directly.
    pub fn run_to_file(
        self,
        inputs: impl IntoIterator<Item = Input>,
        path: impl AsRef<Path>,
    ) -> Result<Summary, Error> {
        self.run_to(inputs.into_iter().collect(), Target::File(path.as_ref()))
    }

    pub(crate) fn run_to(
        mut self,
        inputs: Vec<Input>,
        target: Target<'_>,
    ) -> Result<Summary, Error> {
        let settings = &self.settings;
        let mut inputs = inputs.into_iter().map(Input::inspect).collect::<Result<Vec<_>, _>>()?;
        let mut answers = self.answers.map(Input::inspect).transpose()?;
        settings.check(&inputs)?;
        let crew = Arc::new(Crew::new(settings.crew)?);
        let all: Vec<&Inspected> = inputs.iter().chain(&answers).collect();
        let mut sink = Sink::open(target, &all, &settings.signature(&all), settings.resume)?;
        sink.warning().into_iter().for_each(|warning| self.monitor.notify(warning));
        let result = Run::new(settings, crew, &mut self.monitor, &mut sink)
            .all(&mut inputs, answers.as_mut());
        if let Some(graded) = self.graded {
            *graded = self.monitor.graded;
        }
        sink.close(result)
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Settings {
    fn check(&self, inputs: &[Inspected]) -> Result<(), Error> {
        let cause = match (self.task, self.shard, inputs) {
            (Task::Count { limit: 0 }, ..) => "the limit of a count must be 1 or more".into(),
            (Task::Filter { .. }, ..) if self.style.format != Format::Line => {
                "a filter takes no format".into()
            }
            (_, Some(_), [input]) if input.plain.is_none() => {
                format!(
                    "{}: a shard needs a plain file, not a stream, an archive or UTF-16",
                    printable(&input.name)
                )
            }
            (_, Some(_), [] | [_, _, ..]) => "a shard is cut from exactly one file".into(),
            _ => return Ok(()),
        };
        Err(Error::Usage(cause))
    }

    /// Journals store this wording, so an option that is added must stay silent at its default.
    fn signature(&self, inputs: &[&Inspected]) -> Signature {
        let mut options = self.task.command();
        let mut add =
            |flag, value: Option<String>| value.map(|value| write!(options, " --{flag} {value}"));
        add("format", (self.style.format != Format::Line).then(|| self.style.format.name().into()));
        add("engine", (self.crew.engine != Engine::Lanes).then(|| self.crew.engine.name().into()));
        add("backend", (self.crew.backend == Backend::Cuda).then(|| Backend::Cuda.to_string()));
        add("column", self.column.as_ref().map(Column::to_string));
        add("solution-column", self.solution_column.as_ref().map(Column::to_string));
        add("shard", self.shard.as_ref().map(Shard::to_string));
        if self.style.format == Format::Jsonl {
            // The names are part of the output.
            options.extend(inputs.iter().map(|input| format!(" {}", input.name)));
        }
        Signature::new(options, inputs.iter().map(|input| input.fingerprint).collect())
    }
}
