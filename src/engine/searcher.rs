//! One thread's engine, with the memory that it works in.

use fearless_simd::Level;

use super::request::{Request, Stopped};
use super::scalar::{self, Backtrack, Mrv};
use super::{Backend, lanes};
use crate::error::Error;
use crate::names::names;

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// One puzzle in each vector lane: by far the fastest.
    #[default]
    Lanes,
    /// The classic bitmask search that fills the blank with the fewest candidates.
    Mrv,
    /// Blanks in reading order, digits from 1 up. Slow, but it gives the lexicographically smallest
    /// solution.
    Backtrack,
}

names!(Engine as "an engine" { Lanes => "lanes", Mrv => "mrv", Backtrack => "backtrack" });

pub enum Searcher {
    Lanes(Level, lanes::Memory),
    Mrv,
    Backtrack,
}

impl Searcher {
    pub fn new(engine: Engine, backend: Backend) -> Result<Self, Error> {
        match (engine, backend) {
            (Engine::Lanes, _) => Ok(Self::Lanes(backend.require()?, lanes::Memory::new())),
            (Engine::Mrv, Backend::Auto) => Ok(Self::Mrv),
            (Engine::Backtrack, Backend::Auto) => Ok(Self::Backtrack),
            _ => Err(Error::Usage(format!(
                "the {backend} back end is for the lanes engine, not {}",
                engine.name()
            ))),
        }
    }

    /// Allocates nothing.
    pub fn search(&mut self, request: &mut Request<'_>) -> Result<(), Stopped> {
        match self {
            Self::Lanes(level, memory) => lanes::search_at(*level, memory, request),
            Self::Mrv => scalar::search::<Mrv>(request),
            Self::Backtrack => scalar::search::<Backtrack>(request),
        }
    }
}
