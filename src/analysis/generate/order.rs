//! Puzzles to order: so many clues, and such a rating.
//!
//! A draft with too many clues or too low a rating is dropped. One with too few or too high a rating
//! gains clues from its solution, as far as that keeps it hard enough.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::level::Level;
use super::symmetry::Symmetry;
use crate::analysis::rating::{Rating, falls_to_singles, rate};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::puzzle::{CELLS, Grid};
use crate::random::Random;

const FEWEST_CLUES: usize = 17;
/// Of any minimal puzzle that is known.
const MOST_MINIMAL_CLUES: usize = 40;
/// The dearest step that needs no second look at a unit.
const LAST_CELL: Rating = Rating(10);
/// The highest rating that is possible with so many clues. Fewer blanks cannot hide a digit.
const CROWDED: [(usize, Rating); 2] = [(78, LAST_CELL), (75, Rating(15))];
const DEAREST_SINGLE: Rating = Rating(23);
/// A puzzle that short chains solve is never one that needs many guesses.
const LOWEST_HARD: Rating = Rating(70);

#[derive(Clone, Debug, Default)]
pub struct Order {
    /// With none, drafts are minimal but may gain clues.
    pub level: Option<Level>,
    pub clues: Option<RangeInclusive<usize>>,
    pub rating: Option<RangeInclusive<Rating>>,
}

impl Order {
    /// Whether every draft meets it.
    pub fn is_plain(&self) -> bool {
        self.clues.is_none() && self.rating.is_none()
    }

    /// Says why no puzzle can meet it, if that is so.
    pub fn check(&self) -> Result<(), String> {
        let (fewest, most) = self.clues.clone().unwrap_or(0..=CELLS).into_inner();
        if fewest > most.min(CELLS) || most < FEWEST_CLUES {
            return Err(format!(
                "a puzzle with one solution has from 17 to 81 clues, not {fewest}..{most}"
            ));
        } else if self.must_be_minimal() && fewest > MOST_MINIMAL_CLUES {
            return Err("no minimal puzzle is known with over 40 clues; leave out the level".into());
        }
        let Some(wanted) = &self.rating else { return Ok(()) };
        let mut ratings = Rating::all().filter(|rating| wanted.contains(rating));
        let Some(lowest) = ratings.next() else {
            let nearest = Rating::all().min_by_key(|it| it.0.abs_diff(wanted.start().0));
            return Err(format!(
                "no known puzzle has such a rating; the nearest is {}",
                nearest.unwrap_or(LAST_CELL)
            ));
        };
        let highest = ratings.last().unwrap_or(lowest);
        let is_crowded = fewest == CELLS
            || CROWDED.iter().any(|&(clues, most)| fewest >= clues && lowest > most);
        match self.level {
            _ if is_crowded => {
                Err(format!("{fewest} clues leave too few blanks for a rating of {lowest}"))
            }
            Some(Level::Easy) if lowest > DEAREST_SINGLE => Err(format!(
                "the level easy is rated {DEAREST_SINGLE} at most; leave out the level"
            )),
            Some(Level::Hard) if highest < LOWEST_HARD => {
                Err(format!("the level hard is rated {LOWEST_HARD} at least; leave out the level"))
            }
            Some(Level::Minimal) if highest == LAST_CELL => {
                Err(format!("a puzzle rated {LAST_CELL} has clues to spare; leave out the level"))
            }
            _ => Ok(()),
        }
    }

    fn must_be_minimal(&self) -> bool {
        matches!(self.level, Some(Level::Minimal | Level::Hard))
    }

    fn may_add_clues(&self) -> bool {
        let needs_many = self.rating.as_ref().is_some_and(|it| it.end().0 <= LAST_CELL.0 + 1);
        !self.must_be_minimal() && (self.clues.is_some() || needs_many)
    }

    /// The draft, with any clues that it needs, or `None` if it will not do.
    pub fn fit(
        &self,
        [mut puzzle, solution]: [Grid; 2],
        symmetry: Symmetry,
        random: &mut Random,
        cancel: &Cancel,
    ) -> Result<Option<Grid>, Error> {
        let clues = self.clues.clone().unwrap_or(0..=CELLS);
        // A full grid is no puzzle, unless nothing else is asked for.
        let most = (*clues.end()).min(CELLS - 1).max(*clues.start());
        if puzzle.clues() > most {
            return Ok(None);
        }
        let mut standing = self.standing(&puzzle, &solution, cancel)?;
        if standing.is_ge() && self.may_add_clues() {
            let fewest = puzzle.clues().max(*clues.start());
            let aim =
                if self.clues.is_some() { fewest + random.below(most + 1 - fewest) } else { 0 };
            for pair in random.order::<CELLS>(0).map(|cell| symmetry.pair(cell.into())) {
                if standing.is_eq() && puzzle.clues() >= aim {
                    break;
                }
                let mut trial = puzzle;
                pair.into_iter().for_each(|cell| trial.0[cell] = solution.0[cell]);
                if trial != puzzle
                    && pair[0] <= pair[1]
                    && trial.clues() <= most
                    && let new @ (Ordering::Equal | Ordering::Greater) =
                        self.standing(&trial, &solution, cancel)?
                {
                    (puzzle, standing) = (trial, new);
                }
            }
        }
        Ok((standing.is_eq() && clues.contains(&puzzle.clues())).then_some(puzzle))
    }

    /// Whether a puzzle is too easy, right or too hard, the way that it happens to be turned.
    fn standing(&self, puzzle: &Grid, solution: &Grid, cancel: &Cancel) -> Result<Ordering, Error> {
        if self.level == Some(Level::Easy) && !falls_to_singles(puzzle, solution) {
            return Ok(Ordering::Greater);
        }
        let Some(wanted) = &self.rating else { return Ok(Ordering::Equal) };
        let rating = rate(puzzle, solution, Some(wanted), cancel)?.rating;
        Ok(rating.cmp(&rating.clamp(*wanted.start(), *wanted.end())))
    }
}
