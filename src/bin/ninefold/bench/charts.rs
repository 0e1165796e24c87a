//! Charts as inline SVG. Each carries its own styles, so it also works as a file of its own.
//!
//! Distances across are percentages and all others are pixels, so text keeps its size at any width.

use maud::{Markup, html};

use super::compare::{Comparison, Row};
use crate::numbers::rate;

/// After Okabe and Ito, so that colour-blind readers can tell them apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#666666"];
const INK: &str = "#1f2933";
const GREY: &str = "#52606d";
const FAINT: &str = "#d5dbe1";
const MARGIN: f64 = 18.0;
const LINE: f64 = 20.0;
const PLOT_HEIGHT: f64 = 220.0;

pub fn colour(side: usize) -> &'static str {
    COLOURS[side % COLOURS.len()]
}

fn pixels(value: f64) -> String {
    format!("{value:.1}")
}

/// The place that is `share` of the way from the left margin to the right one.
fn across(share: f64) -> String {
    format!("{:.2}%", 4.0 + 92.0 * share)
}

/// SVG cannot wrap text. The middle goes, as labels tend to differ at the end.
fn fit_for_a_phone(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    match characters.len() {
        ..=42 => text.into(),
        length => characters[..24].iter().chain(&['…']).chain(&characters[length - 17..]).collect(),
    }
}

/// A chart `height` tall, under its title and a key to the colours.
fn frame(
    comparison: &Comparison<'_>,
    title: &str,
    unit: &str,
    height: f64,
    body: Markup,
) -> Markup {
    let top = MARGIN + LINE * (2.75 + comparison.sides.len() as f64);
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width="100%" height=(pixels(top + height + MARGIN))
            role="img" aria-label=(title) font-family="system-ui, sans-serif" font-size="13" fill=(INK) {
            rect width="100%" height="100%" rx="10" fill="#ffffff" {}
            text x=(across(0.0)) y=(MARGIN + 13.0) font-size="15" font-weight="600" { (title) }
            text x=(across(0.0)) y=(MARGIN + LINE + 12.0) fill=(GREY) { (fit_for_a_phone(unit)) }
            @for (side, figures) in comparison.sides.iter().enumerate() {
                @let y = MARGIN + LINE * (2.25 + side as f64);
                rect x=(across(0.0)) y=(y) width="12" height="12" rx="3" fill=(colour(side)) {}
                text x=(across(0.0)) dx="18" y=(y + 11.0) { (fit_for_a_phone(&figures.label)) }
            }
            g transform={ "translate(0 " (top) ")" } { (body) }
        }
    }
}

/// A group of bars for each row. Speeds differ a hundredfold between rows, so each has its own scale.
pub fn bars(comparison: &Comparison<'_>, title: &str, rows: &[Row]) -> Markup {
    const LONGEST: f64 = 0.82;
    let group = LINE * (comparison.sides.len() as f64 + 1.3);
    let body = html! {
        @for (number, row) in rows.iter().enumerate() {
            @let top = number as f64 * group;
            @let scale = LONGEST / row.speeds.iter().flatten().map(|speed| speed.value * (1.0 + speed.error)).fold(0.0, f64::max);
            text x=(across(0.0)) y=(pixels(top + 14.0)) font-weight="600" { (fit_for_a_phone(&row.title)) }
            @for (side, speed) in row.speeds.iter().enumerate() {
                @if let Some(speed) = speed {
                    @let (y, length) = (top + (side + 1) as f64 * LINE, speed.value * scale);
                    @let [low, high] = [-speed.error.min(1.0), speed.error].map(|error| across(length * (1.0 + error)));
                    rect x=(across(0.0)) y=(pixels(y)) width=(format!("{:.2}%", 92.0 * length)) height="17" rx="3" fill=(colour(side)) {}
                    line x1=(low) x2=(high) y1=(pixels(y + 8.5)) y2=(pixels(y + 8.5)) stroke=(INK) {}
                    @for end in [&low, &high] {
                        line x1=(end) x2=(end) y1=(pixels(y + 4.5)) y2=(pixels(y + 12.5)) stroke=(INK) {}
                    }
                    text x=(high) dx="7" y=(pixels(y + 13.0)) { (rate(speed.value)) }
                }
            }
        }
    };
    let unit = format!("Puzzles a second, {}", comparison.method);
    frame(comparison, title, &unit, rows.len() as f64 * group - 0.3 * LINE, body)
}

