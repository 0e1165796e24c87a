//! Reasons to distrust a record.

use super::estimate::Estimate;
use super::record::BenchRecord;

/// The typical spread above which a machine is called noisy.
const NOISY: f64 = 0.05;

pub fn warnings(record: &BenchRecord) -> Vec<String> {
    let spreads: Vec<f64> = record
        .measurements
        .iter()
        .map(|measurement| Estimate::of(&measurement.samples).spread)
        .collect();
    let spread = Estimate::of(&spreads).value;
    let noisy = (spread > NOISY).then(|| {
        format!(
            "the machine was noisy (samples spread by {:.0}%); stop other programs, or try --pin",
            100.0 * spread
        )
    });
    let debug = record
        .debug_build
        .then(|| "this is a debug build, which is much slower; build with --release".into());
    noisy.into_iter().chain(debug).collect()
}
