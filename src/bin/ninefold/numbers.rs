//! Numbers as people write and read them.

use std::num::NonZero;
use std::ops::RangeInclusive;

use indicatif::HumanCount;
use ninefold::Rating;

/// A whole number, also as `1_000`, `1e6`, `2.5k`, `1M` or `1G`.
pub fn whole(text: &str) -> Result<u64, &'static str> {
    let read = || {
        let text = text.replace('_', "");
        let (digits, exponent) = match text.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, exponent.parse().ok()?),
            None => [(['k', 'K'], 3), (['M'; 2], 6), (['G'; 2], 9)]
                .into_iter()
                .find_map(|(prefix, exponent)| Some((text.strip_suffix(prefix)?, exponent)))
                .unwrap_or((&text, 0_u32)),
        };
        let (units, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let scale = 10_u64.checked_pow(exponent.checked_sub(decimals.len().try_into().ok()?)?)?;
        format!("{units}{decimals}").parse::<u64>().ok()?.checked_mul(scale)
    };
    read().ok_or("expected a whole number, such as 1000, 1_000, 1e3 or 1k")
}

pub fn positive(text: &str) -> Result<u64, &'static str> {
    NonZero::new(whole(text)?).map(NonZero::get).ok_or("expected a number from 1 up")
}

pub fn limit(text: &str) -> Result<u64, &'static str> {
    match text {
        "none" => Ok(u64::MAX),
        _ => positive(text).map_err(|_| "expected a number from 1 up, or `none`"),
    }
}

pub fn threads(text: &str) -> Result<u16, &'static str> {
    let threads = text.parse().map(NonZero::get);
    threads.map_err(|_| "expected from 1 to 65535 threads; leave it out to use every core")
}

/// `A..B`, `A..`, `..B` or `A`, within `all`.
fn range<T: Copy + PartialOrd>(
    text: &str,
    all: RangeInclusive<T>,
    end: impl Fn(&str) -> Result<T, String>,
) -> Result<RangeInclusive<T>, String> {
    let (from, to) = match text.split_once("..") {
        Some(("", to)) => (*all.start(), end(to)?),
        Some((from, "")) => (end(from)?, *all.end()),
        Some((from, to)) => (end(from)?, end(to)?),
        None => (end(text)?, end(text)?),
    };
    if from <= to { Ok(from..=to) } else { Err("the range ends before it starts".into()) }
}

pub fn clues(text: &str) -> Result<RangeInclusive<usize>, String> {
    let expected = "expected numbers from 0 to 81, as in 22..25, 22.., ..25 or 17";
    range(text, 0..=81, |end| end.parse().ok().filter(|&it| it <= 81).ok_or(expected.into()))
}

pub fn ratings(text: &str) -> Result<RangeInclusive<Rating>, String> {
    let expected = "expected ratings in tenths, as in 2.6..4.4, 7.., ..2.3 or 7.2";
    range(text, Rating::MIN..=Rating::MAX, |end| end.parse().map_err(|_| expected.into()))
}

/// `3 of 4 (75.00%)`
pub fn share(part: u64, all: u64) -> String {
    let percent = percent(part, all).map(|percent| format!(" ({percent})"));
    format!("{} of {}{}", HumanCount(part), HumanCount(all), percent.unwrap_or_default())
}

/// Rounded down, so that 100% means all. `None` of nothing.
pub fn percent(part: u64, all: u64) -> Option<String> {
    let share = (10_000 * u128::from(part)).checked_div(all.into())?;
    Some(format!("{}.{:02}%", share / 100, share % 100))
}

/// Three figures and a prefix: `12.3 M`.
pub fn rate(per_second: f64) -> String {
    let prefixes = [(1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (unit, prefix) =
        prefixes.into_iter().find(|(unit, _)| per_second >= 0.9995 * unit).unwrap_or((1.0, ""));
    let value = per_second / unit;
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}{prefix}")
}
