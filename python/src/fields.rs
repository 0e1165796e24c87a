//! Rows of facts, as columns for Python.

use ninefold::{Fact, Fields, Grid};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::rows::{CELLS, grids, rows};
use crate::workers::{raise, with_solver};

/// Each has zeros, NaN or `None` where a puzzle has no value.
enum Column {
    Grids(Vec<u8>),
    Numbers(Vec<f64>),
    Words(Vec<Option<&'static str>>),
}

impl Column {
    fn push(&mut self, fact: Fact) {
        match (self, fact) {
            (Self::Grids(cells), Fact::Grid(grid)) => cells.extend(grid.digits()),
            (Self::Grids(cells), _) => cells.extend(Grid::EMPTY.digits()),
            (Self::Numbers(numbers), Fact::Integer(number)) => numbers.push(number as f64),
            (Self::Numbers(numbers), Fact::Float(number)) => numbers.push(number),
            (Self::Numbers(numbers), Fact::Boolean(truth)) => numbers.push(truth.into()),
            (Self::Numbers(numbers), _) => numbers.push(f64::NAN),
            (Self::Words(words), Fact::Word(word)) => words.push(Some(word)),
            (Self::Words(words), _) => words.push(None),
        }
    }
}

/// `kinds` has `grid`, `word` or `number` for each of `names`.
#[pyfunction]
pub fn fields<'py>(
    py: Python<'py>,
    puzzles: PyReadonlyArray2<'py, u8>,
    names: &str,
    kinds: Vec<String>,
    limit: u64,
    threads: usize,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (puzzles, fields) = (rows(&puzzles)?, names.parse::<Fields>().map_err(raise)?.limit(limit));
    let mut columns = Vec::from_iter(kinds.iter().map(|kind| match &**kind {
        "grid" => Column::Grids(Vec::new()),
        "word" => Column::Words(Vec::new()),
        _ => Column::Numbers(Vec::new()),
    }));
    with_solver(py, threads, false, |solver| {
        solver.fields(grids(puzzles), fields)?.try_for_each(|row| {
            row.map(|row| columns.iter_mut().zip(row).for_each(|(column, fact)| column.push(fact)))
        })
    })?;
    let object = |column| match column {
        Column::Grids(cells) => {
            PyArray1::from_vec(py, cells).reshape([puzzles.len(), CELLS])?.into_bound_py_any(py)
        }
        Column::Numbers(numbers) => PyArray1::from_vec(py, numbers).into_bound_py_any(py),
        Column::Words(words) => words.into_bound_py_any(py),
    };
    columns.into_iter().map(object).collect()
}
