//! Python's strings to rows of digits, and back.

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::rows::{Gathered, Parsed, Reading, rows, text};

/// These loops need the GIL, so they listen for Ctrl-C themselves.
const LISTEN_EVERY: usize = 1 << 16;

/// `as_text` makes a string of any other item, or `None` of one that is missing.
#[pyfunction]
pub fn from_strings<'py>(
    items: &Bound<'py, PyList>,
    as_text: &Bound<'py, PyAny>,
    reading: &str,
) -> PyResult<Parsed<'py>> {
    let (mut gathered, reading) = (Gathered::with_capacity(items.len()), Reading::named(reading));
    for (index, item) in items.iter().enumerate() {
        let item = if item.is_instance_of::<PyString>() { item } else { as_text.call1((item,))? };
        let text = item.cast::<PyString>().ok().map(|text| text.to_string_lossy());
        gathered.push_text(text.as_deref(), reading);
        if index % LISTEN_EVERY == 0 {
            items.py().check_signals()?;
        }
    }
    gathered.finish(items.py())
}

/// `blanks` has each row's blank character, or 0 for a row that becomes `None`.
#[pyfunction]
pub fn to_strings<'py>(
    py: Python<'py>,
    grids: PyReadonlyArray2<'py, u8>,
    blanks: PyReadonlyArray1<'py, u8>,
) -> PyResult<Bound<'py, PyList>> {
    let strings = PyList::empty(py);
    for (index, (row, &blank)) in rows(&grids)?.iter().zip(blanks.as_slice()?).enumerate() {
        strings.append(
            (blank != 0).then(|| PyString::from_bytes(py, &text(row, blank))).transpose()?,
        )?;
        if index % LISTEN_EVERY == 0 {
            py.check_signals()?;
        }
    }
    Ok(strings)
}
