//! Charts as inline SVG. Each carries its own styles, so it also works as a file of its own.

use maud::{Markup, html};

use super::compare::{Comparison, Row};
use crate::numbers::rate;

/// After Okabe and Ito, so that colour-blind readers can tell them apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#666666"];
const INK: &str = "#1f2933";
const FAINT: &str = "#d5dbe1";
const WIDTH: f64 = 860.0;
const MARGIN: f64 = 20.0;
const LINE: f64 = 22.0;

pub fn colour(side: usize) -> &'static str {
    COLOURS[side % COLOURS.len()]
}

fn pixels(value: f64) -> String {
    format!("{value:.1}")
}

/// A chart `height` tall, under its title and a key to the colours.
fn frame(comparison: &Comparison<'_>, title: &str, height: f64, body: Markup) -> Markup {
    let top = MARGIN + LINE * (1.5 + comparison.sides.len().div_ceil(2) as f64);
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (pixels(top + height + MARGIN)) }
            role="img" aria-label=(title) font-family="system-ui, sans-serif" font-size="13" fill=(INK) {
            rect width="100%" height="100%" rx="10" fill="#ffffff" {}
            text x=(MARGIN) y=(MARGIN + 14.0) font-size="16" font-weight="600" { (title) }
            @for (side, figures) in comparison.sides.iter().enumerate() {
                @let (x, y) = (MARGIN + (side % 2) as f64 * WIDTH / 2.0, MARGIN + LINE * (1.25 + (side / 2) as f64));
                rect x=(x) y=(y) width="12" height="12" rx="3" fill=(colour(side)) {}
                text x=(x + 18.0) y=(y + 11.0) { (figures.label) }
            }
            g transform={ "translate(0 " (top) ")" } { (body) }
        }
    }
}

/// A group of bars for each row. Speeds differ a hundredfold between rows, so each has its own scale.
pub fn bars(comparison: &Comparison<'_>, title: &str, rows: &[Row]) -> Markup {
    const LEFT: f64 = 150.0;
    const LONGEST: f64 = WIDTH - LEFT - 90.0;
    let group = LINE * (comparison.sides.len() as f64 + 0.6);
    let body = html! {
        @for (number, row) in rows.iter().enumerate() {
            @let top = number as f64 * group;
            @let scale = LONGEST / row.speeds.iter().flatten().map(|speed| speed.value * (1.0 + speed.spread)).fold(0.0, f64::max);
            text x=(LEFT - 12.0) y=(pixels(top + group / 2.0 - 3.0)) text-anchor="end" font-weight="500" { (row.title) }
            @for (side, speed) in row.speeds.iter().enumerate() {
                @if let Some(speed) = speed {
                    @let (y, length) = (top + side as f64 * LINE, speed.value * scale);
                    @let (low, high) = (LEFT + length * (1.0 - speed.spread).max(0.0), LEFT + length * (1.0 + speed.spread));
                    rect x=(LEFT) y=(pixels(y)) width=(pixels(length)) height="18" rx="3" fill=(colour(side)) {}
                    path d={ "M" (pixels(low)) " " (pixels(y + 5.0)) "v8v-4H" (pixels(high)) "v-4v8" } fill="none" stroke=(INK) {}
                    text x=(pixels(high + 8.0)) y=(pixels(y + 13.5)) { (rate(speed.value)) }
                }
            }
        }
    };
    frame(comparison, title, rows.len() as f64 * group - 0.6 * LINE, body)
}

/// Speed against threads, with a dashed line for what perfect scaling would give.
pub fn scaling(comparison: &Comparison<'_>) -> Markup {
    const LEFT: f64 = 80.0;
    const HEIGHT: f64 = 260.0;
    const TICKS: u32 = 4;
    let curves: Vec<_> = comparison.sides.iter().map(|side| side.scaling()).collect();
    let mut threads: Vec<usize> = curves.iter().flatten().map(|&(threads, _)| threads).collect();
    threads.sort_unstable();
    threads.dedup();
    let most_threads = threads.last().map_or(1.0, |&most| most as f64);
    let fastest = curves.iter().flatten().map(|(_, speed)| speed.value).fold(0.0, f64::max);
    let step = round_up(1.1 * fastest / f64::from(TICKS));
    let ceiling = step * f64::from(TICKS);
    let x = |threads: f64| pixels(LEFT + (WIDTH - LEFT - 50.0) * threads / most_threads);
    let y = |speed: f64| pixels(HEIGHT * (1.0 - speed / ceiling));

    let body = html! {
        @for speed in (0..=TICKS).map(|tick| step * f64::from(tick)) {
            line x1=(x(0.0)) x2=(x(most_threads)) y1=(y(speed)) y2=(y(speed)) stroke=(FAINT) {}
            text x=(LEFT - 10.0) y=(y(speed)) dy="4" text-anchor="end" { @if speed > 0.0 { (rate(speed)) } @else { "0" } }
        }
        @for &count in threads.iter().filter(|&&count| count == 1 || count as f64 > most_threads / 24.0) {
            text x=(x(count as f64)) y=(HEIGHT + 20.0) text-anchor="middle" { (count) }
        }
        text x=(x(most_threads / 2.0)) y=(HEIGHT + 40.0) text-anchor="middle" { "threads (dashed: perfect scaling)" }
        @for (side, curve) in curves.iter().enumerate() {
            @let alone = curve[0].1.value;
            @let reach = (curve[curve.len() - 1].0 as f64).min(ceiling / alone);
            @let points: Vec<_> = curve.iter().map(|(threads, speed)| format!("{},{}", x(*threads as f64), y(speed.value))).collect();
            line x1=(x(0.0)) y1=(y(0.0)) x2=(x(reach)) y2=(y(alone * reach)) stroke=(colour(side)) stroke-dasharray="4 5" opacity="0.6" {}
            polyline points=(points.join(" ")) fill="none" stroke=(colour(side)) stroke-width="2.5" {}
            @for (threads, speed) in curve {
                circle cx=(x(*threads as f64)) cy=(y(speed.value)) r="4.5" fill=(colour(side)) {}
            }
        }
    };
    let title = format!("Scaling on {}, puzzles a second", comparison.sides[0].last_name());
    frame(comparison, &title, HEIGHT + 40.0, body)
}

/// The nearest round number that is no smaller.
fn round_up(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    power
        * [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5]
            .into_iter()
            .find(|factor| power * factor >= value)
            .unwrap_or(10.0)
}
