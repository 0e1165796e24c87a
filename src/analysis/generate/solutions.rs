//! Random full grids.

use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::puzzle::{CELLS_OF, Grid, Transform};
use crate::random::Random;

/// A random solution for each stream. The boxes on a diagonal cannot clash, and always have one.
pub fn random_solutions(
    randoms: &mut [Random],
    search: &mut Search<'_>,
) -> Result<Vec<Grid>, Error> {
    let starts = randoms.iter_mut().map(|random| {
        let mut grid = Grid::EMPTY;
        for cells in [18, 22, 26].map(|unit| CELLS_OF[unit]) {
            let digits = cells.into_iter().zip(random.order::<9>(1));
            digits.for_each(|(cell, digit)| grid.0[usize::from(cell)] = digit);
        }
        grid
    });
    let findings = search.run(&starts.collect::<Vec<_>>(), Goal::solve(false))?;
    let solutions = findings.iter().zip(randoms);
    Ok(solutions
        .map(|(finding, random)| Transform::random(random).apply(&finding.solution))
        .collect())
}
