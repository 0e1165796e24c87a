//! The functions on grids in memory.

use ninefold::internals::{self, Crew, Finding, Goal, Level, Recipe, Symmetry, Transform};
use ninefold::{Cancel, Error, Grid};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::workers::{crew, raise, run};

pub const CELLS: usize = 81;
/// So few puzzles are solved sooner than another thread wakes.
const FEW: usize = 16;

pub type Row = [u8; CELLS];
pub type Rows<'py> = Bound<'py, PyArray2<u8>>;
type Counts<'py> = Bound<'py, PyArray1<u64>>;

pub fn rows<'a>(array: &'a PyReadonlyArray2<'_, u8>) -> PyResult<&'a [Row]> {
    Ok(array.as_slice()?.as_chunks().0)
}

/// A new array of `count` rows, which `fill` writes.
pub fn new_rows<'py>(
    py: Python<'py>,
    count: usize,
    fill: impl FnOnce(&mut [Row]) -> PyResult<()>,
) -> PyResult<Rows<'py>> {
    // By way of Python, so that a size beyond memory is a MemoryError.
    let array: Rows<'py> =
        py.import("numpy")?.call_method1("zeros", ((count, CELLS), "uint8"))?.cast_into()?;
    fill(array.readwrite().as_slice_mut()?.as_chunks_mut().0)?;
    Ok(array)
}

/// Python has checked the digits, but another thread may have changed them since.
pub fn grid(row: &Row) -> Result<Grid, Error> {
    Grid::from_digits(*row).ok_or_else(|| Error::Input("the array changed during the call".into()))
}

fn unless_cancelled(cancel: &Cancel) -> Result<(), Error> {
    if cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
}

/// Enough blocks to keep every thread busy to the end.
fn block_size(crew: &Crew, count: usize, largest: usize) -> usize {
    count.div_ceil(8 * crew.pool().current_num_threads()).clamp(1, largest)
}

/// Writes what `keep` makes of each puzzle's finding.
fn search<T: Send>(
    py: Python<'_>,
    puzzles: &[Row],
    goal: Goal,
    threads: usize,
    results: &mut [T],
    keep: impl Fn(&Finding, &mut T) + Sync,
) -> PyResult<()> {
    let crew = &*crew(threads)?;
    let search_block = |(grids, findings): &mut (Vec<Grid>, Vec<Finding>),
                        puzzles: &[Row],
                        results: &mut [T],
                        cancel: &Cancel| {
        grids.clear();
        puzzles.iter().try_for_each(|row| grid(row).map(|grid| grids.push(grid)))?;
        findings.resize(grids.len(), Finding::NOTHING);
        crew.search(grids, goal, findings, cancel)?;
        findings.iter().zip(results).for_each(|(finding, result)| keep(finding, result));
        Ok(())
    };
    if puzzles.len() <= FEW && goal.limit <= 2 {
        return py
            .detach(|| search_block(&mut Default::default(), puzzles, results, &Cancel::new()))
            .map_err(raise);
    }
    let block = block_size(crew, puzzles.len(), crew.batch_size());
    let blocks = puzzles.par_chunks(block).zip(results.par_chunks_mut(block));
    // Buffers are kept for a few blocks, and the blocks stay few enough to share out evenly.
    let blocks = blocks.with_max_len(4);
    run(py, crew, |cancel| {
        blocks.try_for_each_init(Default::default, |buffers, (puzzles, results)| {
            search_block(buffers, puzzles, results, cancel)
        })
    })
}

/// Also gives the number of solutions found. Unless that is 1, the row is zeros.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    puzzles: PyReadonlyArray2<'py, u8>,
    unique: bool,
    threads: usize,
) -> PyResult<(Rows<'py>, Bound<'py, PyArray1<u8>>)> {
    let (puzzles, mut counts) = (rows(&puzzles)?, Vec::new());
    let solutions = new_rows(py, puzzles.len(), |solutions| {
        counts.resize(solutions.len(), 0);
        let mut results: Vec<(&mut Row, &mut u8)> = solutions.iter_mut().zip(&mut counts).collect();
        search(
            py,
            puzzles,
            Goal::solve(unique),
            threads,
            &mut results,
            |finding, (solution, count)| {
                **count = finding.solutions as u8;
                if finding.solutions == 1 {
                    **solution = *finding.solution.digits();
                }
            },
        )
    })?;
    Ok((solutions, PyArray1::from_vec(py, counts)))
}

