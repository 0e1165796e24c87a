//! Numbers with their uncertainty.

use std::fmt;

use crate::numbers::rate;

/// No run repeats more closely than this, however quiet its own samples are.
const LEAST_SPREAD: f64 = 0.01;

/// A median, and the spread around it as a share of it.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub spread: f64,
    pub samples: usize,
}

impl Estimate {
    /// The spread is the median distance from the median, scaled to match a standard deviation.
    pub fn of(samples: &[f64]) -> Self {
        let value = median(samples.to_vec());
        let distance = median(samples.iter().map(|sample| (sample - value).abs()).collect());
        Self {
            value,
            spread: (1.4826 * distance / value).max(LEAST_SPREAD),
            samples: samples.len(),
        }
    }

    /// Four standard errors of the median, but never less than the spread: more samples from one run
    /// share its luck, and say no more about the next run.
    fn doubt(self) -> f64 {
        self.spread * (5.0 / (self.samples as f64).sqrt()).max(1.0)
    }

    pub fn over(self, base: Self) -> Ratio {
        let value = self.value / base.value;
        Ratio { value, error: value * self.doubt().hypot(base.doubt()) }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ±{:.0}%", rate(self.value), 100.0 * self.spread)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub value: f64,
    pub error: f64,
}

impl Ratio {
    /// Whether 1 is within the error bar.
    pub fn is_even(self) -> bool {
        (self.value - 1.0).abs() <= self.error
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}× ±{:.2}", self.value, self.error)
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
