//! The library's `ParallelSolver`, from arrays to arrays.

use ninefold::{Error, Grid, Outcome, Puzzle, Recipe};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::ranges::{self, RatingEnds};
use crate::rows::{Puzzles, Row, Rows, grids, new_rows, rows, with_puzzles};
use crate::workers::{raise, with_solver};

/// So few puzzles are solved sooner than a thread starts.
const FEW: usize = 16;

type Given<'py> = PyReadonlyArray2<'py, u8>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;

fn fill(rows: &mut [Row], grids: impl Iterator<Item = Result<Grid, Error>>) -> Result<(), Error> {
    rows.iter_mut().zip(grids).try_for_each(|(row, grid)| grid.map(|grid| *row = *grid.digits()))
}

/// Also gives the number of solutions found. Unless that is 1, the row is zeros.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    puzzles: Puzzles<'py>,
    unique: bool,
    threads: usize,
) -> PyResult<(Rows<'py>, Column<'py, u8>)> {
    with_puzzles!(puzzles, puzzles => solve_each(py, puzzles, unique, threads))
}

fn solve_each(
    py: Python<'_>,
    puzzles: impl ExactSizeIterator<Item: Puzzle> + Send,
    unique: bool,
    threads: usize,
) -> PyResult<(Rows<'_>, Column<'_, u8>)> {
    let mut counts = Vec::new();
    let solutions = new_rows(py, puzzles.len(), |solutions| {
        let mut solutions = solutions.iter_mut();
        let keep = |outcome: Result<Outcome, Error>| {
            let (outcome, row) = (outcome?, solutions.next());
            row.zip(outcome.solution()).into_iter().for_each(|(row, grid)| *row = *grid.digits());
            counts.push(match outcome {
                Outcome::Unsolvable => 0,
                Outcome::Solved(_) => 1,
                Outcome::Multiple => 2,
            });
            Ok(())
        };
        with_solver(py, threads, puzzles.len() <= FEW, |solver| match unique {
            true => solver.solve_unique(puzzles).try_for_each(keep),
            false => solver.solve(puzzles).try_for_each(keep),
        })
    })?;
    Ok((solutions, PyArray1::from_vec(py, counts)))
}

#[pyfunction]
pub fn count<'py>(
    py: Python<'py>,
    puzzles: Puzzles<'py>,
    limit: u64,
    threads: usize,
) -> PyResult<Column<'py, u64>> {
    let counts = with_puzzles!(puzzles, puzzles => {
        let is_quick = puzzles.len() <= FEW && limit <= 2;
        with_solver(py, threads, is_quick, |solver| solver.count(puzzles, limit).collect())?
    });
    Ok(PyArray1::from_vec(py, counts))
}

#[pyfunction]
pub fn verify<'py>(
    py: Python<'py>,
    puzzles: Puzzles<'py>,
    answers: Given<'py>,
    threads: usize,
) -> PyResult<Column<'py, bool>> {
    let answers = grids(rows(&answers)?);
    let verdicts = with_puzzles!(puzzles, puzzles => {
        with_solver(py, threads, puzzles.len() <= FEW, |solver| {
            solver.verify(puzzles.zip(answers)).map(|verdict| Ok(verdict?.is_right())).collect()
        })?
    });
    Ok(PyArray1::from_vec(py, verdicts))
}

/// The answers and the blank cells, each with how many are right.
#[pyfunction]
pub fn score(
    py: Python<'_>,
    puzzles: Puzzles<'_>,
    answers: Given<'_>,
    threads: usize,
) -> PyResult<[u64; 4]> {
    let answers = grids(rows(&answers)?);
    let score = with_puzzles!(puzzles, puzzles => {
        with_solver(py, threads, puzzles.len() <= FEW, |solver| solver.score(puzzles.zip(answers)))?
    });
    Ok([score.answers, score.right, score.blanks, score.right_blanks])
}

#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    count: usize,
    seed: u64,
    symmetry: &str,
    order: (Option<String>, Option<[usize; 2]>, Option<RatingEnds>),
    threads: usize,
) -> PyResult<Rows<'py>> {
    let (level, clues, rating) = order;
    let recipe = Recipe::new(seed).symmetry(symmetry.parse().map_err(raise)?);
    let level = level.map(|level| level.parse()).transpose().map_err(raise)?;
    let recipe = level.into_iter().fold(recipe, Recipe::level);
    let recipe = clues.map(ranges::clues).into_iter().fold(recipe, Recipe::clues);
    let recipe = rating.map(ranges::ratings).transpose()?.into_iter().fold(recipe, Recipe::rating);
    new_rows(py, count, |puzzles| {
        with_solver(py, threads, false, |solver| {
            fill(puzzles, solver.generate(recipe, count as u64))
        })
    })
}

#[pyfunction]
pub fn shuffle<'py>(
    py: Python<'py>,
    originals: Given<'py>,
    seed: u64,
    copies: usize,
    threads: usize,
) -> PyResult<Rows<'py>> {
    let originals = rows(&originals)?;
    let count = originals.len().saturating_mul(copies);
    new_rows(py, count, |shuffled| {
        with_solver(py, threads, count <= FEW, |solver| {
            fill(shuffled, solver.shuffle(grids(originals), seed, copies as u64))
        })
    })
}

#[pyfunction]
pub fn canonical<'py>(py: Python<'py>, puzzles: Given<'py>, threads: usize) -> PyResult<Rows<'py>> {
    let puzzles = rows(&puzzles)?;
    new_rows(py, puzzles.len(), |forms| {
        with_solver(py, threads, puzzles.len() <= FEW, |solver| {
            fill(forms, solver.canonical(grids(puzzles)))
        })
    })
}

/// A puzzle with no single solution gets zeros.
#[pyfunction]
pub fn minimize<'py>(
    py: Python<'py>,
    puzzles: Given<'py>,
    seed: Option<u64>,
    threads: usize,
) -> PyResult<Rows<'py>> {
    let puzzles = rows(&puzzles)?;
    new_rows(py, puzzles.len(), |minimized| {
        with_solver(py, threads, puzzles.len() <= FEW, |solver| {
            let answers = solver.minimize(grids(puzzles), seed);
            fill(minimized, answers.map(|it| Ok(it?.unwrap_or(Grid::EMPTY))))
        })
    })
}

#[pyfunction]
pub fn duplicated<'py>(
    py: Python<'py>,
    puzzles: Given<'py>,
    against: Given<'py>,
    threads: usize,
) -> PyResult<Column<'py, bool>> {
    let (puzzles, against) = (rows(&puzzles)?, rows(&against)?);
    let mask = with_solver(py, threads, puzzles.len() + against.len() <= FEW, |solver| {
        solver.duplicated(grids(puzzles), grids(against))
    })?;
    Ok(PyArray1::from_vec(py, mask))
}