#[pyfunction]
pub fn count<'py>(
    py: Python<'py>,
    puzzles: PyReadonlyArray2<'py, u8>,
    limit: u64,
    threads: usize,
) -> PyResult<Counts<'py>> {
    let puzzles = rows(&puzzles)?;
    let mut counts = vec![0; puzzles.len()];
    search(py, puzzles, Goal::count(limit), threads, &mut counts, |finding, count| {
        *count = finding.solutions
    })?;
    Ok(PyArray1::from_vec(py, counts))
}

#[pyfunction]
pub fn verify<'py>(
    py: Python<'py>,
    puzzles: PyReadonlyArray2<'py, u8>,
    answers: PyReadonlyArray2<'py, u8>,
    threads: usize,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let pairs = rows(&puzzles)?.par_iter().zip(rows(&answers)?).with_min_len(FEW);
    let mut verdicts = vec![false; pairs.len()];
    run(py, &*crew(threads)?, |cancel| {
        pairs.zip(&mut verdicts).try_for_each(|((puzzle, answer), verdict)| {
            let puzzle = grid(puzzle)?;
            *verdict = Grid::from_digits(*answer)
                .is_some_and(|answer| internals::verify(&puzzle, &answer).is_ok());
            unless_cancelled(cancel)
        })
    })?;
    Ok(PyArray1::from_vec(py, verdicts))
}

/// The same puzzles as `ninefold generate` makes from this seed.
#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    count: usize,
    seed: u64,
    level: &str,
    symmetry: &str,
    threads: usize,
) -> PyResult<Rows<'py>> {
    let level = match level {
        "easy" => Level::Easy,
        "minimal" => Level::Minimal,
        "hard" => Level::Hard,
        _ => {
            return Err(PyValueError::new_err(format!(
                "level is easy, minimal or hard, not {level:?}"
            )));
        }
    };
    let symmetry = match symmetry {
        "none" => Symmetry::None,
        "rotation" => Symmetry::Rotation,
        "mirror" => Symmetry::Mirror,
        "diagonal" => Symmetry::Diagonal,
        _ => {
            return Err(PyValueError::new_err(format!(
                "symmetry is none, rotation, mirror or diagonal, not {symmetry:?}"
            )));
        }
    };
    let (recipe, crew) = (Recipe { seed, level, symmetry }, &*crew(threads)?);
    let block = block_size(crew, count, recipe.batch_size());
    new_rows(py, count, |puzzles| {
        run(py, crew, |cancel| {
            puzzles.par_chunks_mut(block).with_max_len(1).enumerate().try_for_each(
                |(number, rows)| {
                    let first = (number * block) as u64;
                    let puzzles =
                        recipe.generate(first..first + rows.len() as u64, crew, cancel)?;
                    rows.iter_mut().zip(puzzles).for_each(|(row, puzzle)| *row = *puzzle.digits());
                    unless_cancelled(cancel)
                },
            )
        })
    })
}

/// The same equivalents as `ninefold shuffle` makes of a file with just these lines.
#[pyfunction]
pub fn shuffle<'py>(
    py: Python<'py>,
    grids: PyReadonlyArray2<'py, u8>,
    seed: u64,
    copies: usize,
    threads: usize,
) -> PyResult<Rows<'py>> {
    let grids = rows(&grids)?;
    new_rows(py, grids.len().saturating_mul(copies), |shuffled| {
        run(py, &*crew(threads)?, |cancel| {
            shuffled.par_iter_mut().with_min_len(FEW).enumerate().try_for_each(|(index, row)| {
                let (line, copy) = (index / copies, index % copies);
                *row = *Transform::seeded(seed, 0, line as u64, copy as u64)
                    .apply(&grid(&grids[line])?)
                    .digits();
                unless_cancelled(cancel)
            })
        })
    })
}
