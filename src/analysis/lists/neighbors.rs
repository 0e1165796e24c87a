//! The puzzles with one solution that lie some removed and some added clues away.
//!
//! Clues go and come in reading order, and none comes back as it was. So each neighbour is made in just
//! one way, and nothing need be remembered. All but the last clue are tried in turn, which makes the
//! *bases* that `last_clue` completes.

use std::collections::VecDeque;
use std::iter::once;

use super::last_clue::{Base, completions};
use super::lister::{Lister, Next};
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::puzzle::{ANY_DIGIT, CELLS, Candidates, Grid, UNITS_OF, are_peers};

const BASES_PER_ROUND: usize = 192;

type Many<T> = Box<dyn Iterator<Item = T> + Send>;

/// `puzzle` without each choice of `count` clues, from the cell `first` on.
fn removals(puzzle: Grid, first: usize, count: usize) -> Many<Grid> {
    if count == 0 {
        return Box::new(once(puzzle));
    }
    let mut clues = Vec::from_iter((first..CELLS).filter(|&cell| puzzle.0[cell] != 0));
    clues.truncate(clues.len().saturating_sub(count - 1));
    Box::new(clues.into_iter().flat_map(move |cell| {
        let mut smaller = puzzle;
        smaller.0[cell] = 0;
        removals(smaller, cell + 1, count - 1)
    }))
}

/// What is left of `source`, with every mark for an option that clashes with no clue and is no old one.
fn base(puzzle: Grid, source: &Grid) -> Base {
    let (mut taken, mark) = ([0; 27], |digit: u8| 1_u16 << digit >> 1);
    for (units, digit) in UNITS_OF.iter().zip(puzzle.0) {
        units.iter().for_each(|&unit| taken[usize::from(unit)] |= mark(digit));
    }
    let options = std::array::from_fn(|cell| {
        let barred = UNITS_OF[cell]
            .iter()
            .fold(mark(source.0[cell]), |all, &unit| all | taken[usize::from(unit)]);
        if puzzle.0[cell] == 0 { ANY_DIGIT as u16 & !barred } else { 0 }
    });
    Base { puzzle, options: Candidates(options) }
}

/// `base` with each choice of `count` options. One that runs out of them is given as it is, so that no
/// call of `next` takes long.
fn additions(base: Base, count: usize) -> Many<Base> {
    if count == 0 || base.each_option().next().is_none() {
        return Box::new(once(base));
    }
    Box::new(base.each_option().flat_map(move |(added, digit)| {
        let options = std::array::from_fn(|cell| match cell > added {
            true => base.options.0[cell] & !(u16::from(are_peers(cell, added)) << (digit - 1)),
            false => 0,
        });
        additions(Base { puzzle: base.with(added, digit), options: Candidates(options) }, count - 1)
    }))
}

pub struct Neighbors {
    /// With `None` after the last of each source.
    bases: Many<Option<Base>>,
    adds: bool,
    ready: VecDeque<Next>,
}

impl Neighbors {
    pub fn new(sources: Vec<Grid>, remove: usize, add: usize) -> Self {
        let bases = sources.into_iter().flat_map(move |source| {
            let bases = removals(source, 0, remove)
                .flat_map(move |puzzle| additions(base(puzzle, &source), add.saturating_sub(1)));
            bases.map(Some).chain([None])
        });
        Self { bases: Box::new(bases), adds: add > 0, ready: VecDeque::new() }
    }

    fn search_a_round(&mut self, search: &mut Search<'_>) -> Result<(), Error> {
        let round = Vec::from_iter(self.bases.by_ref().take(BASES_PER_ROUND));
        let bases = Vec::from_iter(round.iter().flatten().copied());
        let found = if self.adds { completions(&bases, search)? } else { unique(&bases, search)? };
        let mut found = found.into_iter().map(Next::Grids);
        let end = || Next::End { is_cut: false };
        self.ready.extend(round.iter().map(|it| it.and_then(|_| found.next()).unwrap_or_else(end)));
        Ok(())
    }
}

/// Each base itself, if it has one solution.
fn unique(bases: &[Base], search: &mut Search<'_>) -> Result<Vec<Vec<Grid>>, Error> {
    let puzzles = Vec::from_iter(bases.iter().map(|base| base.puzzle));
    let findings = puzzles.iter().zip(search.run(&puzzles, Goal::count(2))?);
    Ok(findings.map(|(&puzzle, it)| vec![puzzle; usize::from(it.solutions == 1)]).collect())
}

impl Lister for Neighbors {
    fn next(&mut self, search: &mut Search<'_>) -> Result<Next, Error> {
        if self.ready.is_empty() {
            self.search_a_round(search)?;
        }
        Ok(self.ready.pop_front().expect("a list has not ended"))
    }
}
