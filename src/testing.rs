//! Grids for the unit tests.

use crate::cancel::Cancel;
use crate::engine::{FreeDigits, Pool, PoolOptions, Search};
use crate::puzzle::{CELLS, Grid};
use crate::random::Random;

pub const EASY: &str = include_str!("../data/easy.txt");
pub const MINIMAL: &str = include_str!("../data/minimal.txt");
pub const SPARSE: &str = include_str!("../data/sparse.txt");
pub const HARD: &str = include_str!("../data/hard.txt");

/// Grids that hill-climbing has bred against the search. Without restarts the first takes 95,454 guesses.
pub const BRED: [&str; 3] = [
    "2..3.....3....2....5.......5........4.2........12.4.....3........4.5..1.....1....",
    "2..3.....3.........5.....2153....1.24.2........1..4.....3.2......4.5.......41....",
    "4........6.......15..9..7..8..1....9.......8.....................1.........56.4.8",
];

pub fn grids(text: &str) -> Vec<Grid> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

pub fn random(seed: u64) -> Random {
    Random::new(seed, [0; 3])
}

pub fn pool(threads: usize) -> Pool {
    Pool::new(PoolOptions { threads, ..PoolOptions::default() }).unwrap()
}

pub fn with_search<T>(work: impl FnOnce(&mut Search<'_>) -> T) -> T {
    work(&mut Search::new(&pool(1), &Cancel::new(), &mut Vec::new()))
}

/// Random givens that do not clash.
pub fn scattered(givens: usize, random: &mut Random) -> Grid {
    let mut state = FreeDigits::new(&Grid::EMPTY).unwrap();
    for cell in random.order::<CELLS>(0).into_iter().take(givens).map(usize::from) {
        let mut candidates = state.candidates(cell);
        if let Some(digit) = candidates.nth(random.below(candidates.size().into())) {
            state.place(cell, digit);
        }
    }
    *state.grid()
}

/// Proptest's settings, with a fixed seed so that every run tries the same cases.
pub fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(9);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
