//! Takes clues away, in random order, for as long as one solution remains.

use super::symmetry::Symmetry;
use crate::engine::{FreeDigits, Goal, Search};
use crate::error::Error;
use crate::puzzle::{CELLS, CELLS_OF, Grid, UNITS_OF};
use crate::random::Random;

/// A puzzle with one solution, and the clues not yet tried.
struct Draft {
    state: FreeDigits,
    untried: std::array::IntoIter<u8, CELLS>,
    symmetry: Symmetry,
    /// The pair that the latest trial lacks.
    on_trial: [usize; 2],
}

impl Draft {
    fn new(puzzle: &Grid, symmetry: Symmetry, random: &mut Random) -> Self {
        let state = FreeDigits::new(puzzle).expect("a puzzle with a solution has no clash");
        Self { state, untried: random.order(0).into_iter(), symmetry, on_trial: [0; 2] }
    }

    /// Removes clues that a single would put back, until it meets one that only a search can judge.
    /// Returns the puzzle without that one.
    fn next_trial(&mut self) -> Option<Grid> {
        loop {
            let pair = self.symmetry.pair(self.untried.next()?.into());
            if pair[1] < pair[0] || self.state.grid().0[pair[0]] == 0 {
                continue;
            }
            let (mut trial, mut forced) = (self.state, true);
            for cell in pair {
                let digit = trial.grid().0[cell];
                trial.clear(cell);
                forced = forced && (digit == 0 || is_single(&trial, cell, digit));
            }
            if !forced {
                self.on_trial = pair;
                return Some(*trial.grid());
            }
            self.state = trial;
        }
    }
}

/// Whether `digit` is the blank `cell`'s only candidate, or has no other place in one of its units.
fn is_single(state: &FreeDigits, cell: usize, digit: u8) -> bool {
    let is_rival = |other: usize| {
        state.grid().0[other] == 0 && other != cell && state.candidates(other).has(digit)
    };
    let is_hidden_in =
        |unit: u8| !CELLS_OF[usize::from(unit)].into_iter().map(usize::from).any(is_rival);
    state.candidates(cell).size() == 1 || UNITS_OF[cell].into_iter().any(is_hidden_in)
}

/// Singles put the clues back in the reverse of the order in which they went.
pub fn by_singles(solution: &Grid, symmetry: Symmetry, random: &mut Random) -> Grid {
    let mut draft = Draft::new(solution, symmetry, random);
    while draft.next_trial().is_some() {}
    *draft.state.grid()
}

/// Removes every pair of clues that can be spared. One puzzle's trials depend on each other, so each
/// round takes one from every puzzle to fill the lanes.
pub fn reduce(
    puzzles: &[Grid],
    symmetry: Symmetry,
    randoms: &mut [Random],
    search: &mut Search<'_>,
) -> Result<Vec<Grid>, Error> {
    let mut drafts: Vec<Draft> = puzzles
        .iter()
        .zip(randoms)
        .map(|(puzzle, random)| Draft::new(puzzle, symmetry, random))
        .collect();
    let mut trials = Vec::new();
    let mut active: Vec<&mut Draft> = drafts.iter_mut().collect();
    while !active.is_empty() {
        trials.clear();
        active.retain_mut(|draft| draft.next_trial().map(|trial| trials.push(trial)).is_some());
        for (draft, finding) in active.iter_mut().zip(search.run(&trials, Goal::count(2))?) {
            if finding.solutions == 1 {
                draft.on_trial.into_iter().for_each(|cell| draft.state.clear(cell));
            }
        }
    }
    Ok(drafts.iter().map(|draft| *draft.state.grid()).collect())
}
