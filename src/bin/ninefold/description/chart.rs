//! A histogram cut down to the bars that a person can take in.

use indicatif::HumanCount;
use ninefold::{Histogram, printable};

/// With more different numbers than this, each bar stands for a range.
const MOST_NUMBERS: usize = 100;
const MOST_RANGES: f64 = 24.0;
const MOST_WORDS: usize = 24;

pub struct Chart {
    pub field: String,
    /// What else there is to say of the field's values.
    pub caption: String,
    pub bars: Vec<(String, u64)>,
}

impl Chart {
    pub fn of(histogram: &Histogram) -> Self {
        let (values, absent) = match histogram.counts.split_last() {
            Some(((value, count), values)) if value.is_empty() => (values, Some(*count)),
            _ => (&histogram.counts[..], None),
        };
        // A grid is no number, though it may be all digits.
        let number =
            |text: &str| text.parse().ok().filter(|it: &f64| it.is_finite() && text.len() < 40);
        let numbers: Option<Vec<(f64, u64)>> =
            values.iter().map(|(value, count)| Some((number(value)?, *count))).collect();
        let mut bars = match &numbers {
            Some(numbers) if numbers.len() > MOST_NUMBERS || !histogram.is_exact => ranges(numbers),
            Some(_) => values.to_vec(),
            None => most_common(values),
        };
        bars.extend(absent.map(|count| ("(none)".into(), count)));
        let caption = match numbers.as_deref() {
            _ if !histogram.is_exact => "over 10,000 different values".into(),
            Some(numbers @ [_, _, ..]) => spread(values, numbers),
            _ => String::new(),
        };
        let bars = bars.into_iter().map(|(label, count)| (printable(&label), count)).collect();
        Self { field: printable(&histogram.field), caption, bars }
    }

    /// From 0 to 1, for a bar of `count`.
    pub fn length(&self, count: u64) -> f64 {
        count as f64 / self.bars.iter().fold(1, |most, bar| bar.1.max(most)) as f64
    }
}

fn spread(values: &[(String, u64)], numbers: &[(f64, u64)]) -> String {
    let total: u64 = numbers.iter().map(|(_, count)| count).sum();
    let mean: f64 =
        numbers.iter().map(|&(number, count)| number * (count as f64 / total as f64)).sum();
    let mut passed = 0;
    let below_median = values.iter().take_while(|(_, count)| {
        passed += count;
        2 * passed < total
    });
    let [least, median, most] = [0, below_median.count(), values.len() - 1].map(|at| &values[at].0);
    format!("from {least} to {most}, median {median}, mean {mean:.2}")
}

fn most_common(values: &[(String, u64)]) -> Vec<(String, u64)> {
    if values.len() <= MOST_WORDS + 1 {
        return values.to_vec();
    }
    let (common, rare) = values.split_at(MOST_WORDS);
    let label = format!("({} others)", HumanCount(rare.len() as u64));
    [common, &[(label, rare.iter().map(|(_, count)| count).sum())]].concat()
}

/// Of equal and round widths. `numbers` rise.
fn ranges(numbers: &[(f64, u64)]) -> Vec<(String, u64)> {
    let (least, most) = (numbers[0].0, numbers[numbers.len() - 1].0);
    // Numbers may have been cut to three figures, and a narrower range would then show gaps.
    let finest = least.abs().max(most.abs()).max(1e-300) / 100.0;
    let needed = (most / MOST_RANGES - least / MOST_RANGES).max(finest);
    let power = 10_f64.powf(needed.log10().floor());
    let width = power * [1.0, 2.0, 5.0].into_iter().find(|it| power * it >= needed).unwrap_or(10.0);
    let decimals = (-width.log10().floor()).max(0.0) as usize;
    // 0.3 / 0.1 is just under 3.
    let range_of = |number: f64| (number / width + 1e-9).floor() as i64;
    let bar = |range: i64| {
        let [from, to] = [range, range + 1].map(|edge| edge as f64 * width);
        let within = numbers.iter().filter(|(number, _)| range_of(*number) == range);
        (format!("{from:.decimals$} to <{to:.decimals$}"), within.map(|(_, count)| count).sum())
    };
    (range_of(least)..=range_of(most)).map(bar).collect()
}
