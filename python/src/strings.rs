//! Python's strings to rows of digits, and back.

use ninefold::Grid;
use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::rows::{Row, Rows, new_rows, rows};

/// These loops need the GIL, so they listen for Ctrl-C themselves.
const LISTEN_EVERY: usize = 1 << 16;

fn parse(item: &Bound<'_, PyAny>) -> Result<Grid, String> {
    let text = item.cast::<PyString>().map_err(|_| format!("{item:?} is not a string"))?;
    text.to_str()
        .map_err(|error| error.to_string())?
        .parse()
        .map_err(|error: ninefold::ParseGridError| error.to_string())
}

/// A malformed item raises an error that calls it `noun`. With no noun, it becomes a row of zeros.
#[pyfunction]
pub fn from_strings<'py>(
    py: Python<'py>,
    items: &Bound<'py, PyList>,
    noun: Option<&str>,
) -> PyResult<Rows<'py>> {
    new_rows(py, items.len(), |rows| {
        for (index, (item, row)) in items.iter().zip(rows).enumerate() {
            match (parse(&item), noun) {
                (Ok(grid), _) => *row = *grid.digits(),
                (Err(cause), Some(noun)) => {
                    return Err(PyValueError::new_err(format!("{noun} at index {index}: {cause}")));
                }
                (Err(_), None) => {}
            }
            if index % LISTEN_EVERY == 0 {
                py.check_signals()?;
            }
        }
        Ok(())
    })
}

/// `blanks` has each row's blank character. Without them, a row of zeros becomes `None`.
#[pyfunction]
pub fn to_strings<'py>(
    py: Python<'py>,
    grids: PyReadonlyArray2<'py, u8>,
    blanks: Option<&[u8]>,
) -> PyResult<Bound<'py, PyList>> {
    let text = |row: &Row, blank: u8| {
        let mut text = *row;
        text.iter_mut().for_each(|cell| *cell = if *cell == 0 { blank } else { b'0' + *cell });
        PyString::from_bytes(py, &text)
    };
    let strings = PyList::empty(py);
    for (index, row) in rows(&grids)?.iter().enumerate() {
        match blanks {
            None if row[0] == 0 => strings.append(py.None())?,
            None => strings.append(text(row, b'.')?)?,
            Some(blanks) => strings.append(text(row, blanks[index])?)?,
        }
        if index % LISTEN_EVERY == 0 {
            py.check_signals()?;
        }
    }
    Ok(strings)
}
