//! What a sustained run shows.

use super::estimate::Estimate;
use super::method::{LEAST_ERROR, mean};
use super::record::Sustained;
use crate::numbers::rate;

impl Sustained {
    /// The mean speed in each of at most `count` equal parts of the run, with the second at which it ends.
    pub fn parts(&self, count: usize) -> Vec<(f64, f64)> {
        let (slices, count) = (self.speeds.len(), count.min(self.speeds.len()));
        let part = |index: usize| {
            let (from, to) = (slices * index / count, slices * (index + 1) / count);
            let end = self.seconds as f64 * to as f64 / slices as f64;
            (end, mean(self.speeds[from..to].iter().copied()))
        };
        (0..count).map(part).collect()
    }

    /// The mean of the last quarter, by when a boost has worn off, and the scatter of its slices.
    pub fn at_the_end(&self) -> Estimate {
        let last = &self.speeds[self.speeds.len() * 3 / 4..];
        let value = mean(last.iter().copied()).max(1e-9);
        let scatter = mean(last.iter().map(|speed| (speed / value - 1.0).powi(2))).sqrt();
        Estimate { value, error: scatter.max(LEAST_ERROR) }
    }

    pub fn summary(&self) -> String {
        let (first, last) = (self.parts(12)[0].1, self.at_the_end().value);
        format!(
            "Over {} s it began at {} a second and ended at {}, which is {:.0}% of that.",
            self.seconds,
            rate(first),
            rate(last),
            100.0 * last / first.max(1e-9)
        )
    }
}
