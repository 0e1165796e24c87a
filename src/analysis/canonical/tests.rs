use super::lines::{Lines, ORDERS_OF_THREE};
use super::*;
use crate::Solver;
use crate::puzzle::{CELLS, Transform};
use crate::random::Random;
use crate::testing::{EASY, HARD, MINIMAL, grids, random, scattered};

/// Tries all 3,359,232 arrangements, each only as far as it ties with the best.
fn by_brute_force(grid: &Grid) -> Grid {
    let order = |number: usize| -> [usize; 9] {
        let pick =
            |place: usize| ORDERS_OF_THREE[number / 6_usize.pow(place as u32) % 6].map(usize::from);
        std::array::from_fn(|at| 3 * pick(3)[at / 3] + pick(at / 3)[at % 3])
    };
    let (orders, mut best) = (Vec::from_iter((0..1296).map(order)), [u8::MAX; CELLS]);
    for (down, across) in [(9, 1), (1, 9)] {
        for (rows, columns) in
            orders.iter().flat_map(|rows| orders.iter().map(move |it| (rows, it)))
        {
            let (mut names, mut named, mut is_better) = ([0; 10], 0, false);
            for (cell, best) in best.iter_mut().enumerate() {
                let digit = usize::from(grid.0[rows[cell / 9] * down + columns[cell % 9] * across]);
                if digit != 0 && names[digit] == 0 {
                    named += 1;
                    names[digit] = named;
                }
                if !is_better && names[digit] > *best {
                    break;
                }
                is_better |= names[digit] < *best;
                *best = names[digit];
            }
        }
    }
    Grid(best)
}

fn drawn(digit: impl Fn(usize, usize) -> usize) -> Grid {
    Grid(std::array::from_fn(|cell| digit(cell / 9, cell % 9) as u8))
}

fn symmetric() -> Vec<Grid> {
    vec![
        drawn(|row, column| 1 + (3 * row + row / 3 + column) % 9),
        drawn(|row, column| 1 + (row + column) % 9),
        drawn(|row, column| 1 + (row + column) % 3 + (row / 3 + column / 3) % 3 * 3),
        drawn(|row, _| 1 + row),
        drawn(|row, column| 1 + row % 3 * 3 + column % 3),
        drawn(|row, column| usize::from(row == column)),
        drawn(|row, column| usize::from(row == column) * (1 + row)),
        drawn(|row, column| usize::from(row != column)),
        drawn(|row, column| usize::from(row < 3) * (1 + (3 * row + column) % 9)),
    ]
}

/// One of each kind in turn: puzzles, solutions, sparse grids, and clashing ones.
fn varied(count: usize, random: &mut Random) -> Vec<Grid> {
    let puzzles = [EASY, MINIMAL, HARD].map(grids);
    let grid = |number: usize| {
        let puzzle = puzzles[number % 3][number / 7 % 500];
        let mut grid = Solver::new().solve(&puzzle).unwrap();
        match number % 7 {
            0 => grid = puzzle,
            1 => {}
            2 => (0..1 + random.below(20)).for_each(|_| grid.0[random.below(CELLS)] = 0),
            3 => grid = scattered(1 + random.below(16), random),
            4 => {
                grid = puzzle;
                (0..3).for_each(|_| grid.0[random.below(CELLS)] = random.below(10) as u8);
            }
            5 => {
                let (least, most) = (random.below(2), 2 + random.below(8));
                grid.0.fill_with(|| (least + random.below(most)) as u8);
            }
            _ => {
                grid = symmetric()[random.below(9)];
                (0..random.below(4)).for_each(|_| grid.0[random.below(CELLS)] = 0);
            }
        }
        grid
    };
    (0..count).map(grid).collect()
}

#[test]
fn it_is_the_smallest_of_all_arrangements() {
    for grid in [varied(35, &mut random(1)), symmetric()].concat() {
        assert_eq!(grid.canonical(), by_brute_force(&grid), "{grid}");
    }
    assert_eq!(Grid::EMPTY.canonical(), Grid::EMPTY);
    assert_eq!(Grid([7; CELLS]).canonical(), Grid([1; CELLS]));
}

#[test]
fn equivalents_agree_and_so_do_the_searches() {
    let (mut canonizer, random) = (Canonizer::default(), &mut random(2));
    for (number, grid) in varied(3500, random).into_iter().enumerate() {
        let canonical = canonizer.canonical(&grid);
        for equivalent in [canonical, Transform::random(random).apply(&grid)] {
            assert_eq!(canonizer.canonical(&equivalent), canonical, "{grid}");
        }
        // The search for repeats takes any grid, though it is slow on a full one.
        if number < 1000 || number % 7 != 1 {
            assert_eq!(canonizer.repeats.run(&Lines::of(&grid)), canonical, "{grid}");
        }
    }
}
