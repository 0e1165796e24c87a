//! Runs work on all cores with the GIL released, while the calling thread listens for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use ninefold::internals::{Crew, CrewOptions};
use ninefold::{Cancel, Error};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

const LISTEN_EVERY: Duration = Duration::from_millis(50);

pub fn raise(error: Error) -> PyErr {
    match &error {
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        Error::Read { cause, .. } | Error::Write { cause, .. } => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// The threads of the last call, if they suit and are idle: starting them costs more than a puzzle
/// does. Calls at the same time get threads of their own, so that none waits for another.
pub fn crew(threads: usize) -> PyResult<Arc<Crew>> {
    static LAST: Mutex<Option<(u32, usize, Arc<Crew>)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    // A forked process has none of its parent's threads, and must not even try to stop them.
    std::mem::forget(last.take_if(|(process, ..)| *process != std::process::id()));
    if let Some((_, size, crew)) = &*last
        && *size == threads
        && Arc::strong_count(crew) == 1
    {
        return Ok(crew.clone());
    }
    let crew =
        Arc::new(Crew::new(CrewOptions { threads, ..CrewOptions::default() }).map_err(raise)?);
    *last = Some((std::process::id(), threads, crew.clone()));
    Ok(crew)
}

/// Runs `work` in the crew's pool, and cancels it if a signal handler raises an exception.
pub fn run<T: Send>(
    py: Python<'_>,
    crew: &Crew,
    work: impl FnOnce(&Cancel) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let cancel = &Cancel::new();
    py.detach(|| {
        crew.pool().in_place_scope(|scope| {
            let (sender, result) = mpsc::channel();
            scope.spawn(move |_| drop(sender.send(work(cancel))));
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
