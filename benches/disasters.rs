//! The slowest single puzzles among a million random sparse grids, or among the lines of the file
//! that `DISASTERS_FILE` names. None should take 10 ms.

use std::hint::black_box;
use std::time::{Duration, Instant};

use ninefold::{Grid, Solver};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

/// From 8 to 24 givens that do not clash.
fn sparse_grid(random: &mut Pcg64Mcg) -> Grid {
    let (mut digits, mut missing) = ([0; 81], 8 + random.next_u32() % 17);
    while missing > 0 {
        let (cell, digit) = (random.next_u32() as usize % 81, 1 + (random.next_u32() % 9) as u8);
        let sees = |other: usize| {
            other / 9 == cell / 9
                || other % 9 == cell % 9
                || (other / 27, other % 9 / 3) == (cell / 27, cell % 9 / 3)
        };
        if digits[cell] == 0 && !(0..81).any(|other| digits[other] == digit && sees(other)) {
            (digits[cell], missing) = (digit, missing - 1);
        }
    }
    Grid::from_digits(digits).expect("digits are at most 9")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut random = Pcg64Mcg::new(9);
    let puzzles: Vec<Grid> = match std::env::var_os("DISASTERS_FILE") {
        Some(path) => {
            std::fs::read_to_string(path)?.lines().map(str::parse).collect::<Result<_, _>>()?
        }
        None => (0..1_000_000).map(|_| sparse_grid(&mut random)).collect(),
    };
    let mut solver = Solver::new();
    for (job, limit) in [("solve", 1), ("count to 2", 2)] {
        let mut time = |puzzle: &Grid| {
            let start = Instant::now();
            black_box(solver.count(puzzle, limit));
            start.elapsed()
        };
        // A slow run is repeated, to tell a slow puzzle from a busy machine.
        let mut least_time = |puzzle: &Grid| match time(puzzle) {
            quick if quick < Duration::from_micros(100) => quick,
            slow => slow.min(time(puzzle)).min(time(puzzle)),
        };
        let mut times: Vec<(Duration, Grid)> =
            puzzles.iter().map(|puzzle| (least_time(puzzle), *puzzle)).collect();
        times.sort_unstable();
        println!("{job}, the slowest of {}:", times.len());
        times.iter().rev().take(3).for_each(|(time, puzzle)| println!("{time:>10.2?}  {puzzle}"));
    }
    Ok(())
}
