//! The three forms of a description.

use std::fmt::Write;

use indicatif::HumanCount;
use maud::html;
use ninefold::{Histogram, Summary};
use serde_json::json;

use super::chart::Chart;
use crate::numbers::percent;
use crate::page::page;

const LONGEST_BAR: f64 = 36.0;
const LONGEST_LABEL: usize = 81;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub struct Report {
    pub files: Vec<String>,
    pub summary: Summary,
    pub histograms: Vec<Histogram>,
}

impl Report {
    fn totals(&self) -> [(&'static str, u64); 3] {
        let (records, invalid) = (self.summary.puzzles(), self.summary.invalid());
        [("records", records), ("puzzles", records - invalid), ("invalid", invalid)]
    }

    fn share(&self, count: u64) -> String {
        percent(count, self.summary.puzzles()).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        let totals = self.totals().map(|(name, total)| format!("{name}: {}", HumanCount(total)));
        let (mut text, digits) = (totals.join(", ") + "\n", totals[0].len() - "records: ".len());
        for chart in self.histograms.iter().map(Chart::of) {
            let colon = if chart.caption.is_empty() { "" } else { ": " };
            _ = writeln!(text, "\n{}{colon}{}", chart.field, chart.caption);
            let longest = chart.bars.iter().map(|(label, _)| label.chars().count()).max();
            let width = longest.unwrap_or(0).min(LONGEST_LABEL);
            for (label, count) in &chart.bars {
                let eighths = (8.0 * LONGEST_BAR * chart.length(*count)).ceil() as usize;
                let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
                let (share, count) = (self.share(*count), HumanCount(*count).to_string());
                let row = format!("  {label:<width$.width$}  {count:>digits$}  {share:>7}  {bar}");
                _ = writeln!(text, "{}", row.trim_end());
            }
        }
        text
    }

    pub fn html(&self) -> String {
        let title = match &self.files[..] {
            [first, others @ ..] if others.len() > 2 => {
                format!("{first} and {} more", others.len())
            }
            files => files.join(", "),
        };
        let body = html! {
            div.cards.totals {
                @for (name, total) in self.totals() {
                    section.card { p { strong { (HumanCount(total)) } (name) } }
                }
            }
            @for chart in self.histograms.iter().map(Chart::of) {
                h2 { (chart.field) }
                p.aside { (chart.caption) }
                div.sheet { table.bars {
                    @for (label, count) in &chart.bars {
                        tr {
                            th title=(label) { (label) }
                            td { (HumanCount(*count)) }
                            td { (self.share(*count)) }
                            td.bar {
                                @if *count > 0 { div style=(format!("width:{:.2}%", 100.0 * chart.length(*count))) {} }
                            }
                        }
                    }
                } }
            }
        };
        page("A Sudoku corpus, described by ninefold", &title, body)
    }

    pub fn json(&self) -> String {
        let fields = self.histograms.iter().map(|histogram| {
            let counts = histogram.counts.iter().map(|(value, count)| {
                json!({"value": (!value.is_empty()).then_some(value), "count": count})
            });
            json!({"field": histogram.field, "exact": histogram.is_exact, "counts": Vec::from_iter(counts)})
        });
        let mut report = json!({"files": self.files, "fields": Vec::from_iter(fields)});
        self.totals().into_iter().for_each(|(name, total)| report[name] = total.into());
        format!("{report:#}\n")
    }
}
