//! Ratings, and the steps that earn them.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A number on Sudoku Explainer's scale, which runs in tenths from 1.0 to about 11.9.
///
/// ```
/// let rating: ninefold::Rating = "7.2".parse()?;
/// assert_eq!((rating.tenths(), rating.to_string()), (72, "7.2".into()));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(pub(crate) u8);

impl Rating {
    /// That of a grid with no blank.
    pub const MIN: Self = Self(0);
    /// Above that of any puzzle.
    pub const MAX: Self = Self(u8::MAX);

    /// Ten times the number.
    pub fn tenths(self) -> u8 {
        self.0
    }

    /// Those that a puzzle with a blank can have, as far as the hardest known.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        let simple = [10, 12, 15, 17, 19, 20, 23, 25].into_iter().chain((26..44).step_by(2));
        simple.chain(44..=54).chain(56..=62).chain(65..=119).map(Self)
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        Self::from(rating.0) / 10.0
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}", self.0 / 10, self.0 % 10))
    }
}

impl FromStr for Rating {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (units, tenth) = text.split_once('.').unwrap_or((text, "0"));
        let is_in_tenths =
            !units.is_empty() && !tenth.is_empty() && tenth.trim_end_matches('0').len() <= 1;
        let tenths = format!("{units}{tenth:.1}").parse().ok().filter(|_| is_in_tenths);
        let refusal = || format!("a rating is a number in tenths from 1.0 to 11.9, not {text:?}");
        tenths.map(Self).ok_or_else(|| Error::Usage(refusal()))
    }
}

/// The hardest step that a person needs to solve a puzzle.
///
/// ```
/// use ninefold::{Grid, ParallelSolver, Puzzles, Input};
///
/// let puzzle: Grid = Puzzles::new(Input::file("data/easy.txt")).next().unwrap()?;
/// let difficulty = ParallelSolver::new(0)?.rate([puzzle]).next().unwrap()?.unwrap();
/// assert!(difficulty.rating <= "2.3".parse()? && difficulty.technique.contains("single"));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Difficulty {
    /// Its place on the scale.
    pub rating: Rating,
    /// Its name, as `docs/difficulty.md` lists them.
    pub technique: &'static str,
}

pub const fn step(tenths: u8, technique: &'static str) -> Difficulty {
    Difficulty { rating: Rating(tenths), technique }
}

/// The most nodes that a proof may have, if its length is to add no more than so many tenths.
pub fn most_nodes(tenths: u8) -> u32 {
    // 4, 6, 8, 12, 16, 24, …, and the two ends are free.
    2 + ((4 + 2 * u32::from(tenths % 2)) << (tenths / 2).min(24))
}

impl Difficulty {
    /// With what a proof of so many nodes adds.
    pub(super) fn with_length(self, nodes: u32) -> Self {
        let tenths = (0..50).take_while(|&tenths| nodes > most_nodes(tenths)).count();
        step(self.rating.0 + tenths as u8, self.technique)
    }
}
