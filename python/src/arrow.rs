//! Arrow's strings to rows of digits, and back, with no Python string between.

use std::sync::Arc;

use arrow_array::Array;
use arrow_array::builder::StringViewBuilder;
use arrow_array::cast::AsArray;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3_arrow::{PyArray, PyChunkedArray};

use crate::rows::{Gathered, Parsed, Reading, rows, text};

#[pyfunction]
pub fn from_arrow<'py>(
    py: Python<'py>,
    column: PyChunkedArray,
    reading: &str,
) -> PyResult<Parsed<'py>> {
    let reading = Reading::named(reading);
    let gathered = py.detach(|| {
        let mut gathered = Gathered::with_capacity(column.chunks().iter().map(Array::len).sum());
        for chunk in column.chunks() {
            chunk.as_string_view_opt()?.iter().for_each(|text| gathered.push_text(text, reading));
        }
        Some(gathered)
    });
    gathered
        .ok_or_else(|| PyTypeError::new_err("the column does not hold string views"))?
        .finish(py)
}

/// `blanks` has each row's blank character, or 0 for a row that becomes null.
#[pyfunction]
pub fn to_arrow(
    py: Python<'_>,
    grids: PyReadonlyArray2<'_, u8>,
    blanks: PyReadonlyArray1<'_, u8>,
) -> PyResult<PyArray> {
    let (rows, blanks) = (rows(&grids)?, blanks.as_slice()?);
    Ok(py.detach(|| {
        let mut strings = StringViewBuilder::with_capacity(rows.len());
        for (row, &blank) in rows.iter().zip(blanks) {
            strings.append_option(str::from_utf8(&text(row, blank)).ok().filter(|_| blank != 0));
        }
        PyArray::from_array_ref(Arc::new(strings.finish()))
    }))
}
