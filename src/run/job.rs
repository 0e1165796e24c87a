//! The library's way to solve whole files.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::monitor::{Monitor, Notice, Progress};
use super::outlet::{Outlet, Target};
use super::resume::PartialPaths;
use super::runner::Runner;
use super::settings::Settings;
use super::shard::Shard;
use super::summary::Summary;
use super::writer::Writer;
use crate::analysis::Recipe;
use crate::cancel::Cancel;
use crate::engine::{Backend, Engine, Pool};
use crate::error::Error;
use crate::operation::{
    Canon, Convert, Count, Criteria, Dedupe, Describe, Description, Duplicates, Fields, Filter,
    Generate, Grading, Kind, ListNeighbors, ListSolutions, Minimize, Operation, Rate, Shuffle,
    Solve, Verify,
};
use crate::read::{Column, Input, Inspected};
use crate::write::Format;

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
    operation: Arc<dyn Operation>,
    pub(super) settings: Settings,
    paired: Option<Input>,
    against: Vec<Input>,
    monitor: Monitor<'a>,
}

impl<'a> Job<'a> {
    /// Answers with a solution, or `unsolvable`.
    pub fn solve() -> Self {
        Self::new(Solve { unique: false })
    }

    /// Answers with the only solution, or `unsolvable` or `multiple`.
    pub fn solve_unique() -> Self {
        Self::new(Solve { unique: true })
    }

    /// Answers with the number of solutions, or `N+` on reaching `limit`, which must not be 0.
    pub fn count(limit: u64) -> Self {
        Self::new(Count { limit })
    }

    /// Writes the header and the records of these kinds, byte for byte.
    pub fn filter(keep: &[Kind]) -> Self {
        Self::filter_by(Criteria::new().kinds(keep))
    }

    /// The same for the records that meet `criteria`. [`Criteria`] has an example.
    pub fn filter_by(criteria: Criteria) -> Self {
        Self::new(Filter(criteria))
    }

