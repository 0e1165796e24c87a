//! Ranges, which Python gives as their two ends.

use std::ops::RangeInclusive;

use ninefold::Rating;
use pyo3::prelude::*;

use crate::workers::raise;

/// With `None` for an open end.
pub type RatingEnds = [Option<String>; 2];

pub fn clues([from, to]: [usize; 2]) -> RangeInclusive<usize> {
    from..=to
}

pub fn ratings([from, to]: RatingEnds) -> PyResult<RangeInclusive<Rating>> {
    let end = |text: Option<String>, open| text.map_or(Ok(open), |it| it.parse().map_err(raise));
    Ok(end(from, Rating::MIN)?..=end(to, Rating::MAX)?)
}
