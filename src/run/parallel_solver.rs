//! The library's way to answer grids in memory on all cores.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use super::collect;
use super::in_memory::InMemory;
use super::plan::Buffers;
use super::puzzle::{Puzzle, Sealed};
use crate::analysis::{Difficulty, Recipe};
use crate::cancel::Cancel;
use crate::engine::{Backend, Engine, Outcome, Pool, PoolOptions};
use crate::error::Error;
use crate::operation::{
    Canon, Convert, Count, Dedupe, Duplicates, Fields, Generate, Grading, ListNeighbors,
    ListSolutions, Minimize, Operation, Rate, Score, Shuffle, Solve, Verify,
};
use crate::puzzle::Grid;
use crate::read::Batch;
use crate::read::grid_value::GridValue;
use crate::write::{Answers, Fact, Verdict};

/// Answers grids in memory on all cores. Make one and reuse it, since it keeps its threads.
///
/// Each method takes a slice or any other iterable of grids, and gives the answers lazily, in order and
/// in bounded memory. An error is the last item. Dropping the iterator stops the work. Those that take a
/// [`Puzzle`] also take pencil marks.
///
/// ```
/// use ninefold::{Grid, Outcome, ParallelSolver};
///
/// let puzzles = vec![Grid::EMPTY; 100];
/// let solver = ParallelSolver::new(0)?;
/// let outcomes: Vec<Outcome> = solver.solve(&puzzles).collect::<Result<_, _>>()?;
/// assert!(outcomes.iter().all(|outcome| outcome.solution().is_some()));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone)]
pub struct ParallelSolver {
    pool: Arc<Pool>,
    buffers: Arc<Buffers>,
    cancel: Cancel,
}

/// Puzzles with no answers to grade.
fn alone(puzzles: impl IntoIterator<Item: Puzzle>) -> impl Iterator<Item = (GridValue, Grid)> {
    puzzles.into_iter().map(|puzzle| (puzzle.value(), Grid::EMPTY))
}

fn paired(
    pairs: impl IntoIterator<Item = (impl Puzzle, impl Borrow<Grid>)>,
) -> impl Iterator<Item = (GridValue, Grid)> {
    pairs.into_iter().map(|(puzzle, answer)| (puzzle.value(), *answer.borrow()))
}

impl ParallelSolver {
    /// The `lanes` engine on so many threads, or with 0 on one for each core that the process may use.
    pub fn new(threads: usize) -> Result<Self, Error> {
        Self::with(threads, Engine::Lanes, Backend::Auto)
    }

    /// Fails if `backend` cannot run here, or is named for an engine other than `lanes`.
    ///
    /// ```
    /// use ninefold::{Backend, Engine, ParallelSolver};
    ///
    /// assert!(ParallelSolver::with(2, Engine::Mrv, Backend::Portable).is_err());
    /// ```
    pub fn with(threads: usize, engine: Engine, backend: Backend) -> Result<Self, Error> {
        let pool = Arc::new(Pool::new(PoolOptions { engine, backend, threads })?);
        Ok(Self { pool, buffers: Arc::default(), cancel: Cancel::new() })
    }

