//! Stands in for the GPU in a build without the `cuda` feature. No value of it can exist.

use super::request::{Finding, Goal};
use crate::error::Error;
use crate::puzzle::Grid;

pub enum Gpu {}

impl Gpu {
    pub const MOST_THREADS: usize = 1;

    pub fn open(_streams: usize) -> Result<Self, Error> {
        Err(Error::Backend(
            "the cuda back end needs ninefold's `cuda` feature, which this build lacks".into(),
        ))
    }

    #[cfg(feature = "internals")]
    pub fn name(&self) -> String {
        match *self {}
    }

    pub fn batch_size(&self) -> usize {
        match *self {}
    }

    pub fn search(&self, _: &[Grid], _: Goal, _: &mut [Finding]) -> Result<Vec<usize>, Error> {
        match *self {}
    }
}
