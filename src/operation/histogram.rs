//! How often each value of a field occurs, in bounded memory.

use std::collections::HashMap;

use crate::read::Value;

/// With more values than this, they are counted coarsely.
const MOST_VALUES: usize = 10_000;
/// Longer ones are cut to so many bytes.
const LONGEST: usize = 200;
/// Stands for all text among coarse values.
const ANY_TEXT: &[u8] = b"(text)";

/// How often each value of one field occurs. [`Description`](crate::Description) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Histogram {
    /// The field's name.
    pub field: String,
    /// Each value as text, cut at 200 bytes, with its number of records: in rising order if all are
    /// numbers, and else the most common first. The empty value, for a record with none, is last.
    pub counts: Vec<(String, u64)>,
    /// False for a field of over 10,000 values. Its numbers are then cut to three figures, and all its
    /// text counts as `(text)`.
    pub is_exact: bool,
}

/// The same whatever the order and the batches in which values are added.
#[derive(Debug, Default)]
pub struct Counter {
    counts: HashMap<Vec<u8>, u64>,
    is_coarse: bool,
    text: Vec<u8>,
}

fn number(text: &[u8]) -> Option<f64> {
    // A grid is no number, though it may be all digits.
    let number: f64 = str::from_utf8(text).ok().filter(|it| it.len() < 40)?.parse().ok()?;
    number.is_finite().then_some(number)
}

fn coarse(value: &[u8]) -> Vec<u8> {
    let Some(number) = number(value) else {
        return if value.is_empty() { Vec::new() } else { ANY_TEXT.into() };
    };
    let text = format!("{number:e}");
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    let digits = &digits[..digits.len().min(4 + usize::from(number < 0.0))];
    format!("{digits}e{exponent}").parse::<f64>().unwrap_or(number).to_string().into_bytes()
}

impl Counter {
    #[inline]
    pub fn count(&mut self, value: &Value<'_>) {
        self.text.clear();
        value.write(b'.', &mut self.text);
        self.text.truncate(LONGEST);
        match self.counts.get_mut(&self.text) {
            Some(count) => *count += 1,
            None => _ = self.counts.insert(self.text.clone(), 1),
        }
    }

    /// Adds the counts of one batch.
    pub fn add(&mut self, batch: Self) {
        for (value, count) in batch.counts {
            let value = if self.is_coarse { coarse(&value) } else { value };
            *self.counts.entry(value).or_default() += count;
        }
        if !self.is_coarse && self.counts.len() > MOST_VALUES {
            let exact = std::mem::replace(self, Self { is_coarse: true, ..Self::default() });
            self.add(exact);
        }
    }

    pub fn histogram(&self, field: &str) -> Histogram {
        let mut counts = Vec::from_iter(self.counts.iter().map(|(value, &count)| (value, count)));
        counts.sort_by_key(|&(value, count)| (value.is_empty(), u64::MAX - count, value));
        if counts.iter().all(|(value, _)| value.is_empty() || number(value).is_some()) {
            let place = |value| number(value).unwrap_or(f64::INFINITY);
            counts.sort_by(|(a, _), (b, _)| place(a).total_cmp(&place(b)));
        }
        // Bytes that are not UTF-8 are spelt out, so that different values stay different.
        let text = |value: &[u8]| match str::from_utf8(value) {
            Ok(text) => text.into(),
            Err(_) => value.escape_ascii().to_string(),
        };
        let counts = counts.into_iter().map(|(value, count)| (text(value), count)).collect();
        Histogram { field: field.into(), counts, is_exact: !self.is_coarse }
    }
}
