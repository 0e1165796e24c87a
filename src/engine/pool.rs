//! A pool of threads and their engines, which can also share one big count.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::ThreadPool;

use super::cuda::Gpu;
use super::request::{Finding, Goal, Sink, Starts};
use super::shared_searchers::SharedSearchers;
use super::threads::Threads;
use super::{Backend, Engine, big_count};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::puzzle::{Candidates, Grid};

/// A count that gets this far, in a few milliseconds, starts over on all threads.
const SHARE_FROM: u64 = 1 << 16;

/// What to search with.
#[derive(Clone, Copy, Debug, Default)]
pub struct PoolOptions {
    /// The search.
    pub engine: Engine,
    /// Where it runs.
    pub backend: Backend,
    /// 0 for one on each core that the process may use, or for as many as keep a GPU full.
    pub threads: usize,
}

/// Threads to search on.
pub struct Pool {
    engine: Engine,
    threads: Threads,
    searchers: Arc<SharedSearchers>,
    gpu: Option<Gpu>,
}

impl Pool {
    /// Fails if the back end cannot run, or a number of threads is named that cannot be had.
    pub fn new(PoolOptions { engine, backend, threads }: PoolOptions) -> Result<Self, Error> {
        let is_cuda = (engine, backend) == (Engine::Lanes, Backend::Cuda);
        let count = match threads {
            _ if !is_cuda => threads,
            0 => Gpu::MOST_THREADS,
            _ => threads.min(Gpu::MOST_THREADS),
        };
        let gpu = is_cuda.then(|| Gpu::open(count)).transpose()?;
        let searchers =
            Arc::new(SharedSearchers::new(engine, if is_cuda { Backend::Auto } else { backend })?);
        let threads = match count {
            0 => Threads::for_each_core(),
            _ => Threads::counted(count, threads.max(1))?,
        };
        Ok(Self { engine, threads, searchers, gpu })
    }

    /// The threads, on which to call [`search`](Self::search). It fails if the system refuses them all.
    pub fn rayon(&self) -> Result<&ThreadPool, Error> {
        self.threads.all()
    }

    /// The same, with only as many started as one more piece of a job's work calls for.
    pub(crate) fn for_a_piece(&self) -> Result<&ThreadPool, Error> {
        self.threads.for_a_piece()
    }

    /// Has a thread drop what is slow to drop, if one has started.
    pub(crate) fn discard(&self, litter: impl Send + 'static) {
        if let Some(rayon) = self.threads.running() {
            rayon.spawn(move || drop(litter));
        }
    }

    /// On one of the threads, runs a piece that it has queued itself. Returns whether there was one.
    pub(crate) fn run_own_work(&self) -> bool {
        self.threads.run_own_work()
    }

    /// How many threads there are.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// The card that searches, if one does.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// The solutions found so far, also by searches still running.
    pub(crate) fn solutions(&self) -> u64 {
        self.searchers.solutions.load(Relaxed)
    }

    /// The most puzzles worth giving to one [`search`](Self::search). The scalar engines gain nothing
    /// from more, and may spend seconds on each.
    pub fn batch_size(&self) -> usize {
        match (&self.gpu, self.engine) {
            (Some(gpu), _) => gpu.batch_size(),
            (None, Engine::Lanes) => 4096,
            (None, Engine::Mrv) => 256,
            (None, Engine::Backtrack) => 32,
        }
    }

    /// Whether a batch may take so little time that handing it to a thread counts.
    pub(crate) fn is_quick_on_the_cpu(&self) -> bool {
        self.gpu.is_none() && self.engine == Engine::Lanes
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
        self.searchers
            .solutions
            .fetch_add(findings.iter().map(|finding| finding.solutions).sum(), Relaxed);
        let puzzles: Vec<Grid> = unfinished.iter().map(|&index| puzzles[index]).collect();
        let mut finished = vec![Finding::NOTHING; puzzles.len()];
        self.search_on_cpu(&puzzles, goal, &mut finished, cancel)?;
        unfinished.into_iter().zip(finished).for_each(|(index, finding)| findings[index] = finding);
        Ok(())
    }

    /// Pencil marks are always searched on the CPU.
    pub(super) fn search_marks(
        &self,
        puzzles: &[Candidates],
        goal: Goal,
        findings: &mut [Finding],
        sink: Option<Sink<'_>>,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        self.searchers
            .search(Starts::Marks(puzzles), goal, findings, sink, |_| cancel.is_cancelled())
    }

    fn search_on_cpu(
        &self,
        puzzles: &[Grid],
        goal: Goal,
        findings: &mut [Finding],
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let is_shared = goal.limit > SHARE_FROM && self.threads() > 1;
        let alone = if is_shared { Goal { limit: SHARE_FROM, ..goal } } else { goal };
        self.searchers
            .search(Starts::Givens(puzzles), alone, findings, None, |_| cancel.is_cancelled())?;
        if !is_shared {
            return Ok(());
        }
        for (puzzle, finding) in puzzles.iter().zip(findings) {
            if finding.solutions == SHARE_FROM {
                self.searchers.solutions.fetch_sub(SHARE_FROM, Relaxed);
                finding.solutions =
                    big_count::count(puzzle, goal.limit, &self.searchers, self.rayon()?, cancel)?;
            }
        }
        Ok(())
    }
}
