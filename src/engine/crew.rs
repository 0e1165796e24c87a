//! A pool of threads and their engines, which can also share one big count.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::batch::{Batch, Finding, Goal, Stopped};
use super::cuda::Gpu;
use super::searcher::Searcher;
use super::{Backend, Engine, FreeDigits};
use crate::stash::Stash;
use crate::{Cancel, Error, Grid};

/// A count that gets this far, in a few milliseconds, starts over on all threads.
const BIG_COUNT: u64 = 1 << 16;
/// A big count is cut into many more shares than threads, and each share is made of parts from all
/// over the search, because no one knows beforehand which parts are large.
const SHARES_PER_THREAD: usize = 32;
const PARTS_PER_SHARE: usize = 16;

/// What to search with.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrewOptions {
    /// The search.
    pub engine: Engine,
    /// Where it runs.
    pub backend: Backend,
    /// 0 for one on each core that the process may use.
    pub threads: usize,
}

/// Threads to search on.
pub struct Crew {
    options: CrewOptions,
    pool: ThreadPool,
    /// Not one for each thread: while it waits for a big count, a thread may take on another batch.
    searchers: Stash<Searcher>,
    gpu: Option<Gpu>,
    solutions: AtomicU64,
}

impl Crew {
    /// Starts the threads, or says why the back end cannot run.
    pub fn new(mut options: CrewOptions) -> Result<Self, Error> {
        if options.threads == 0 {
            options.threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        }
        let mut gpu = None;
        if (options.engine, options.backend) == (Engine::Lanes, Backend::Cuda) {
            options.threads = options.threads.min(Gpu::MOST_THREADS);
            gpu = Some(Gpu::open(options.threads)?);
            options.backend = Backend::Auto;
        }
        let searchers = Stash::default();
        searchers.put(Searcher::new(options.engine, options.backend)?);
        let pool = ThreadPoolBuilder::new().num_threads(options.threads).build();
        let pool = pool.map_err(|cause| {
            Error::Usage(format!("cannot start {} threads: {cause}", options.threads))
        })?;
        Ok(Self { options, pool, searchers, gpu, solutions: AtomicU64::new(0) })
    }

    /// The threads, on which to call [`search`](Self::search).
    pub fn pool(&self) -> &ThreadPool {
        &self.pool
    }

    pub(crate) fn threads(&self) -> usize {
        self.options.threads
    }

    pub(crate) fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// The solutions found so far, also by searches still running.
    pub(crate) fn solutions(&self) -> u64 {
        self.solutions.load(Relaxed)
    }

    /// The most puzzles worth giving to one [`search`](Self::search). The scalar engines gain nothing
    /// from more, and may spend seconds on each.
    pub fn batch_size(&self) -> usize {
        match (&self.gpu, self.options.engine) {
            (Some(gpu), _) => gpu.batch_size(),
            (None, Engine::Lanes) => 4096,
            (None, Engine::Mrv) => 256,
            (None, Engine::Backtrack) => 32,
        }
    }

    /// Searches on the calling thread, except that idle threads join in big counts.
    pub fn search(
        &self,
        puzzles: &[Grid],
        goal: Goal,
        findings: &mut [Finding],
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let Some(gpu) = &self.gpu else {
            return self.search_on_cpu(puzzles, goal, findings, cancel);
        };
        let unfinished = gpu.search(puzzles, goal, findings)?;
        self.solutions.fetch_add(findings.iter().map(|finding| finding.solutions).sum(), Relaxed);
        let puzzles: Vec<Grid> = unfinished.iter().map(|&index| puzzles[index]).collect();
        let mut finished = vec![Finding::NOTHING; puzzles.len()];
        self.search_on_cpu(&puzzles, goal, &mut finished, cancel)?;
        unfinished.into_iter().zip(finished).for_each(|(index, finding)| findings[index] = finding);
        Ok(())
    }

    fn search_on_cpu(
        &self,
        puzzles: &[Grid],
        goal: Goal,
        findings: &mut [Finding],
        cancel: &Cancel,
    ) -> Result<(), Error> {
        if self.threads() == 1 || goal.limit <= BIG_COUNT {
            return self.search_alone(puzzles, goal, findings, |_| cancel.is_cancelled());
        }
        self.search_alone(puzzles, Goal { limit: BIG_COUNT, ..goal }, findings, |_| {
            cancel.is_cancelled()
        })?;
        for (puzzle, finding) in puzzles.iter().zip(findings) {
            if finding.solutions == BIG_COUNT {
                self.solutions.fetch_sub(BIG_COUNT, Relaxed);
                finding.solutions = self.count_together(puzzle, goal.limit, cancel)?;
            }
        }
        Ok(())
    }

    /// `stop` hears of new solutions, and its `true` ends the search as cancelled.
    fn search_alone(
        &self,
        puzzles: &[Grid],
        goal: Goal,
        findings: &mut [Finding],
        stop: impl Fn(u64) -> bool,
    ) -> Result<(), Error> {
        let new = || Searcher::new(self.options.engine, self.options.backend);
        let mut searcher = self.searchers.take().map_or_else(new, Ok)?;
        let mut watch = |solutions| {
            self.solutions.fetch_add(solutions, Relaxed);
            if stop(solutions) { Err(Stopped) } else { Ok(()) }
        };
        let result = watch(0)
            .and_then(|()| searcher.search(&mut Batch::new(puzzles, goal, findings, &mut watch)));
        self.searchers.put(searcher);
        result.map_err(|Stopped| Error::Cancelled)
    }

    fn count_together(&self, puzzle: &Grid, limit: u64, cancel: &Cancel) -> Result<u64, Error> {
        let shares = SHARES_PER_THREAD * self.threads();
        let parts = divide(puzzle, PARTS_PER_SHARE * shares);
        let total = AtomicU64::new(0);
        let count_share = |share| {
            let parts: Vec<Grid> = parts.iter().copied().skip(share).step_by(shares).collect();
            let stop =
                |found| total.fetch_add(found, Relaxed) + found >= limit || cancel.is_cancelled();
            self.search_alone(
                &parts,
                Goal::count(limit),
                &mut vec![Finding::NOTHING; parts.len()],
                stop,
            )
        };
        let counted = self
            .pool
            .install(|| (0..shares).into_par_iter().with_max_len(1).try_for_each(count_share));
        match total.into_inner() {
            total if total >= limit => {
                self.solutions.fetch_sub(total - limit, Relaxed);
                Ok(limit)
            }
            total => counted.map(|()| total),
        }
    }
}

/// About `wanted` puzzles that have between them each solution of `puzzle` once.
fn divide(puzzle: &Grid, wanted: usize) -> Vec<Grid> {
    let mut open = VecDeque::from_iter(FreeDigits::new(puzzle));
    let mut full = Vec::new();
    while open.len() + full.len() < wanted
        && let Some(state) = open.pop_front()
    {
        match state.blanks().min_by_key(|&cell| state.candidates(cell).size()) {
            None => full.push(state),
            Some(cell) => open.extend(state.candidates(cell).map(|digit| {
                let mut part = state;
                part.place(cell, digit);
                part
            })),
        }
    }
    open.iter().chain(&full).map(|state| *state.grid()).collect()
}
