use proptest::prelude::*;

use super::*;
use crate::engine::Goal;
use crate::puzzle::CELLS;
use crate::testing::{MINIMAL, SPARSE, cases, grids, random, with_search};
use crate::{Backend, Engine, Grid, Solver};

fn is_unique(puzzle: &Grid) -> bool {
    Solver::with(Engine::Mrv, Backend::Auto).unwrap().count(puzzle, 2) == 1
}

fn without(mut puzzle: Grid, cells: &[usize]) -> Grid {
    cells.iter().for_each(|&cell| puzzle.0[cell] = 0);
    puzzle
}

/// One of our minimal puzzles with up to so many more clues, and its solution.
fn padded(seed: u64, more: usize) -> [Grid; 2] {
    let (mut random, minimal) = (random(seed), grids(MINIMAL));
    let mut puzzle = minimal[random.below(minimal.len())];
    let solution = Solver::new().solve(&puzzle).unwrap();
    for cell in random.order::<CELLS>(0).into_iter().take(more).map(usize::from) {
        puzzle.0[cell] = solution.0[cell];
    }
    [puzzle, solution]
}

fn minimality(puzzles: &[Grid]) -> Vec<bool> {
    with_search(|search| {
        let findings = search.run(puzzles, Goal::solve(true)).unwrap().to_vec();
        are_minimal(puzzles, &findings, search).unwrap()
    })
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn minimal_is_one_solution_and_no_clue_to_spare(seed: u64) {
        let [puzzle, _] = padded(seed, 0);
        let first = puzzle.0.iter().position(|&digit| digit != 0).unwrap();
        let mut clashing = puzzle;
        clashing.0[first ^ 1] = puzzle.0[first];
        let puzzles = [puzzle, padded(seed, 1)[0], padded(seed, 3)[0], without(puzzle, &[first]), clashing];
        let expected = puzzles.map(|it| {
            is_unique(&it) && (0..CELLS).all(|cell| it.0[cell] == 0 || !is_unique(&without(it, &[cell])))
        });
        prop_assert_eq!(minimality(&puzzles), expected);
    }

    #[test]
    fn trimming_takes_each_pair_that_can_go(seed: u64, more in 0..=CELLS, in_pairs: bool) {
        let [puzzle, solution] = padded(seed, if in_pairs { CELLS } else { more });
        let pairs = random(seed).order::<CELLS>(0).map(usize::from).map(|it| [it, if in_pairs { 80 - it } else { it }]);
        let expected = pairs.iter().fold(puzzle, |it, pair| Some(without(it, pair)).filter(is_unique).unwrap_or(it));
        let drafts = [(Draft::new(&puzzle, &solution), pairs.into_iter())];
        prop_assert_eq!(with_search(|search| trimmed(drafts, search)).unwrap(), [expected]);
    }
}

#[test]
fn many_clues_need_no_search() {
    let (mut clues, mut settled) = (0, 0);
    for puzzle in &grids(MINIMAL)[..200] {
        let draft = Draft::new(puzzle, &Solver::new().solve(puzzle).unwrap());
        clues += puzzle.clues();
        settled += draft.clues().filter(|&clue| draft.is_plainly_needed(clue)).count();
    }
    assert!(3 * settled > clues, "{settled} of {clues}");
    assert!(minimality(&[grids(MINIMAL), grids(SPARSE)].concat()).into_iter().all(|it| it));
}

#[test]
fn a_long_list_keeps_each_answer_in_its_place() {
    let (mut puzzles, mut solver) = (grids(MINIMAL), Solver::new());
    puzzles.iter_mut().step_by(3).for_each(|puzzle| *puzzle = solver.solve(puzzle).unwrap());
    assert!(minimality(&puzzles).into_iter().eq((0..2000).map(|index| index % 3 != 0)));
}
