//! Grids as the rows of a NumPy array of shape (N, 81), and pencil marks as rows of masks.

use ninefold::{Candidates, Grid, ParseGridError};
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

pub const CELLS: usize = 81;

pub type Row = [u8; CELLS];
pub type Rows<'py> = Bound<'py, PyArray2<u8>>;

/// Puzzles that may be pencil marks. The type of the array tells.
#[derive(FromPyObject)]
pub enum Puzzles<'py> {
    Givens(PyReadonlyArray2<'py, u8>),
    Marks(PyReadonlyArray2<'py, u16>),
}

/// `with_puzzles!(given, puzzles => …)` names an iterator over either kind.
macro_rules! with_puzzles {
    ($given:expr, $puzzles:ident => $body:expr) => {
        match &$given {
            $crate::rows::Puzzles::Givens(array) => {
                let $puzzles = $crate::rows::grids($crate::rows::rows(array)?);
                $body
            }
            $crate::rows::Puzzles::Marks(array) => {
                let $puzzles = $crate::rows::marks($crate::rows::rows(array)?);
                $body
            }
        }
    };
}
pub(crate) use with_puzzles;

pub fn rows<'a, T: Element>(array: &'a PyReadonlyArray2<'_, T>) -> PyResult<&'a [[T; CELLS]]> {
    Ok(array.as_slice()?.as_chunks().0)
}

/// Python has checked the digits. Should another thread spoil a row since, it gets no solution.
pub fn grids(rows: &[Row]) -> impl ExactSizeIterator<Item = Grid> {
    let clashing = Grid::from_digits([1; CELLS]).expect("1 is a digit");
    rows.iter().map(move |row| Grid::from_digits(*row).unwrap_or(clashing))
}

pub fn marks(rows: &[[u16; CELLS]]) -> impl ExactSizeIterator<Item = Candidates> {
    let none = Candidates::from_masks([0; CELLS]).expect("0 is a mask");
    rows.iter().map(move |row| Candidates::from_masks(*row).unwrap_or(none))
}

/// A row as text.
pub fn text(row: &Row, blank: u8) -> Row {
    row.map(|cell| if cell == 0 { blank } else { b'0' + cell })
}

/// What to take a text for.
#[derive(Clone, Copy)]
pub enum Reading {
    Grid,
    /// A grid or pencil marks.
    Puzzle,
    /// Free text with a grid in it.
    Prose,
}

impl Reading {
    pub fn named(name: &str) -> Self {
        match name {
            "puzzle" => Self::Puzzle,
            "prose" => Self::Prose,
            _ => Self::Grid,
        }
    }
}

/// Grids as they were read: rows, with zeros for each that is bad, or masks if any is pencil marks; which
/// are bad; and the first one's index and fault.
pub type Parsed<'py> = (Bound<'py, PyAny>, Bound<'py, PyArray1<bool>>, Option<(usize, String)>);

/// Gathers what will be [`Parsed`].
#[derive(Default)]
pub struct Gathered {
    cells: Vec<u8>,
    /// With the index of the row that each stands in for.
    marked: Vec<(usize, Candidates)>,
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

    pub fn push_text(&mut self, text: Option<&str>, reading: Reading) {
        let Some(text) = text else { return self.push(Err(None)) };
        let grid = match reading {
            Reading::Grid => text.parse().map_err(|error: ParseGridError| error.to_string()),
            Reading::Puzzle => text.parse().or_else(|_| {
                let marks = text.parse().map_err(|error: ParseGridError| error.to_string())?;
                self.marked.push((self.is_bad.len(), marks));
                Ok(Grid::EMPTY)
            }),
            Reading::Prose => Grid::extract(text).ok_or_else(|| "no full grid in the text".into()),
        };
        self.push(grid.map_err(Some));
    }

    pub fn finish(self, py: Python<'_>) -> PyResult<Parsed<'_>> {
        let shape = [self.is_bad.len(), CELLS];
        let rows = if self.marked.is_empty() {
            PyArray1::from_vec(py, self.cells).reshape(shape)?.into_any()
        } else {
            let grids = grids(self.cells.as_chunks().0);
            let mut masks = Vec::from_iter(grids.map(|grid| *Candidates::of(&grid).masks()));
            self.marked.iter().for_each(|(index, marks)| masks[*index] = *marks.masks());
            PyArray1::from_vec(py, masks.into_flattened()).reshape(shape)?.into_any()
        };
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
