//! Grids as the rows of a NumPy array of shape (N, 81).

use ninefold::Grid;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

pub const CELLS: usize = 81;

pub type Row = [u8; CELLS];
pub type Rows<'py> = Bound<'py, PyArray2<u8>>;

pub fn rows<'a>(array: &'a PyReadonlyArray2<'_, u8>) -> PyResult<&'a [Row]> {
    Ok(array.as_slice()?.as_chunks().0)
}

/// Python has checked the digits. Should another thread spoil a row since, it gets no solution.
pub fn grids(rows: &[Row]) -> impl Iterator<Item = Grid> {
    rows.iter().filter_map(|row| Grid::from_digits(*row).or_else(|| Grid::from_digits([1; CELLS])))
}

/// A row as text.
pub fn text(row: &Row, blank: u8) -> Row {
    row.map(|cell| if cell == 0 { blank } else { b'0' + cell })
}

/// Grids as they were read: rows, with zeros for each that is bad; which those are; and the first one's
/// index and fault.
pub type Parsed<'py> = (Rows<'py>, Bound<'py, PyArray1<bool>>, Option<(usize, String)>);

/// Gathers what will be [`Parsed`].
#[derive(Default)]
pub struct Gathered {
    cells: Vec<u8>,
    is_bad: Vec<bool>,
    first_fault: Option<(usize, String)>,
}

impl Gathered {
    pub fn with_capacity(count: usize) -> Self {
        Self { cells: Vec::with_capacity(count * CELLS), ..Self::default() }
    }

    /// An item that is missing has no fault to tell of.
    pub fn push(&mut self, grid: Result<Grid, Option<String>>) {
        self.cells.extend_from_slice(grid.as_ref().unwrap_or(&Grid::EMPTY).digits());
        self.is_bad.push(grid.is_err());
        if let Err(Some(fault)) = grid {
            self.first_fault.get_or_insert((self.is_bad.len() - 1, fault));
        }
    }

    /// With `extract`, `text` may be free text with a grid in it.
    pub fn push_text(&mut self, text: Option<&str>, extract: bool) {
        self.push(match text {
            None => Err(None),
            Some(text) if extract => {
                Grid::extract(text).ok_or_else(|| Some("no full grid in the text".into()))
            }
            Some(text) => {
                text.parse().map_err(|error: ninefold::ParseGridError| Some(error.to_string()))
            }
        });
    }

    pub fn finish(self, py: Python<'_>) -> PyResult<Parsed<'_>> {
        let rows = PyArray1::from_vec(py, self.cells).reshape([self.is_bad.len(), CELLS])?;
        Ok((rows, PyArray1::from_vec(py, self.is_bad), self.first_fault))
    }
}

/// A new array of `count` rows, which `fill` writes.
pub fn new_rows<'py>(
    py: Python<'py>,
    count: usize,
    fill: impl FnOnce(&mut [Row]) -> PyResult<()>,
) -> PyResult<Rows<'py>> {
    // By way of Python, so that a size beyond memory is a MemoryError.
    let array: Rows<'py> =
        py.import("numpy")?.call_method1("zeros", ((count, CELLS), "uint8"))?.cast_into()?;
    fill(array.readwrite().as_slice_mut()?.as_chunks_mut().0)?;
    Ok(array)
}
