//! A pool of threads and their engines, which can also share one big count.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::batch::{Finding, Goal};
use super::cuda::Gpu;
use super::searchers::Searchers;
use super::{Backend, Engine, big_count};
use crate::{Cancel, Error, Grid};

/// A count that gets this far, in a few milliseconds, starts over on all threads.
const BIG_COUNT: u64 = 1 << 16;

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
    searchers: Arc<Searchers>,
    gpu: Option<Gpu>,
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
        let searchers = Arc::new(Searchers::new(options.engine, options.backend)?);
        let pool = ThreadPoolBuilder::new().num_threads(options.threads).build();
        let pool = pool.map_err(|cause| {
            Error::Usage(format!("cannot start {} threads: {cause}", options.threads))
        })?;
        Ok(Self { options, pool, searchers, gpu })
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
        self.searchers.solutions.load(Relaxed)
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
        self.searchers
            .solutions
            .fetch_add(findings.iter().map(|finding| finding.solutions).sum(), Relaxed);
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
            return self.searchers.search(puzzles, goal, findings, |_| cancel.is_cancelled());
        }
        self.searchers.search(puzzles, Goal { limit: BIG_COUNT, ..goal }, findings, |_| {
            cancel.is_cancelled()
        })?;
        for (puzzle, finding) in puzzles.iter().zip(findings) {
            if finding.solutions == BIG_COUNT {
                self.searchers.solutions.fetch_sub(BIG_COUNT, Relaxed);
                finding.solutions =
                    big_count::count(puzzle, goal.limit, &self.searchers, &self.pool, cancel)?;
            }
        }
        Ok(())
    }
}
