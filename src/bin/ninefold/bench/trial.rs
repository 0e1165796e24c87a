//! One timed run, with its answers checked outside the time.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{RecvTimeoutError, bounded};

use super::suite::Workload;
use ninefold::internals::{Finding, Pool};
use ninefold::{Backend, Cancel, Error, Grid, Input, Job};

/// Puzzles a second, with every thread of `pool` searching blocks of `block` puzzles for `time`.
/// `None` if one block takes so long that the run is given up, as under `mrv` it may.
pub fn search(
    workload: &Workload,
    pool: &Pool,
    block: usize,
    time: Duration,
) -> Result<Option<f64>> {
    let (next_block, give_up) = (AtomicUsize::new(0), Cancel::new());
    let time_thread = || -> Result<f64> {
        let (mut findings, mut puzzles) = (vec![Finding::NOTHING; block], Vec::<Grid>::new());
        let (start, mut busy, mut done) = (Instant::now(), Duration::ZERO, 0);
        while done == 0 || start.elapsed() < time {
            let first = next_block.fetch_add(block, Relaxed) % workload.puzzles.len();
            puzzles.clear();
            puzzles.extend(
                workload.puzzles[first..].iter().chain(workload.puzzles.iter().cycle()).take(block),
            );
            let before = Instant::now();
            pool.search(&puzzles, workload.goal(), &mut findings, &give_up)?;
            busy += before.elapsed();
            done += block;
            workload.check(first, &findings)?;
        }
        // A GPU goes on with other threads' work while one checks, so there all of the time counts.
        Ok(done as f64 / if pool.gpu().is_some() { start.elapsed() } else { busy }.as_secs_f64())
    };
    let rates = std::thread::scope(|scope| {
        let (_running, ended) = bounded::<()>(0);
        let give_up = &give_up;
        scope.spawn(move || {
            (ended.recv_timeout(time + Duration::from_secs(20)) == Err(RecvTimeoutError::Timeout))
                .then(|| give_up.cancel())
        });
        pool.rayon().broadcast(|_| time_thread())
    });
    match rates.into_iter().sum::<Result<f64>>() {
        Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => Ok(None),
        total => total.map(Some),
    }
}

/// Puzzles a second from `input`, which has `count` of the workload's, to a new file beside it.
pub fn file(
    workload: &Workload,
    input: &Path,
    count: usize,
    backend: Backend,
    threads: usize,
) -> Result<f64> {
    let output = input.with_extension("out");
    let job = if workload.unique { Job::solve_unique() } else { Job::solve() };
    let job = job.backend(backend).threads(threads);
    let start = Instant::now();
    job.run_to_file([Input::file(input)], &output)?;
    let time = start.elapsed();
    let answers = fs::read(&output).and_then(|answers| fs::remove_file(&output).map(|()| answers));
    workload.check_text(count, &answers.context("cannot read back a temporary file")?)?;
    Ok(count as f64 / time.as_secs_f64())
}
