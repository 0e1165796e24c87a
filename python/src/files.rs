//! Files: read into an array, or run through the pipeline to another file.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ninefold::{Cancel, Error, Input, Puzzles, Shard};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::commands::{Counts, Options};
use crate::rows::{Gathered, Parsed};
use crate::workers::{interruptibly, raise};

/// Taking the GIL back may mean waiting for another thread, so it is not done for every chunk.
const CALL_EVERY: Duration = Duration::from_millis(50);

/// The fields of `ninefold._files.Run`.
#[derive(FromPyObject)]
pub struct Run {
    inputs: Vec<PathBuf>,
    output: Option<PathBuf>,
    member: Option<String>,
    shard: Option<(u64, u64)>,
    resume: bool,
    threads: usize,
}

fn input(path: PathBuf, member: Option<&str>) -> Input {
    member.into_iter().fold(Input::file(path), Input::member)
}

/// It stops at the first invalid record, unless it is to `read_on`.
#[pyfunction]
pub fn read_file<'py>(
    py: Python<'py>,
    path: PathBuf,
    column: Option<&str>,
    member: Option<&str>,
    read_on: bool,
) -> PyResult<Parsed<'py>> {
    let cancel = &Cancel::new();
    let gathered = interruptibly(py, cancel, || {
        let (puzzles, mut gathered) =
            (Puzzles::new(input(path, member)).cancel_on(cancel), Gathered::default());
        for puzzle in column.into_iter().flat_map(str::parse).fold(puzzles, Puzzles::column) {
            gathered.push(match puzzle {
                Err(Error::Invalid(fault)) if read_on => Err(Some(fault)),
                other => Ok(other?),
            });
        }
        Ok(gathered)
    });
    gathered?.finish(py)
}

/// Returns the numbers of puzzles and of those unsolvable, multiple and invalid, and the job's own totals.
#[pyfunction]
pub fn run_file(
    py: Python<'_>,
    options: Py<PyAny>,
    run: Run,
    on_progress: Py<PyAny>,
    on_notice: Py<PyAny>,
) -> PyResult<([u64; 4], Counts)> {
    py.detach(|| {
        let (cancel, exception) = (Cancel::new(), RefCell::new(None));
        let call = |callback: &dyn Fn(Python<'_>) -> PyResult<Py<PyAny>>| {
            if !cancel.is_cancelled()
                && let Err(raised) =
                    Python::attach(|py| py.check_signals().and_then(|()| callback(py)))
            {
                exception.replace(Some(raised));
                cancel.cancel();
            }
        };
        let (job, counting) = Python::attach(|py| options.extract::<Options<'_>>(py)?.job())?;
        // A mapped file that shrinks would take the interpreter with it.
        let mut job = job.mmap(false).threads(run.threads).resume(run.resume).cancel_on(&cancel);
        if let Some((part, parts)) = run.shard {
            job = job.shard(
                Shard::new(part, parts)
                    .ok_or_else(|| PyValueError::new_err("shard is (i, n), with i from 1 to n"))?,
            );
        }
        let mut called = Instant::now();
        let job = job
            .on_notice(|notice| call(&|py| on_notice.call1(py, (notice.to_string(),))))
            .on_progress(|progress| {
                if called.elapsed() >= CALL_EVERY {
                    call(&|py| on_progress.call1(py, (progress.puzzles, progress.fraction)));
                    called = Instant::now();
                }
            });
        let inputs = run.inputs.into_iter().map(|path| input(path, run.member.as_deref()));
        let summary = match run.output {
            Some(output) => job.run_to_file(inputs, output),
            None => job.run(inputs, std::io::sink()),
        };
        let summary = exception.take().map_or_else(|| summary.map_err(raise), Err)?;
        Ok((
            [summary.puzzles(), summary.unsolvable(), summary.multiple(), summary.invalid()],
            counting(),
        ))
    })
}
