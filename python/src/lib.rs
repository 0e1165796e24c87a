//! The native half of the Python package. It takes arrays of shape (N, 81); the rest is in Python.

mod arrays;
mod arrow;
mod commands;
mod fields;
mod files;
mod lists;
mod lock;
mod ranges;
mod rows;
mod strings;
mod workers;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::arrays::{
        canonical, count, duplicated, generate, minimize, score, shuffle, solve, verify,
    };
    #[pymodule_export]
    use super::arrow::{from_arrow, to_arrow};
    #[pymodule_export]
    use super::fields::fields;
    #[pymodule_export]
    use super::files::{read_file, run_file};
    #[pymodule_export]
    use super::lists::Lists;
    #[pymodule_export]
    use super::lock::Lock;
    #[pymodule_export]
    use super::strings::{from_strings, to_strings};
}
