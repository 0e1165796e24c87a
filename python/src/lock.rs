//! A lock on a file, which Python's library has only for one system at a time.

use std::fs::{File, TryLockError};
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pyclass]
pub struct Lock(File);

#[pymethods]
impl Lock {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        let file = File::options().append(true).create(true).open(&path)?;
        // Where the file system has no locks, go on without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let folder = path.parent().unwrap_or(&path).display();
            return Err(PyValueError::new_err(format!("{folder} is in use by another job")));
        }
        Ok(Self(file))
    }

    fn release(&self) {
        _ = self.0.unlock();
    }
}
