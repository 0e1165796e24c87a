//! Grids as the rows of a NumPy array of shape (N, 81).

use ninefold::Grid;
use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray2};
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
