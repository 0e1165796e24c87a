//! Looks for the single puzzles on which the search does worst.
//!
//! By default it times a million random sparse grids, or the lines of the file that `DISASTERS_FILE`
//! names. None should take 10 ms. With `DISASTERS_CLIMB=SECONDS` it breeds grids that need many
//! guesses instead, from the same starts, and fails if one needs over 5,000.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use ninefold::internals::{Finding, Goal, Pool, PoolOptions};
use ninefold::{Cancel, Grid, Solver};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

const JOBS: [(&str, u64); 2] = [("solve", 1), ("count to 2", 2)];
const MOST_GUESSES: u64 = 5000;
const PARENTS: usize = 16;
const CHILDREN: usize = 256;
/// Generations with no new record after which a family is given up.
const PATIENCE: usize = 150;

fn below(bound: usize, random: &mut Pcg64Mcg) -> usize {
    random.next_u32() as usize % bound
}

/// Adds a given that clashes with none, unless the one that it draws would.
fn add_given(digits: &mut [u8; 81], random: &mut Pcg64Mcg) -> bool {
    let (cell, digit) = (below(81, random), 1 + below(9, random) as u8);
    let sees = |other: usize| {
        other / 9 == cell / 9
            || other % 9 == cell % 9
            || (other / 27, other % 9 / 3) == (cell / 27, cell % 9 / 3)
    };
    let fits = digits[cell] == 0 && !(0..81).any(|other| digits[other] == digit && sees(other));
    if fits {
        digits[cell] = digit;
    }
    fits
}

/// `grid` less about `removed` of its givens, and with `added` new ones.
fn changed(grid: &Grid, removed: usize, added: usize, random: &mut Pcg64Mcg) -> Grid {
    let mut digits = *grid.digits();
    let givens: Vec<usize> = (0..81).filter(|&cell| digits[cell] != 0).collect();
    (0..removed.min(givens.len())).for_each(|_| digits[givens[below(givens.len(), random)]] = 0);
    for _ in 0..added {
        (0..1000).any(|_| add_given(&mut digits, random));
    }
    Grid::from_digits(digits).expect("digits are at most 9")
}

fn time(puzzles: &[Grid]) {
    let mut solver = Solver::new();
    for (job, limit) in JOBS {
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
}

/// The most guesses that one family reaches by `deadline`, and the grid that needs them.
fn climb_family(
    starts: &[Grid],
    guesses: impl Fn(&[Grid]) -> Vec<u64>,
    deadline: Instant,
    random: &mut Pcg64Mcg,
) -> (u64, Grid) {
    let mut children: Vec<Grid> =
        (0..CHILDREN).map(|_| starts[below(starts.len(), random)]).collect();
    let (mut parents, mut barren) = (vec![(0, Grid::EMPTY)], 0);
    while barren < PATIENCE && Instant::now() < deadline {
        let record = parents[0].0;
        parents.extend(guesses(&children).into_iter().zip(children.iter().copied()));
        parents.sort_unstable_by(|a, b| b.cmp(a));
        parents.dedup();
        parents.truncate(PARENTS);
        barren = if parents[0].0 > record { 0 } else { barren + 1 };
        for child in &mut children {
            let (_, parent) = &parents[below(parents.len(), random)];
            *child = changed(parent, below(3, random), below(3, random), random);
        }
    }
    parents[0]
}

fn climb(starts: &[Grid], time: Duration, random: &mut Pcg64Mcg) -> Result<(), Box<dyn Error>> {
    let pool = Pool::new(PoolOptions { threads: 1, ..PoolOptions::default() })?;
    for (job, limit) in JOBS {
        let guesses = |grids: &[Grid]| {
            let mut findings = vec![Finding::NOTHING; grids.len()];
            let searched = pool.search(grids, Goal::count(limit), &mut findings, &Cancel::new());
            searched.expect("nothing cancels it");
            findings.iter().map(|finding| finding.guesses).collect()
        };
        let (deadline, mut records) = (Instant::now() + time / JOBS.len() as u32, Vec::new());
        while Instant::now() < deadline {
            records.push(climb_family(starts, guesses, deadline, random));
        }
        records.sort_unstable_by(|a, b| b.cmp(a));
        println!("{job}, the most guesses in {} families:", records.len());
        records.iter().take(3).for_each(|(guesses, grid)| println!("{guesses:>10}  {grid}"));
        if records.iter().any(|&(guesses, _)| guesses > MOST_GUESSES) {
            return Err(format!("a grid needs over {MOST_GUESSES} guesses").into());
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let random = &mut Pcg64Mcg::new(9);
    let puzzles: Vec<Grid> = match std::env::var_os("DISASTERS_FILE") {
        Some(path) => {
            std::fs::read_to_string(path)?.lines().map(str::parse).collect::<Result<_, _>>()?
        }
        None => (0..1_000_000)
            .map(|_| changed(&Grid::EMPTY, 0, 8 + below(17, random), random))
            .collect(),
    };
    match std::env::var("DISASTERS_CLIMB") {
        Ok(seconds) => climb(&puzzles, Duration::from_secs(seconds.parse()?), random)?,
        Err(_) => time(&puzzles),
    }
    Ok(())
}
