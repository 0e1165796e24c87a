//! What to time, and on which threads.

use std::sync::Arc;

use anyhow::Result;

use super::cores::{Kind, pin};
use super::record::{Scope, Setup};
use ninefold::internals::{Pool, PoolOptions};
use ninefold::{Backend, Engine};

pub struct Plan<'a> {
    /// The CPU's back end for the scores.
    pub backend: Backend,
    pub all: Arc<Pool>,
    pub gpu: Option<Arc<Pool>>,
    /// Empty unless threads are pinned.
    kinds: &'a [Kind],
}

impl<'a> Plan<'a> {
    /// `threads` is 0 for all.
    pub fn new(asked: Backend, threads: usize, kinds: &'a [Kind]) -> Result<Self> {
        let backend = if asked == Backend::Cuda { Backend::Auto } else { asked }.resolved();
        let start = |backend| start_pool(Engine::Lanes, backend, threads, kinds);
        let gpu = match asked {
            Backend::Cuda => Some(start(Backend::Cuda)?),
            Backend::Auto => start(Backend::Cuda).ok(),
            _ => None,
        };
        Ok(Self { backend, all: start(backend)?, gpu, kinds })
    }

    /// Every workload on one thread, on all, on the GPU and on each kind of core. The last workload also
    /// on some threads, and with every other solver.
    pub fn searches(&self, workloads: usize) -> Result<Vec<(Setup, Arc<Pool>)>> {
        let lanes = |backend, threads| start_pool(Engine::Lanes, backend, threads, self.kinds);
        let name = || self.backend.to_string();
        let mut ways =
            vec![(name(), None, lanes(self.backend, 1)?), (name(), None, self.all.clone())];
        ways.extend(self.gpu.clone().map(|pool| (Backend::Cuda.to_string(), None, pool)));
        for kind in self.kinds.chunks(1).filter(|_| self.kinds.len() > 1) {
            let pool = start_pool(Engine::Lanes, self.backend, 1, kind)?;
            ways.push((name(), Some(kind[0].name.clone()), pool));
        }

        let for_every_workload = ways.len();
        let powers = (1..usize::BITS).map(|power| 1 << power);
        for some in powers.take_while(|&some| some < self.all.threads()) {
            ways.push((name(), None, lanes(self.backend, some)?));
        }
        for other in Backend::available() {
            ways.push((other.to_string(), None, lanes(other, 1)?));
        }
        let mrv = start_pool(Engine::Mrv, Backend::Auto, 1, self.kinds)?;
        ways.push((Engine::Mrv.to_string(), None, mrv));

        let mut searches: Vec<(Setup, Arc<Pool>)> = Vec::new();
        for workload in 0..workloads {
            let count = if workload + 1 == workloads { ways.len() } else { for_every_workload };
            for (solver, core, pool) in ways.iter().take(count).cloned() {
                let setup =
                    Setup { workload, scope: Scope::Search, solver, threads: pool.threads(), core };
                if searches.iter().all(|(planned, _)| *planned != setup) {
                    searches.push((setup, pool));
                }
            }
        }
        Ok(searches)
    }
}

fn start_pool(engine: Engine, backend: Backend, threads: usize, on: &[Kind]) -> Result<Arc<Pool>> {
    let pool = Pool::new(PoolOptions { engine, backend, threads })?;
    let cores: Vec<_> = on.iter().flat_map(|kind| kind.cores.iter().copied()).collect();
    if !cores.is_empty() {
        pin(&pool, &cores)?;
    }
    Ok(Arc::new(pool))
}
