//! Which added clues leave a puzzle exactly one solution: those marks that just one of its solutions has.
//!
//! Listing all solutions would tell, but there may be millions. So each mark is tried as a clue, to a
//! second solution, and each search spares others:
//!
//! - A solution counts for all its marks, and one that has been seen twice needs no trial.
//! - A trial that finds fewer than two has found all. Later trials then go without its mark.

use crate::engine::{Goal, Search, Sink};
use crate::error::Error;
use crate::puzzle::{CELLS, Candidates, Grid};

/// Enough to keep the lanes full. With fewer puzzles, each gives several trials to a round.
const TRIALS_PER_ROUND: usize = 192;
const MOST_TRIALS_OF_ONE: usize = 8;

const NO_MARKS: Candidates = Candidates([0; CELLS]);

/// A puzzle, and the marks that may be added to it.
#[derive(Clone, Copy)]
pub struct Base {
    pub puzzle: Grid,
    pub options: Candidates,
}

impl Base {
    /// Each option's cell and digit, in order.
    pub fn each_option(self) -> impl Iterator<Item = (usize, u8)> {
        let cells = (0..CELLS).filter(move |&cell| self.options.0[cell] != 0);
        let marks = cells.flat_map(|cell| (1..=9).map(move |digit| (cell, digit)));
        marks.filter(move |&(cell, digit)| self.options.allows(cell, digit))
    }

    pub fn with(&self, cell: usize, digit: u8) -> Grid {
        let mut puzzle = self.puzzle;
        puzzle.0[cell] = digit;
        puzzle
    }
}

/// What is known of one base's solutions.
struct Census {
    /// Every solution that these rule out is among the `seen`.
    unsearched: Candidates,
    untried: Candidates,
    /// No cell before this one has an untried mark.
    cell: usize,
    seen: Vec<Grid>,
    once: Candidates,
    twice: Candidates,
}

impl Census {
    fn new(base: &Base) -> Self {
        let (unsearched, untried) = (Candidates::of(&base.puzzle), base.options);
        Self { unsearched, untried, cell: 0, seen: Vec::new(), once: NO_MARKS, twice: NO_MARKS }
    }

    fn next_mark(&mut self) -> Option<(usize, u16)> {
        let doubtful = |cell: usize| self.untried.0[cell] & !self.twice.0[cell];
        self.cell = (self.cell..CELLS).find(|&cell| doubtful(cell) != 0).unwrap_or(CELLS);
        let mark = 1 << (self.cell < CELLS).then(|| doubtful(self.cell))?.trailing_zeros();
        self.untried.0[self.cell] ^= mark;
        Some((self.cell, mark))
    }

    fn count(&mut self, solution: &Grid) {
        if !self.seen.contains(solution) {
            self.seen.push(*solution);
            for (cell, mark) in Candidates::of(solution).0.into_iter().enumerate() {
                self.twice.0[cell] |= self.once.0[cell] & mark;
                self.once.0[cell] |= mark;
            }
        }
    }

    /// Every solution with this mark has been counted.
    fn close(&mut self, cell: usize, mark: u16) {
        self.unsearched.0[cell] &= !mark;
    }
}

/// For each base, the puzzles with one solution that one of its options makes.
pub fn completions(bases: &[Base], search: &mut Search<'_>) -> Result<Vec<Vec<Grid>>, Error> {
    let mut censuses = Vec::from_iter(bases.iter().map(Census::new));
    let (mut active, mut trials, mut tried) = (Vec::from_iter(0..bases.len()), vec![], vec![]);
    while !active.is_empty() {
        trials.clear();
        tried.clear();
        let each = TRIALS_PER_ROUND.div_ceil(active.len()).min(MOST_TRIALS_OF_ONE);
        active.retain(|&base| {
            let census = &mut censuses[base];
            (0..each).all(|_| {
                let Some((cell, mark)) = census.next_mark() else { return false };
                trials.push(census.unsearched.with(cell, mark));
                tried.push((base, cell, mark));
                true
            })
        });
        let count = &mut |trial: usize, solutions: &[Grid]| {
            solutions.iter().for_each(|it| censuses[tried[trial].0].count(it))
        };
        let findings = search.run_marks(&trials, Goal::count(2), Some(Sink::new(count)))?;
        for (&(base, cell, mark), _) in tried.iter().zip(findings).filter(|it| it.1.solutions < 2) {
            censuses[base].close(cell, mark);
        }
    }
    let completed = |(base, census): (&Base, Census)| {
        let lone = |cell: usize| base.options.0[cell] & census.once.0[cell] & !census.twice.0[cell];
        let lone = Base { options: Candidates(std::array::from_fn(lone)), ..*base };
        lone.each_option().map(|(cell, digit)| base.with(cell, digit)).collect()
    };
    Ok(bases.iter().zip(censuses).map(completed).collect())
}
