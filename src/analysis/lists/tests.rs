use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::engine::{Pool, PoolOptions, Search};
use crate::puzzle::{CELLS, Candidates};
use crate::testing::{BRED, MINIMAL, cases, grids, random};
use crate::{Backend, Cancel, Engine, Grid, Solver};

/// Each of so many lists, and whether it was cut.
fn lists(
    mut lister: impl Lister,
    count: usize,
    engine: Engine,
    backend: Backend,
) -> Vec<(Vec<Grid>, bool)> {
    let (pool, cancel) =
        (Pool::new(PoolOptions { engine, backend, threads: 1 }).unwrap(), Cancel::new());
    let (mut findings, mut lists, mut list) = (Vec::new(), Vec::new(), Vec::new());
    while lists.len() < count {
        match lister.next(&mut Search::new(&pool, &cancel, &mut findings)).unwrap() {
            Next::Grids(grids) => list.extend(grids),
            Next::End { is_cut } => lists.push((std::mem::take(&mut list), is_cut)),
        }
    }
    lists
}

fn solutions(
    puzzles: &[Grid],
    limit: u64,
    engine: Engine,
    backend: Backend,
) -> Vec<(Vec<Grid>, bool)> {
    let lister = Solutions::new(Candidates::of_all(puzzles, &[]), limit);
    lists(lister, puzzles.len(), engine, backend)
}

/// One of our puzzles, with some cells solved, some blanked and some changed.
fn varied(seed: u64, solved: usize, blanked: usize, changed: usize) -> Grid {
    let (mut random, minimal) = (random(seed), grids(MINIMAL));
    let mut puzzle = minimal[random.below(minimal.len())];
    let solution = Solver::new().solve(&puzzle).unwrap();
    let mut cells = || random.order::<CELLS>(0).into_iter().map(usize::from);
    cells().take(solved).for_each(|cell| puzzle.0[cell] = solution.0[cell]);
    let clues = Vec::from_iter(cells().filter(|&cell| puzzle.0[cell] != 0).take(blanked));
    clues.into_iter().for_each(|cell| puzzle.0[cell] = 0);
    cells().take(changed).for_each(|cell| puzzle.0[cell] = solution.0[cell] % 9 + 1);
    puzzle
}

/// The grids with `count` more cells changed by `digits`, each as often as there are orders to do it in.
fn changed(puzzle: Grid, count: usize, digits: &dyn Fn(usize, u8) -> Vec<u8>) -> BTreeSet<Grid> {
    (0..count).fold(BTreeSet::from([puzzle]), |grids, _| {
        let places = grids.into_iter().flat_map(|grid| (0..CELLS).map(move |cell| (grid, cell)));
        let changes = places.flat_map(|(grid, cell)| {
            digits(cell, grid.0[cell]).into_iter().map(move |digit| {
                Grid(std::array::from_fn(|it| if it == cell { digit } else { grid.0[it] }))
            })
        });
        changes.collect()
    })
}

/// Tries every grid, with a plain count.
fn plain_neighbors(source: Grid, remove: usize, add: usize) -> Vec<Grid> {
    let smaller = changed(source, remove, &|_, digit| vec![0; usize::from(digit != 0)]);
    let others =
        |cell: usize, digit| (1..=9).filter(|&it| digit == 0 && it != source.0[cell]).collect();
    let mut all = Vec::from_iter(smaller.into_iter().flat_map(|it| changed(it, add, &others)));
    let mut solver = Solver::new();
    all.retain(|it| crate::puzzle::clash(it).is_none() && solver.count(it, 2) == 1);
    all.sort_unstable();
    all
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn solutions_are_those_of_the_plain_search_in_one_order(seed: u64, limit in 1..700u64) {
        let puzzles = [(0, 0), (2, 0), (1, 2), (3, 0), (1, 0)].map(|it| varied(seed + it.0 as u64, 1, it.0, it.1));
        let whole = solutions(&puzzles, u64::MAX, Engine::Lanes, Backend::Auto);
        for (puzzle, (list, is_cut)) in puzzles.iter().zip(&whole) {
            let (mut sorted, mut expected) = (list.clone(), Vec::new());
            Solver::with(Engine::Mrv, Backend::Auto).unwrap().for_each_solution(puzzle, u64::MAX, |it| expected.push(*it));
            sorted.sort_unstable();
            expected.sort_unstable();
            prop_assert!(sorted == expected && !is_cut, "{}", puzzle);
            let first = (list[..list.len().min(limit as usize)].to_vec(), list.len() as u64 > limit);
            for backend in Backend::available() {
                prop_assert!(solutions(&[*puzzle], limit, Engine::Lanes, backend) == [first.clone()]);
            }
        }
    }

    #[test]
    fn neighbors_are_those_that_trying_every_grid_finds(seed: u64, step in 0..6usize, changed in 0..2usize) {
        let (remove, add, solved) = [(1, 1, 0), (1, 1, 5), (0, 1, 0), (2, 0, 9), (0, 2, 30), (2, 1, 50)][step];
        let sources = [varied(seed, solved, 0, changed), varied(seed ^ 1, solved, 1, 0)];
        let found = lists(Neighbors::new(sources.to_vec(), remove, add), 2, Engine::Lanes, Backend::Auto);
        for (source, (mut list, _)) in sources.into_iter().zip(found) {
            list.sort_unstable();
            prop_assert!(list == plain_neighbors(source, remove, add), "{}", source);
        }
    }
}

#[test]
fn the_scalar_engines_list_too_and_backtrack_in_order() {
    let puzzles = [varied(1, 3, 4, 0)];
    let [lanes, mrv, backtrack] = [Engine::Lanes, Engine::Mrv, Engine::Backtrack]
        .map(|engine| solutions(&puzzles, u64::MAX, engine, Backend::Auto).remove(0).0);
    assert!(backtrack.len() > 100 && backtrack.is_sorted_by(|a, b| a < b), "{}", backtrack.len());
    for mut list in [lanes, mrv] {
        list.sort_unstable();
        assert!(list == backtrack);
    }
}

#[test]
fn a_search_that_has_started_again_leaves_the_right_rest() {
    let puzzles = BRED.map(|text| text.parse().unwrap());
    for (puzzle, (list, _)) in
        puzzles.iter().zip(solutions(&puzzles, 500, Engine::Lanes, Backend::Auto))
    {
        assert_eq!(BTreeSet::from_iter(&list).len() as u64, Solver::new().count(puzzle, 500));
        assert!(list.iter().all(|it| crate::puzzle::verify(puzzle, it).is_ok()));
    }
}

#[test]
fn a_puzzle_with_too_few_clues_or_blanks_has_no_neighbors() {
    let full = Solver::new().solve(&Grid::EMPTY).unwrap();
    for (source, remove, add) in [(Grid::EMPTY, 1, 1), (grids(MINIMAL)[0], 60, 1), (full, 1, 60)] {
        let found =
            lists(Neighbors::new(vec![source], remove, add), 1, Engine::Lanes, Backend::Auto);
        assert_eq!(found, [(vec![], false)]);
    }
}
