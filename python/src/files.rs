//! The pipeline, from a file to a file.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ninefold::{Cancel, Input, Job, Shard};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::workers::raise;

/// Taking the GIL back may mean waiting for another thread, so it is not done for every chunk.
const CALL_EVERY: Duration = Duration::from_millis(50);

/// The fields of `ninefold._files.Options`.
#[derive(FromPyObject)]
pub struct Options {
    limit: Option<u64>,
    unique: bool,
    format: String,
    column: Option<String>,
}

impl Options {
    fn job(&self) -> PyResult<Job<'static>> {
        let job = match (self.limit, self.unique) {
            (Some(limit), _) => Job::count(limit),
            (None, true) => Job::solve_unique(),
            (None, false) => Job::solve(),
        };
        let job = job.format(self.format.parse().map_err(raise)?);
        Ok(match self.column.as_deref().map(str::parse) {
            Some(Ok(column)) => job.column(column),
            None => job,
        })
    }
}

/// Returns the numbers of puzzles and of those unsolvable, multiple and invalid.
#[pyfunction]
pub fn run_file(
    py: Python<'_>,
    paths: (PathBuf, PathBuf),
    options: Options,
    shard: Option<(u64, u64)>,
    resume: bool,
    threads: usize,
    callbacks: (Py<PyAny>, Py<PyAny>),
) -> PyResult<[u64; 4]> {
    let ((input, output), (on_progress, on_notice)) = (paths, callbacks);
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
        // A mapped file that shrinks would take the interpreter with it.
        let mut job = options.job()?.mmap(false).threads(threads).resume(resume).cancel_on(&cancel);
        if let Some((part, parts)) = shard {
            job = job.shard(
                Shard::new(part, parts)
                    .ok_or_else(|| PyValueError::new_err("shard is (i, n), with i from 1 to n"))?,
            );
        }
        let mut called = Instant::now();
        let summary = job
            .on_notice(|notice| call(&|py| on_notice.call1(py, (notice.to_string(),))))
            .on_progress(|progress| {
                if called.elapsed() >= CALL_EVERY {
                    call(&|py| on_progress.call1(py, (progress.puzzles, progress.fraction)));
                    called = Instant::now();
                }
            })
            .run_to_file([Input::file(input)], output);
        let summary = exception.take().map_or_else(|| summary.map_err(raise), Err)?;
        Ok([summary.puzzles(), summary.unsolvable(), summary.multiple(), summary.invalid()])
    })
}
