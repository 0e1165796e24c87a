use std::ops::Range;

use super::*;
use crate::Solver;
use crate::engine::FreeDigits;
use crate::engine::{Goal, Search};
use crate::puzzle::CELLS;
use crate::puzzle::{CELLS_OF, Transform};
use crate::testing::{HARD, SPARSE, grids, pool, random, with_search};
use crate::{Cancel, Grid};

const SYMMETRIES: [Symmetry; 4] =
    [Symmetry::None, Symmetry::Rotation, Symmetry::Mirror, Symmetry::Diagonal];

fn make(recipe: Recipe, numbers: Range<u64>) -> Vec<Grid> {
    with_search(|search| recipe.make(numbers, &Default::default(), search)).unwrap()
}

fn generate(level: Level, symmetry: Symmetry, numbers: Range<u64>) -> Vec<Grid> {
    let puzzles = make(Recipe::new(7).level(level).symmetry(symmetry), numbers);
    for puzzle in &puzzles {
        assert_eq!(
            Solver::with(crate::Engine::Mrv, crate::Backend::Auto).unwrap().count(puzzle, 2),
            1,
            "{puzzle}"
        );
        assert!(
            (0..CELLS)
                .map(|cell| symmetry.pair(cell))
                .all(|[a, b]| (puzzle.0[a] == 0) == (puzzle.0[b] == 0)),
            "{puzzle}"
        );
    }
    puzzles
}

fn falls_to_singles(puzzle: &Grid) -> bool {
    let mut state = FreeDigits::new(puzzle).unwrap();
    loop {
        let naked = state.blanks().find(|&cell| state.candidates(cell).size() == 1);
        let naked = naked.map(|cell| (cell, state.candidates(cell).next().unwrap()));
        let hidden = CELLS_OF
            .iter()
            .flat_map(|unit| (1..=9).map(move |digit| (unit, digit)))
            .find_map(|(unit, digit)| {
                let places: Vec<usize> = state
                    .blanks()
                    .filter(|&cell| {
                        unit.contains(&(cell as u8)) && state.candidates(cell).has(digit)
                    })
                    .collect();
                (places.len() == 1).then(|| (places[0], digit))
            });
        match naked.or(hidden) {
            Some((cell, digit)) => state.place(cell, digit),
            None => return state.blanks().next().is_none(),
        }
    }
}

fn mean_guesses(puzzles: &[Grid]) -> u64 {
    let mut random = random(1);
    let equivalents: Vec<Grid> = puzzles
        .iter()
        .cycle()
        .take(2000)
        .map(|puzzle| Transform::random(&mut random).apply(puzzle))
        .collect();
    Search::new(&pool(1), &Cancel::new(), &mut Vec::new())
        .run(&equivalents, Goal::count(2))
        .unwrap()
        .iter()
        .map(|finding| finding.guesses)
        .sum::<u64>()
        / 2000
}

#[test]
fn easy_puzzles_fall_to_singles() {
    assert!(!falls_to_singles(&grids(HARD)[0]));
    for puzzle in SYMMETRIES.into_iter().flat_map(|symmetry| generate(Level::Easy, symmetry, 0..20))
    {
        assert!(
            falls_to_singles(&puzzle) && puzzle.0.iter().filter(|&&digit| digit == 0).count() > 35,
            "{puzzle}"
        );
    }
}

#[test]
fn minimal_puzzles_have_nothing_to_spare() {
    let mut solver = Solver::new();
    for symmetry in SYMMETRIES {
        for puzzle in generate(Level::Minimal, symmetry, 0..30) {
            for clue in (0..CELLS).filter(|&cell| puzzle.0[cell] != 0) {
                let mut fewer = puzzle;
                symmetry.pair(clue).into_iter().for_each(|cell| fewer.0[cell] = 0);
                assert_eq!(solver.count(&fewer, 2), 2, "{puzzle}");
            }
        }
    }
}

#[test]
fn hard_puzzles_need_many_guesses_however_they_are_turned() {
    for symmetry in [Symmetry::None, Symmetry::Rotation] {
        assert!(mean_guesses(&generate(Level::Hard, symmetry, 0..1)) >= climb::HARD * 8 / 10);
    }
}

#[test]
fn a_puzzle_depends_only_on_its_seed_and_number() {
    let all = generate(Level::Minimal, Symmetry::None, 0..40);
    assert_eq!(generate(Level::Minimal, Symmetry::None, 17..19), all[17..19]);
    assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), all.len());
}

/// Also run on emulated CPUs, to show that a seed gives the same puzzles everywhere.
#[test]
fn the_random_stream_is_pinned() {
    assert_eq!(make(Recipe::new(2), 0..50), grids(crate::testing::MINIMAL)[..50]);
}

#[test]
fn the_suite_is_as_described() {
    assert!(
        grids(SPARSE)
            .iter()
            .all(|puzzle| puzzle.0.iter().filter(|&&digit| digit != 0).count() <= 21)
    );
    assert!(mean_guesses(&grids(HARD)) >= climb::HARD);

    // For two lines of a band, or of a stack, the cycle lengths of the map from one's digits to the
    // other's survive any transform. Solutions that differ in them are not equivalent.
    let mut solver = Solver::new();
    let invariant = |puzzle: &Grid| {
        let solution = solver.solve(puzzle).unwrap();
        let line = |unit: usize| CELLS_OF[unit].map(|cell| solution.0[usize::from(cell)]);
        let cycles = |a: [u8; 9], b: [u8; 9]| {
            let next = |digit: &u8| Some(b[a.iter().position(|other| other == digit)?]);
            let mut lengths = a.map(|start| {
                std::iter::successors(Some(start), next).skip(1).position(|digit| digit == start)
            });
            lengths.sort_unstable();
            lengths
        };
        let mut bands: [_; 6] = std::array::from_fn(|band| {
            let mut pairs =
                [0, 1, 2].map(|i| cycles(line(3 * band + i), line(3 * band + (i + 1) % 3)));
            pairs.sort_unstable();
            pairs
        });
        bands.sort_unstable();
        bands
    };
    assert_eq!(
        grids(HARD).iter().map(invariant).collect::<std::collections::HashSet<_>>().len(),
        500
    );
}