/// Speed against threads, with a dashed line for what perfect scaling would give.
pub fn scaling(comparison: &Comparison<'_>) -> Markup {
    let curves = comparison.sides.iter().map(|side| {
        side.scaling().iter().map(|&(threads, speed)| (threads as f64, speed.value)).collect()
    });
    let plot = Plot::new(curves.collect());
    let mut ticks: Vec<f64> = plot.curves.iter().flatten().map(|&(threads, _)| threads).collect();
    ticks.sort_by(f64::total_cmp);
    let marks = html! {
        @for (side, curve) in plot.curves.iter().enumerate() {
            @let alone = curve[0].1;
            @let reach = curve[curve.len() - 1].0.min(plot.ceiling / alone);
            line x1=(plot.x(0.0)) y1=(plot.y(0.0)) x2=(plot.x(reach)) y2=(plot.y(alone * reach))
                stroke=(colour(side)) stroke-dasharray="4 5" opacity="0.6" {}
            @for &(threads, speed) in curve {
                circle cx=(plot.x(threads)) cy=(plot.y(speed)) r="4.5" fill=(colour(side)) {}
            }
        }
    };
    plot.draw(comparison, "Speed by threads", ticks, "threads (dashed: perfect scaling)", marks)
}

/// Speed against time, for the sides that had a sustained run.
pub fn sustained(comparison: &Comparison<'_>) -> Markup {
    let curves =
        comparison.sides.iter().map(|side| side.sustained().map(|run| run.parts(usize::MAX)));
    let plot = Plot::new(curves.map(Option::unwrap_or_default).collect());
    let step = round_up(plot.width / 6.0).ceil();
    let ticks =
        (0..=6).map(|tick| step * f64::from(tick)).filter(|&tick| tick <= plot.width).collect();
    plot.draw(comparison, "All threads without a pause", ticks, "seconds", html! {})
}

/// A line for each side, on axes from zero.
struct Plot {
    curves: Vec<Vec<(f64, f64)>>,
    width: f64,
    ceiling: f64,
}

impl Plot {
    const RULES: u32 = 4;

    fn new(curves: Vec<Vec<(f64, f64)>>) -> Self {
        let points = curves.iter().flatten();
        let (width, fastest) =
            points.fold((0.0, 0.0), |(x, y), point| (point.0.max(x), point.1.max(y)));
        let rules = f64::from(Self::RULES);
        Self { curves, width, ceiling: rules * round_up(1.05 * fastest / rules) }
    }

    fn x(&self, value: f64) -> String {
        across(0.98 * value / self.width)
    }

    fn y(&self, speed: f64) -> String {
        pixels(LINE + PLOT_HEIGHT * (1.0 - speed / self.ceiling))
    }

    fn draw(
        &self,
        comparison: &Comparison<'_>,
        title: &str,
        mut ticks: Vec<f64>,
        axis: &str,
        marks: Markup,
    ) -> Markup {
        ticks.dedup_by(|tick, earlier| *tick - *earlier < self.width / 14.0);
        let floor = LINE + PLOT_HEIGHT;
        let body = html! {
            @for speed in (0..=Self::RULES).map(|rule| self.ceiling * f64::from(rule) / f64::from(Self::RULES)) {
                line x1=(across(0.0)) x2=(across(1.0)) y1=(self.y(speed)) y2=(self.y(speed)) stroke=(FAINT) {}
                @if speed > 0.0 { text x=(across(0.0)) y=(self.y(speed)) dy="-4" fill=(GREY) { (rate(speed)) } }
            }
            @for tick in ticks { text x=(self.x(tick)) y=(floor + LINE) text-anchor="middle" { (tick) } }
            text x="50%" y=(floor + 2.0 * LINE) text-anchor="middle" fill=(GREY) { (axis) }
            @for (side, curve) in self.curves.iter().enumerate() {
                g stroke=(colour(side)) stroke-width="2.5" stroke-linecap="round" {
                    @for (from, to) in curve.iter().zip(curve.iter().skip(1)) {
                        line x1=(self.x(from.0)) y1=(self.y(from.1)) x2=(self.x(to.0)) y2=(self.y(to.1)) {}
                    }
                }
            }
            (marks)
        };
        let unit = format!("Puzzles a second on {}", comparison.sides[0].last_name());
        frame(comparison, title, &unit, floor + 2.0 * LINE, body)
    }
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
