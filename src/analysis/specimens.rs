//! Measures of difficulty. Each is taken on the canonical form, so equivalent puzzles share it.

use std::ops::RangeInclusive;

use super::canonical::canonical_forms;
use super::rating::{Difficulty, Rating, depth, rate};
use crate::cancel::Cancel;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::puzzle::{Grid, Transform};

/// How many equivalents a mean of guesses is taken over.
const EQUIVALENTS: usize = 16;

/// A measure of each puzzle, or `None` if it has no single solution.
type Measures<T> = Result<Vec<Option<T>>, Error>;

/// The canonical form of each puzzle that has one solution, with that form's solution.
pub struct Specimens(Vec<Option<[Grid; 2]>>);

impl Specimens {
    pub fn of(puzzles: &[Grid], search: &mut Search<'_>) -> Result<Self, Error> {
        let forms = Vec::from_iter(canonical_forms(puzzles));
        let solved = forms.iter().zip(search.run(&forms, Goal::solve(true))?);
        Ok(Self(solved.map(|(&form, it)| Some([form, *it.only_solution()?])).collect()))
    }

    pub fn difficulties(&self, cancel: &Cancel) -> Measures<Difficulty> {
        self.measure(cancel, |form, solution| rate(form, solution, None, cancel))
    }

    /// Less work than a rating, as it stops once the answer is known.
    pub fn are_rated(&self, wanted: &RangeInclusive<Rating>, cancel: &Cancel) -> Measures<bool> {
        self.measure(cancel, |form, solution| {
            Ok(wanted.contains(&rate(form, solution, Some(wanted), cancel)?.rating))
        })
    }

    pub fn depths(&self, cancel: &Cancel) -> Measures<u8> {
        self.measure(cancel, |form, solution| Ok(depth(form, solution)))
    }

    /// The mean that the search needs to prove the solution unique.
    pub fn guesses(&self, search: &mut Search<'_>) -> Measures<f64> {
        let transforms: [_; EQUIVALENTS] =
            std::array::from_fn(|it| Transform::seeded(0, 0, 0, it as u64));
        let forms = self.0.iter().flatten();
        let equivalents =
            Vec::from_iter(forms.flat_map(|[form, _]| transforms.map(|it| it.apply(form))));
        let findings = search.run(&equivalents, Goal::solve(true))?.chunks(EQUIVALENTS);
        let mut sums = findings.map(|findings| findings.iter().map(|it| it.guesses).sum::<u64>());
        let means =
            self.0.iter().map(|it| it.and_then(|_| Some(sums.next()? as f64 / EQUIVALENTS as f64)));
        Ok(means.collect())
    }

    fn measure<T>(
        &self,
        cancel: &Cancel,
        of: impl Fn(&Grid, &Grid) -> Result<T, Error>,
    ) -> Measures<T> {
        let measure =
            |[form, solution]: &[Grid; 2]| cancel.check().and_then(|()| of(form, solution));
        self.0.iter().map(|specimen| specimen.as_ref().map(measure).transpose()).collect()
    }
}
