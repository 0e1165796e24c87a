//! Runs work with the GIL released, while the calling thread listens for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ninefold::{Cancel, Error, ParallelSolver};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyValueError};
use pyo3::prelude::*;

const LISTEN_EVERY: Duration = Duration::from_millis(50);

pub fn raise(error: Error) -> PyErr {
    match &error {
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        Error::Read { cause, .. } | Error::Write { cause, .. } => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        Error::Memory(cause) => PyMemoryError::new_err(cause.clone()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Runs `work` on a thread of its own, and raises `cancel` if a signal handler raises an exception.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    cancel: &Cancel,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, result) = mpsc::channel();
            scope.spawn(move || drop(sender.send(work())));
            loop {
                match result.recv_timeout(LISTEN_EVERY) {
                    Ok(result) => return result.map_err(raise),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| cancel.cancel())?
                    }
                    // The work panicked, and leaving the scope passes that on.
                    Err(RecvTimeoutError::Disconnected) => return Err(raise(Error::Cancelled)),
                }
            }
        })
    })
}

/// The solver of the last call that has ended: starting threads costs more than a puzzle does.
struct Spare {
    process: u32,
    threads: usize,
    solver: ParallelSolver,
}

static SPARE: Mutex<Option<Spare>> = Mutex::new(None);

fn exchange_spare(spare: Option<Spare>) -> Option<Spare> {
    let mut earlier =
        std::mem::replace(&mut *SPARE.lock().unwrap_or_else(PoisonError::into_inner), spare);
    // A forked process has none of its parent's threads, and must not even try to stop them.
    std::mem::forget(earlier.take_if(|spare| spare.process != std::process::id()));
    earlier
}

/// Lends `work` a solver that no other call is using, so that none waits for another. Work that
/// `is_quick` ends before Ctrl-C could matter.
pub fn with_solver<T: Send>(
    py: Python<'_>,
    threads: usize,
    is_quick: bool,
    work: impl FnOnce(&ParallelSolver) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let solver = match exchange_spare(None).filter(|spare| spare.threads == threads) {
        Some(spare) => spare.solver,
        None => ParallelSolver::new(threads).map_err(raise)?,
    };
    let cancel = &Cancel::new();
    let result = match is_quick {
        true => py.detach(|| work(&solver)).map_err(raise),
        false => interruptibly(py, cancel, || work(&solver.cancel_on(cancel))),
    };
    exchange_spare(Some(Spare { process: std::process::id(), threads, solver }));
    result
}