    /// Answers with the [canonical form](crate::Grid::canonical).
    ///
    /// ```
    /// use ninefold::{Input, Job};
    ///
    /// let mut forms = Vec::new();
    /// Job::canon().run([Input::file("data/sparse.txt")], &mut forms)?;
    /// assert!(forms.starts_with(b"...."));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn canon() -> Self {
        Self::new(Canon).named_by_its_file(true)
    }

    /// Answers with the [`Rating`](crate::Rating), or `unsolvable` or `multiple`.
    ///
    /// ```
    /// use ninefold::{Input, Job};
    ///
    /// let mut ratings = Vec::new();
    /// Job::rate().run([Input::file("data/easy.txt")], &mut ratings)?;
    /// assert_eq!(ratings.len(), 2000 * "1.5\n".len());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn rate() -> Self {
        Self::new(Rate).named_by_its_file(true)
    }

    /// Answers with the puzzle less the clues that it can spare, or `unsolvable` or `multiple`. Clues are
    /// tried in reading order, or in one that `seed` decides.
    ///
    /// ```
    /// use ninefold::{Input, Job};
    ///
    /// let mut minimized = Vec::new();
    /// Job::minimize(None).run([Input::file("data/minimal.txt")], &mut minimized)?;
    /// assert_eq!(minimized, include_bytes!("../../data/minimal.txt"));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn minimize(seed: Option<u64>) -> Self {
        Self::new(Minimize { seed }).named_by_its_file(true)
    }

    /// Answers with a row for each solution, up to `limit` of them, or with `unsolvable`.
    ///
    /// ```
    /// use ninefold::{Input, Job};
    ///
    /// let (empty, mut rows) = (std::io::Cursor::new(".".repeat(81)), Vec::new());
    /// let summary = Job::solutions(5).run([Input::reader("empty", empty)], &mut rows)?;
    /// assert_eq!((rows.len(), summary.cut()), (5 * 82, 1));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn solutions(limit: u64) -> Self {
        Self::new(ListSolutions { limit }).named_by_its_file(true)
    }

    /// Answers with a row for each [neighbour](crate::ParallelSolver::neighbors).
    ///
    /// ```
    /// use ninefold::{Input, Job};
    ///
    /// let mut smaller = Vec::new();
    /// Job::neighbors(1, 0).run([Input::file("data/minimal.txt")], &mut smaller)?;
    /// assert!(smaller.is_empty());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn neighbors(remove: usize, add: usize) -> Self {
        Self::new(ListNeighbors { remove, add }).named_by_its_file(true)
    }

    /// Writes the header and the first record of each class of equivalents, byte for byte.
    /// [`Duplicates`] has an example, and the totals afterwards.
    pub fn dedupe(duplicates: &Duplicates) -> Self {
        Self::new(Dedupe::new(duplicates))
    }

    /// Writes nothing, and counts the values of some fields. [`Description`] has an example, and the
    /// histograms afterwards.
    pub fn describe(description: &Description) -> Self {
        Self::new(Describe::new(description))
    }

    /// Answers `ok` or `wrong: …` of the answer beside each puzzle, or of those that
    /// [`answers`](Self::answers) gives. [`Grading`] has an example, and the scores afterwards.
    pub fn verify(grading: &Grading) -> Self {
        Self::new(Verify::new(grading, true))
    }

    /// Writes each record `copies` times, each with a random equivalent of its puzzle and solution.
    ///
    /// ```
    /// use ninefold::{Input, Job};
    ///
    /// let mut copies = Vec::new();
    /// Job::shuffle(7, 3).run([Input::file("data/hard.txt")], &mut copies)?;
    /// assert_eq!(copies.len(), 3 * 500 * 82);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn shuffle(seed: u64, copies: u64) -> Self {
        Self::new(Shuffle { seed, copies })
    }

    /// Writes these fields of `count` new puzzles. It is run with no inputs.
    ///
    /// ```
    /// use ninefold::{Job, Recipe};
    ///
    /// let mut pairs = Vec::new();
    /// Job::generate(Recipe::new(7), 10, "puzzle,solution".parse()?).run([], &mut pairs)?;
    /// assert_eq!(pairs.len(), 10 * 2 * 82);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn generate(recipe: Recipe, count: u64, fields: Fields) -> Self {
        let is_table = !fields.is_default();
        Self::new(Generate::new(recipe, count, fields)).named_by_its_file(is_table)
    }

    /// Writes these fields of each record, as one table.
    ///
    /// ```
    /// use ninefold::{Input, Job};
    ///
    /// let input = Input::reader("list", std::io::Cursor::new(format!("id,puzzle\nA,7{}", "0".repeat(80))));
    /// let mut table = Vec::new();
    /// Job::convert("id,clues,status".parse()?).run([input], &mut table)?;
    /// assert_eq!(table, b"A\t1\tmultiple\n");
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn convert(fields: Fields) -> Self {
        Self::new(Convert { fields }).named_by_its_file(true)
    }

    fn new(operation: impl Operation + 'static) -> Self {
        Self {
            operation: Arc::new(operation),
            settings: Settings::default(),
            paired: None,
            against: Vec::new(),
            monitor: Monitor::new(),
        }
    }

    /// Lets a name such as `out.csv` choose the format. The first release's jobs cannot allow that.
    fn named_by_its_file(mut self, is_so: bool) -> Self {
        self.settings.name_chooses_text = is_so;
        self
    }

    /// How to write answers, where the output's name should not decide. A job that keeps its input's
    /// records takes no format.
    pub fn format(mut self, format: Format) -> Self {
        self.settings.format = Some(format);
        self
    }

    /// Whether [`Format::Pretty`] colours the givens, for a terminal.
    pub fn colour(mut self, colour: bool) -> Self {
        self.settings.colour = colour;
        self
    }

    /// Whether the field `puzzle` has `0` for a blank, and not `.`.
    pub fn zero_blanks(mut self, zero_blanks: bool) -> Self {
        self.settings.zero_blanks = zero_blanks;
        self
    }

    /// Takes the answers to [`verify`](Self::verify) from this input, one for each puzzle.
    ///
    /// ```
    /// use ninefold::{Grading, Input, Job};
    ///
    /// let (grading, puzzles) = (Grading::new(), || Input::file("data/hard.txt"));
    /// Job::verify(&grading).answers(puzzles()).run([puzzles()], std::io::sink())?;
    /// assert_eq!((grading.total().right, grading.total().answers), (0, 500));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn answers(mut self, answers: Input) -> Self {
        self.paired = Some(answers);
        self
    }

    /// Adds a file whose puzzles [`dedupe`](Self::dedupe) takes as seen. [`column`](Self::column) counts
    /// for it only if that is a name which it has too.
    pub fn against(mut self, known: Input) -> Self {
        self.against.push(known);
        self
    }

    /// Which field holds the answer to verify, or the solution to shuffle along with its puzzle.
    pub fn solution_column(mut self, column: Column) -> Self {
        self.settings.solution_column = Some(column);
        self
    }

    /// How many threads search. The default, 0, is one for each core that the process may use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.pool.threads = threads;
        self
    }

    /// How to search.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.pool.engine = engine;
        self
    }

    /// Where the `lanes` engine runs.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.settings.pool.backend = backend;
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
        self.settings.no_mmap = !mmap;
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

    /// Called on the job's own thread for the first ten each of invalid records, puzzles whose givens
    /// clash and lists that are cut, and for anything else that the command warns of.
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
    /// pipes are written directly. The name may choose a format and a compression, as for the command.
    pub fn run_to_file(
        self,
        inputs: impl IntoIterator<Item = Input>,
        path: impl AsRef<Path>,
    ) -> Result<Summary, Error> {
        self.run_to(inputs.into_iter().collect(), Target::File(path.as_ref()))
    }

    /// As [`run`](Self::run), for an `output` that leads to standard output. It refuses to write to one
    /// of its own inputs, as after `>>`.
    ///
    /// ```
    /// use ninefold::{Fields, Job, Recipe};
    ///
    /// Job::generate(Recipe::new(7), 1, Fields::default()).run_to_stdout([], std::io::stdout())?;
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn run_to_stdout(
        self,
        inputs: impl IntoIterator<Item = Input>,
        output: impl Write,
    ) -> Result<Summary, Error> {
        self.run_to(inputs.into_iter().collect(), Target::Stdout(Box::new(output)))
    }

    /// Where [`run_to_file`](Self::run_to_file) keeps the answers for `path` until they are complete.
    ///
    /// ```
    /// assert!(ninefold::Job::partial_file("answers.txt").ends_with("answers.txt.partial"));
    /// ```
    pub fn partial_file(path: impl AsRef<Path>) -> PathBuf {
        PartialPaths::of(path.as_ref()).answers
    }

    fn run_to(self, mut inputs: Vec<Input>, target: Target<'_>) -> Result<Summary, Error> {
        let Self { operation, settings, paired, against, mut monitor } = self;
        let needs = operation.needs();
        if needs.makes.is_some() && !inputs.is_empty() {
            return Err(Error::Usage("this job makes its own puzzles, and takes no input".into()));
        }
        inputs.extend(needs.makes.map(Input::numbers));
        let mut inputs = inputs.into_iter().map(Input::inspect).collect::<Result<Vec<_>, _>>()?;
        let paired = paired.map(Input::inspect).transpose()?;
        let against = against.into_iter().map(Input::inspect).collect::<Result<Vec<_>, _>>()?;
        settings.check(needs, &inputs, paired.is_some())?;
        let pool = Arc::new(Pool::new(settings.pool)?);

        let encoding =
            settings.encoding(if let Target::File(path) = target { Some(path) } else { None });
        let all: Vec<&Inspected> = inputs.iter().chain(&paired).chain(&against).collect();
        let signature = settings.signature(operation.command(), &encoding, &all);
        let (outlet, mark) = Outlet::open(target, &all, &signature, settings.resume)?;
        let mut writer = Writer::new(outlet, mark, encoding.compression);
        if needs.remembers {
            writer.forgo_resuming();
        }
        let runner = Runner {
            operation,
            settings: &settings,
            encoding,
            pool,
            monitor: &mut monitor,
            writer: &mut writer,
        };
        let result = runner.run(&mut inputs, paired, against);
        writer.close(result)
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut job = f.debug_struct("Job");
        job.field("operation", &self.operation.command())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
