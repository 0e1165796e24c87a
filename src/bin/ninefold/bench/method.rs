//! From samples to a figure and its error. `docs/bench.md` gives the reasons.

use std::fmt;

use super::estimate::Estimate;
use super::record::{BenchRecord, Measurement};

/// No run repeats more closely than this, however quiet it was.
pub const LEAST_ERROR: f64 = 0.015;

/// A run is cut into this many, and their peaks give its error.
const STRETCHES: usize = 10;

/// With fewer turns, catching a quiet moment is luck.
const ENOUGH_TURNS: usize = 50;

/// Quiet moments that come this often to one workload do not pass another by.
const OFTEN: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Method {
    /// The median of whole turns. Records of format 1 allow no other.
    Medians,
    /// The best slice of all.
    Peaks,
}

impl Method {
    /// The best that `record` allows.
    pub fn of(record: &BenchRecord) -> Self {
        if record.ninefold_bench < 2 { Self::Medians } else { Self::Peaks }
    }

    /// The geometric mean of the measurements' speeds.
    pub fn estimate(self, measurements: &[&Measurement]) -> Estimate {
        match self {
            Self::Medians => by_medians(measurements),
            Self::Peaks => by_peaks(measurements),
        }
    }

    /// The same for several threads. A quiet moment for all of them is rarer than for one `alone`, so if
    /// their peaks stand less high, they may have missed it by so much.
    pub fn estimate_together(self, together: &[&Measurement], alone: &[&Measurement]) -> Estimate {
        let estimate = self.estimate(together);
        let missed = match self {
            Self::Medians => 0.0,
            Self::Peaks => mean(alone.iter().map(height)) - mean(together.iter().map(height)),
        };
        Estimate { error: estimate.error.max(missed), ..estimate }
    }

    pub fn legend(self) -> &'static str {
        match self {
            Self::Medians => "Each figure is the median of its rounds, ± its error.",
            Self::Peaks => "Each figure is the best of its samples, ± its error.",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Medians => "by medians",
            Self::Peaks => "by peaks",
        })
    }
}

fn by_peaks(measurements: &[&Measurement]) -> Estimate {
    let each: Vec<Estimate> = measurements.iter().map(|it| best_of(&it.peaks)).collect();
    let doubt = if measurements.iter().all(peaks_often) { 0.0 } else { discord(measurements) };
    Estimate {
        value: mean(each.iter().map(|it| it.value.ln())).exp(),
        error: mean(each.iter().map(|it| it.error)).max(doubt).max(LEAST_ERROR),
    }
}

fn peaks_often(measurement: &&Measurement) -> bool {
    let near_best = (1.0 - 2.0 * LEAST_ERROR) * quantile(&measurement.peaks, 1.0);
    measurement.peaks.iter().filter(|&&peak| peak >= near_best).count() >= OFTEN
}

/// How far the best sample stands above the slow turns.
fn height(measurement: &&Measurement) -> f64 {
    (quantile(&measurement.peaks, 1.0) / quantile(&measurement.peaks, 0.1)).ln()
}

/// A neighbour slows all workloads alike, so their peaks should stand equally far above their slow turns.
/// One that does not has had no quiet moment. This is two standard errors of that height.
fn discord(measurements: &[&Measurement]) -> f64 {
    let heights: Vec<f64> = measurements.iter().map(height).collect();
    let middle = mean(heights.iter().copied());
    let variance = mean(heights.iter().map(|height| (height - middle).powi(2)));
    2.0 * (variance / (heights.len() - 1).max(1) as f64).sqrt()
}

/// A peak is believed as far as other stretches bear it out: two more, or after few turns all of them.
fn best_of(peaks: &[f64]) -> Estimate {
    let (turns, count) = (peaks.len(), peaks.len().min(STRETCHES));
    let stretch = |index: usize| &peaks[turns * index / count..turns * (index + 1) / count];
    let mut bests: Vec<f64> = (0..count).map(|index| quantile(stretch(index), 1.0)).collect();
    bests.sort_by(|one, other| other.total_cmp(one));
    let witness = bests[if turns < ENOUGH_TURNS { count - 1 } else { 2 }];
    Estimate { value: bests[0], error: if turns > 1 { (bests[0] / witness).ln() } else { 1.0 } }
}

fn by_medians(measurements: &[&Measurement]) -> Estimate {
    let rounds = measurements.iter().map(|it| it.samples.len()).min().unwrap_or(0);
    let sample = |samples: &[f64], round: usize| samples[samples.len() * round / rounds];
    let speed = |round| mean(measurements.iter().map(|it| sample(&it.samples, round).ln())).exp();
    let speeds: Vec<f64> = (0..rounds).map(speed).collect();
    let value = quantile(&speeds, 0.5);
    let distances: Vec<f64> = speeds.iter().map(|speed| (speed / value - 1.0).abs()).collect();
    // Scaled to match a standard deviation. More rounds share the run's luck, and do not narrow it.
    let spread = (1.4826 * quantile(&distances, 0.5)).max(0.01);
    Estimate { value, error: spread * (5.0 / (rounds as f64).sqrt()).max(1.0) }
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[rank as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}
