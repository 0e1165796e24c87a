//! Takes clues away, in random order, for as long as one solution remains.

use super::solutions::random_solutions;
use super::symmetry::Symmetry;
use crate::analysis::minimal::{Draft, trimmed};
use crate::engine::Search;
use crate::error::Error;
use crate::puzzle::{CELLS, Grid};
use crate::random::Random;

fn pairs(symmetry: Symmetry, random: &mut Random) -> impl Iterator<Item = [usize; 2]> + use<> {
    let cells = random.order::<CELLS>(0).into_iter();
    cells.map(move |cell| symmetry.pair(cell.into())).filter(|[cell, partner]| cell <= partner)
}

/// Singles put the clues back in the reverse of the order in which they went.
pub fn by_singles(solution: &Grid, symmetry: Symmetry, random: &mut Random) -> Grid {
    let mut draft = Draft::new(solution, solution);
    for pair in pairs(symmetry, random) {
        if draft.is_plainly_spare(pair) {
            draft.remove(pair);
        }
    }
    draft.puzzle()
}

/// Removes every pair of clues that can be spared, from puzzles that come with their solutions.
pub fn reduce(
    solved: impl IntoIterator<Item = [Grid; 2]>,
    symmetry: Symmetry,
    randoms: &mut [Random],
    search: &mut Search<'_>,
) -> Result<Vec<Grid>, Error> {
    let drafts = solved.into_iter().map(|[puzzle, solution]| Draft::new(&puzzle, &solution));
    trimmed(drafts.zip(randoms.iter_mut().map(|random| pairs(symmetry, random))), search)
}

/// Cuts one puzzle from a random solution for each stream.
pub fn random_minimal(
    symmetry: Symmetry,
    randoms: &mut [Random],
    search: &mut Search<'_>,
) -> Result<Vec<Grid>, Error> {
    let solutions = random_solutions(randoms, search)?;
    reduce(solutions.into_iter().map(|solution| [solution; 2]), symmetry, randoms, search)
}