    /// A solver with the same threads, whose iterators end with [`Error::Cancelled`] once `cancel` is raised.
    ///
    /// ```
    /// use ninefold::{Cancel, Error, Grid, ParallelSolver};
    ///
    /// let cancel = Cancel::new();
    /// let mut endless = ParallelSolver::new(0)?.cancel_on(&cancel).count([Grid::EMPTY], u64::MAX);
    /// std::thread::spawn(move || cancel.cancel());
    /// assert!(matches!(endless.next(), Some(Err(Error::Cancelled))));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn cancel_on(&self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self.clone() }
    }

    /// A solution of each puzzle.
    pub fn solve<I: IntoIterator<Item: Puzzle>>(
        &self,
        puzzles: I,
    ) -> impl Iterator<Item = Result<Outcome, Error>> + use<I> {
        self.run(Box::new(Solve { unique: false }), collect::outcomes, alone(puzzles))
    }

    /// Each puzzle's only solution.
    ///
    /// ```
    /// use ninefold::{Grid, Outcome, ParallelSolver};
    ///
    /// let outcome = ParallelSolver::new(0)?.solve_unique([Grid::EMPTY]).next().unwrap()?;
    /// assert_eq!(outcome, Outcome::Multiple);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn solve_unique<I: IntoIterator<Item: Puzzle>>(
        &self,
        puzzles: I,
    ) -> impl Iterator<Item = Result<Outcome, Error>> + use<I> {
        self.run(Box::new(Solve { unique: true }), collect::outcomes, alone(puzzles))
    }

    /// Each puzzle's number of solutions, or `limit` if it has at least that many.
    ///
    /// ```
    /// use ninefold::{Grid, ParallelSolver};
    ///
    /// assert_eq!(ParallelSolver::new(0)?.count([Grid::EMPTY], 9).next().unwrap()?, 9);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn count<I: IntoIterator<Item: Puzzle>>(
        &self,
        puzzles: I,
        limit: u64,
    ) -> impl Iterator<Item = Result<u64, Error>> + use<I> {
        let counts =
            self.run(Box::new(Count { limit: limit.max(1) }), collect::counts, alone(puzzles));
        counts.map(move |count| Ok(count?.min(limit)))
    }

    /// Every solution of each puzzle, up to `limit` of them, after the puzzle's index.
    ///
    /// ```
    /// use ninefold::{Grid, ParallelSolver};
    ///
    /// let mut endless = ParallelSolver::new(0)?.solutions([Grid::EMPTY], u64::MAX);
    /// let (index, solution) = endless.nth(1000).unwrap()?;
    /// assert_eq!((index, solution.clues()), (0, 81));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn solutions<I: IntoIterator<Item: Puzzle>>(
        &self,
        puzzles: I,
        limit: u64,
    ) -> impl Iterator<Item = Result<(usize, Grid), Error>> + use<I> {
        self.run(Box::new(ListSolutions { limit }), collect::listed, alone(puzzles))
    }

    /// Every other puzzle with one solution that is made by removing so many givens and adding so many,
    /// after the index of its source. A new given may fill an emptied cell, with another digit. It fails
    /// if both numbers are 0, or either is above 81.
    ///
    /// ```
    /// use ninefold::{Grid, ParallelSolver, Solver};
    ///
    /// let full = Solver::new().solve(&Grid::EMPTY).unwrap();
    /// assert_eq!(ParallelSolver::new(0)?.neighbors([full], 1, 0)?.count(), 81);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn neighbors<I: IntoIterator<Item: Borrow<Grid>>>(
        &self,
        sources: I,
        remove: usize,
        add: usize,
    ) -> Result<impl Iterator<Item = Result<(usize, Grid), Error>> + use<I>, Error> {
        let neighbors = ListNeighbors { remove, add };
        neighbors.check().map_err(Error::Usage)?;
        Ok(self.run(Box::new(neighbors), collect::listed, alone(sources)))
    }

    /// Each puzzle less the clues that it can spare, or `None` if it has no single solution. Clues are
    /// tried in reading order, or in one that `seed` and the puzzle's index decide.
    ///
    /// ```
    /// use ninefold::{Grid, ParallelSolver, Solver};
    ///
    /// let (full, solver) = (Solver::new().solve(&Grid::EMPTY).unwrap(), ParallelSolver::new(0)?);
    /// let puzzle = solver.minimize([full], Some(7)).next().unwrap()?.unwrap();
    /// assert_eq!(solver.is_minimal([full, puzzle]).collect::<Result<Vec<_>, _>>()?, [false, true]);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn minimize<I: IntoIterator<Item: Borrow<Grid>>>(
        &self,
        puzzles: I,
        seed: Option<u64>,
    ) -> impl Iterator<Item = Result<Option<Grid>, Error>> + use<I> {
        self.run(Box::new(Minimize { seed }), collect::grids_if_any, alone(puzzles))
    }

    /// Whether each puzzle has one solution and no clue to spare. [`minimize`](Self::minimize) has an
    /// example.
    pub fn is_minimal<I: IntoIterator<Item: Borrow<Grid>>>(
        &self,
        puzzles: I,
    ) -> impl Iterator<Item = Result<bool, Error>> + use<I> {
        let fields = "minimal".parse().expect("it is one name");
        self.run(Box::new(Convert { fields }), collect::truths, alone(puzzles))
    }

    /// Whether the grid of each pair solves its puzzle. [`Verdict`] has an example.
    pub fn verify<I: IntoIterator<Item = (P, G)>, P: Puzzle, G: Borrow<Grid>>(
        &self,
        pairs: I,
    ) -> impl Iterator<Item = Result<Verdict, Error>> + use<I, P, G> {
        self.run(Box::new(Verify::new(&Grading::new(), false)), collect::verdicts, paired(pairs))
    }

    /// How many of such pairs are right, and how many of their cells. [`Score`] has an example.
    pub fn score(
        &self,
        pairs: impl IntoIterator<Item = (impl Puzzle, impl Borrow<Grid>)>,
    ) -> Result<Score, Error> {
        let grading = Grading::new();
        self.run(Box::new(Verify::new(&grading, true)), collect::nothing, paired(pairs))
            .collect::<Result<(), _>>()?;
        Ok(grading.total())
    }

    /// Each grid's [canonical form](Grid::canonical).
    ///
    /// ```
    /// use ninefold::{Grid, ParallelSolver};
    ///
    /// assert_eq!(ParallelSolver::new(0)?.canonical([Grid::EMPTY]).next().unwrap()?, Grid::EMPTY);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn canonical<I: IntoIterator<Item: Borrow<Grid>>>(
        &self,
        grids: I,
    ) -> impl Iterator<Item = Result<Grid, Error>> + use<I> {
        self.run(Box::new(Canon), collect::grids, alone(grids))
    }

    /// Each puzzle's difficulty, or `None` if it has no single solution. [`Difficulty`] has an example.
    pub fn rate<I: IntoIterator<Item: Borrow<Grid>>>(
        &self,
        puzzles: I,
    ) -> impl Iterator<Item = Result<Option<Difficulty>, Error>> + use<I> {
        self.run(Box::new(Rate), collect::difficulties, alone(puzzles))
    }

    /// A row of these fields for each puzzle. Those that need a file are refused.
    ///
    /// ```
    /// use ninefold::{Fact, Grid, ParallelSolver};
    ///
    /// let mut rows = ParallelSolver::new(0)?.fields([Grid::EMPTY], "clues,status,depth".parse()?)?;
    /// assert_eq!(rows.next().unwrap()?, [Fact::Integer(0), Fact::Word("multiple"), Fact::None]);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn fields<I: IntoIterator<Item: Borrow<Grid>>>(
        &self,
        puzzles: I,
        fields: Fields,
    ) -> Result<impl Iterator<Item = Result<Vec<Fact>, Error>> + use<I>, Error> {
        let (columns, convert) = (fields.columns()?, Box::new(Convert { fields }));
        Ok(self.run(convert, move |batch, it| collect::rows(&columns, batch, it), alone(puzzles)))
    }

    /// Whether each grid has an equivalent before it, or among `against`. It remembers about 25 bytes
    /// for each different one.
    ///
    /// ```
    /// use ninefold::{Grid, ParallelSolver};
    ///
    /// let [one, two]: [Grid; 2] = [1, 2].map(|digit| format!("{digit:.<81}").parse().unwrap());
    /// let mask = ParallelSolver::new(0)?.duplicated([one, two, Grid::EMPTY], [Grid::EMPTY])?;
    /// assert_eq!(mask, [false, true, true]);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn duplicated<G: Borrow<Grid>>(
        &self,
        grids: impl IntoIterator<Item = G>,
        against: impl IntoIterator<Item = G>,
    ) -> Result<Vec<bool>, Error> {
        let dedupe = Dedupe::new(&Duplicates::new().keep_seen(true));
        self.run(Box::new(dedupe.learn()), collect::nothing, alone(against))
            .collect::<Result<(), _>>()?;
        self.run(Box::new(dedupe), collect::chosen, alone(grids)).collect()
    }

    /// `copies` random equivalents of each grid. The same seed transforms the grid at the same index
    /// alike, so shuffled solutions fit their shuffled puzzles.
    ///
    /// ```
    /// use ninefold::{Grid, ParallelSolver};
    ///
    /// assert_eq!(ParallelSolver::new(0)?.shuffle([Grid::EMPTY; 2], 7, 10).count(), 20);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn shuffle<I: IntoIterator<Item: Borrow<Grid>>>(
        &self,
        grids: I,
        seed: u64,
        copies: u64,
    ) -> impl Iterator<Item = Result<Grid, Error>> + use<I> {
        self.run(Box::new(Shuffle { seed, copies }), collect::equivalents, alone(grids))
    }

    /// `count` new puzzles, each with one solution.
    ///
    /// ```
    /// use ninefold::{ParallelSolver, Recipe, Solver};
    ///
    /// for puzzle in ParallelSolver::new(0)?.generate(Recipe::new(7), 10) {
    ///     assert_eq!(Solver::new().count(&puzzle?, 2), 1);
    /// }
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn generate(
        &self,
        recipe: Recipe,
        count: u64,
    ) -> impl Iterator<Item = Result<Grid, Error>> + use<> {
        let operation = Box::new(Generate::new(recipe, count, Fields::default()));
        self.run(operation, collect::puzzles, alone((0..count).map(|_| Grid::EMPTY)))
    }

    fn run<I: Iterator<Item = (GridValue, Grid)>, T: Send + 'static>(
        &self,
        operation: Box<dyn Operation>,
        collect: impl Fn(&Batch<'_>, &Answers<'_>) -> Vec<T> + Send + Sync + 'static,
        items: I,
    ) -> InMemory<I, T> {
        InMemory::new(operation, Box::new(collect), items, &self.pool, &self.buffers, &self.cancel)
    }
}

impl fmt::Debug for ParallelSolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParallelSolver")
            .field("threads", &self.pool.threads())
            .finish_non_exhaustive()
    }
}
