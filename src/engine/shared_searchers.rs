//! Engines for any number of threads, and a running total of the solutions that they find.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::request::{Finding, Goal, Request, Sink, Starts, Stopped};
use super::searcher::Searcher;
use super::{Backend, Engine};
use crate::error::Error;
use crate::stash::Stash;

pub struct SharedSearchers {
    engine: Engine,
    backend: Backend,
    idle: Stash<Searcher>,
    pub solutions: AtomicU64,
}

impl SharedSearchers {
    pub fn new(engine: Engine, backend: Backend) -> Result<Self, Error> {
        let idle = Stash::default();
        idle.put(Searcher::new(engine, backend)?);
        Ok(Self { engine, backend, idle, solutions: AtomicU64::new(0) })
    }

    /// Searches on the calling thread. `stop` hears of new solutions, and its `true` cancels.
    pub fn search(
        &self,
        puzzles: Starts<'_>,
        goal: Goal,
        findings: &mut [Finding],
        mut sink: Option<Sink<'_>>,
        stop: impl Fn(u64) -> bool,
    ) -> Result<(), Error> {
        let mut searcher =
            self.idle.take().map_or_else(|| Searcher::new(self.engine, self.backend), Ok)?;
        let mut watch = |solutions| {
            self.solutions.fetch_add(solutions, Relaxed);
            if stop(solutions) { Err(Stopped) } else { Ok(()) }
        };
        let result = watch(0).and_then(|()| {
            let request = Request::new(puzzles, goal, findings, &mut watch);
            searcher.search(&mut Request { sink: sink.as_mut().map(Sink::reborrow), ..request })
        });
        self.idle.put(searcher);
        result.map_err(|Stopped| Error::Cancelled)
    }
}
