//! Lists of grids with no bound, which Python takes a block at a time.

use std::sync::{Mutex, PoisonError};

use ninefold::{Cancel, Error, Grid, ParallelSolver};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::rows::{CELLS, Puzzles, Rows, grids, rows, with_puzzles};
use crate::workers::{interruptibly, raise};

type Items = Box<dyn Iterator<Item = Result<(usize, Grid), Error>> + Send>;

/// It has threads of its own, since other calls may come between its blocks.
#[pyclass(frozen)]
pub struct Lists {
    items: Mutex<Option<Items>>,
    cancel: Cancel,
    process: u32,
}

impl Lists {
    fn new(
        threads: usize,
        start: impl FnOnce(&ParallelSolver) -> Result<Items, Error>,
    ) -> PyResult<Self> {
        let cancel = Cancel::new();
        let items = ParallelSolver::new(threads).and_then(|it| start(&it.cancel_on(&cancel)));
        Ok(Self {
            items: Mutex::new(Some(items.map_err(raise)?)),
            cancel,
            process: std::process::id(),
        })
    }

    /// A forked process has none of its parent's threads.
    fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }
}

#[pymethods]
impl Lists {
    #[staticmethod]
    fn solutions(puzzles: Puzzles<'_>, limit: u64, threads: usize) -> PyResult<Self> {
        with_puzzles!(puzzles, puzzles => {
            Self::new(threads, |it| Ok(Box::new(it.solutions(Vec::from_iter(puzzles), limit))))
        })
    }

    #[staticmethod]
    fn neighbors(
        sources: PyReadonlyArray2<'_, u8>,
        remove: usize,
        add: usize,
        threads: usize,
    ) -> PyResult<Self> {
        let sources = Vec::from_iter(grids(rows(&sources)?));
        Self::new(threads, |it| Ok(Box::new(it.neighbors(sources, remove, add)?)))
    }

    /// The next `count` grids, or as many as are left, after the indices of their puzzles.
    fn take<'py>(&self, py: Python<'py>, count: usize) -> PyResult<(Vec<usize>, Rows<'py>)> {
        if self.is_inherited() {
            return Err(PyRuntimeError::new_err("this list belongs to the process that began it"));
        }
        let (indices, grids): (Vec<usize>, Vec<Grid>) = interruptibly(py, &self.cancel, || {
            let mut items = self.items.lock().unwrap_or_else(PoisonError::into_inner);
            items.iter_mut().flatten().take(count).collect()
        })?;
        let cells = Vec::from_iter(grids.iter().map(|grid| *grid.digits())).into_flattened();
        Ok((indices, PyArray1::from_vec(py, cells).reshape([grids.len(), CELLS])?))
    }
}

impl Drop for Lists {
    fn drop(&mut self) {
        if self.is_inherited() {
            std::mem::forget(std::mem::take(&mut self.items));
        }
    }
}
