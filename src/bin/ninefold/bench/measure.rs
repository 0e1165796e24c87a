//! Decides what to time, and times it all in alternating rounds.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::machine::Machine;
use super::record::{BenchRecord, Measurement, Scope, Setup, VERSION};
use super::suite::Workload;
use super::trial;
use ninefold::internals::{Pool, PoolOptions};
use ninefold::{Backend, Cancel, Engine, Error};

/// Bounds the temporary files, at 82 bytes a puzzle.
const MOST_PUZZLES_IN_A_FILE: usize = 1 << 20;

pub struct Options {
    pub label: Option<String>,
    pub quick: bool,
    pub pin: bool,
    pub backend: Backend,
    /// 0 for all.
    pub threads: usize,
}

enum Runner {
    Search { pool: Arc<Pool>, block: usize },
    File { input: PathBuf, count: usize },
}

/// `progress` hears the share that is done, and `warn` of what is left out.
pub fn measure(
    mut workloads: Vec<Workload>,
    options: &Options,
    cancel: &Cancel,
    progress: impl Fn(f64),
    warn: impl Fn(&str),
) -> Result<BenchRecord> {
    let backend =
        if options.backend == Backend::Cuda { Backend::Auto } else { options.backend }.resolved();
    let start_pool = |engine, backend, threads| {
        start_pool(PoolOptions { engine, backend, threads }, options.pin)
    };
    let all = start_pool(Engine::Lanes, backend, options.threads)?;
    let gpu = match options.backend {
        Backend::Cuda => Some(start_pool(Engine::Lanes, Backend::Cuda, options.threads)?),
        Backend::Auto => start_pool(Engine::Lanes, Backend::Cuda, options.threads).ok(),
        _ => None,
    };
    let signatures = workloads
        .iter_mut()
        .map(|workload| workload.answer(&all, cancel))
        .collect::<Result<Vec<_>>>()?;

    // Every workload on one thread and on all; the last one also in every other way.
    let (threads, last) = (all.threads(), workloads.len() - 1);
    let mut plan: Vec<(Setup, Runner)> = Vec::new();
    let mut add = |workload, solver: &str, pool: &Arc<Pool>| {
        let setup = Setup {
            workload,
            scope: Scope::Search,
            solver: solver.into(),
            threads: pool.threads(),
        };
        let block = if solver == Engine::Mrv.to_string() { 16 } else { pool.batch_size() };
        if plan.iter().all(|(planned, _)| *planned != setup) {
            plan.push((setup, Runner::Search { pool: pool.clone(), block }));
        }
    };
    let one = start_pool(Engine::Lanes, backend, 1)?;
    for workload in 0..workloads.len() {
        [&one, &all].into_iter().for_each(|pool| add(workload, &backend.to_string(), pool));
        gpu.iter().for_each(|pool| add(workload, &Backend::Cuda.to_string(), pool));
    }
    for some in (1..usize::BITS).map(|power| 1 << power).take_while(|&some| some < threads) {
        add(last, &backend.to_string(), &start_pool(Engine::Lanes, backend, some)?);
    }
    for other in Backend::available() {
        add(last, &other.to_string(), &start_pool(Engine::Lanes, other, 1)?);
    }
    add(last, &Engine::Mrv.to_string(), &start_pool(Engine::Mrv, Backend::Auto, 1)?);

    let (rounds, total) = if options.quick { (7, 4.5) } else { (25, 48.0) };
    let trials = plan.len() + workloads.len() * threads.min(2);
    let time = Duration::from_secs_f64(total / (rounds + 1) as f64 / trials as f64)
        .min(Duration::from_millis(250));
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut measurements: Vec<Measurement> = Vec::new();
    // Round 0 warms up, and sizes each file by the speed of its search.
    for round in 0..=rounds {
        let mut index = 0;
        while let Some((setup, runner)) = plan.get(index) {
            progress((round as f64 + index as f64 / trials as f64) / (rounds + 1) as f64);
            if cancel.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            let (setup, workload) = (setup.clone(), &workloads[setup.workload]);
            let sample = match runner {
                Runner::Search { pool, block } => trial::search(workload, pool, *block, time)?,
                Runner::File { input, count } => {
                    Some(trial::file(workload, input, *count, backend, setup.threads)?)
                }
            };
            let Some(sample) = sample else {
                warn(&format!(
                    "{} is too slow on {} to be measured, and is left out",
                    setup.solver, workload.name
                ));
                plan.remove(index);
                measurements.retain(|measurement| measurement.setup != setup);
                continue;
            };
            if round > 0 {
                measurements[index].samples.push(sample);
            } else {
                if setup.scope == Scope::Search
                    && setup.solver == backend.to_string()
                    && [1, threads].contains(&setup.threads)
                {
                    // However many threads search, writing takes its 50 ns a puzzle or so.
                    let count = ((time.as_secs_f64() / (1.0 / sample + 50e-9)) as usize)
                        .clamp(1, MOST_PUZZLES_IN_A_FILE);
                    let input = folder.path().join(format!("{index}.txt"));
                    crate::report_file::write(&input, workload.input_text(count))?;
                    plan.push((
                        Setup { scope: Scope::File, ..setup.clone() },
                        Runner::File { input, count },
                    ));
                }
                measurements.push(Measurement { setup, samples: Vec::new() });
            }
            index += 1;
        }
    }

    let machine = Machine::this(gpu.and_then(|pool| Some(pool.gpu()?.name())));
    Ok(BenchRecord {
        ninefold_bench: VERSION,
        label: options.label.clone().unwrap_or_else(|| machine.cpu.clone()),
        ninefold: env!("CARGO_PKG_VERSION").into(),
        compiler: env!("NINEFOLD_COMPILER").into(),
        debug_build: cfg!(debug_assertions),
        quick: options.quick,
        pinned: options.pin,
        threads,
        backend: backend.to_string(),
        machine,
        workloads: signatures,
        measurements,
    })
}

fn start_pool(options: PoolOptions, pin: bool) -> Result<Arc<Pool>> {
    let pool = Pool::new(options)?;
    if pin {
        let cores = core_affinity::get_core_ids().unwrap_or_default();
        let pin_thread = |index: usize| {
            cores
                .iter()
                .cycle()
                .nth(index)
                .is_some_and(|&core| core_affinity::set_for_current(core))
        };
        let pinned = pool.rayon().broadcast(|thread| pin_thread(thread.index()));
        anyhow::ensure!(!pinned.contains(&false), "this system does not let threads be pinned");
    }
    Ok(Arc::new(pool))
}
