//! Records and comparisons as text.

use comfy_table::{CellAlignment, Table, presets};

use super::compare::Comparison;
use super::estimate::Estimate;
use super::figures::{Figures, Threads};
use super::record::{BenchRecord, Scope, Sustained};
use crate::numbers::rate;
use ninefold::internals::csv_field;
use ninefold::printable;

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Text,
    Markdown,
}

impl Markup {
    /// Labels are users' text, and must not turn into links, tags or new cells.
    fn escape(self, text: &str) -> String {
        let is_special =
            |character| self == Self::Markdown && "\\`*_[]<>|&~#!@$".contains(character);
        text.chars()
            .flat_map(|character| {
                is_special(character).then_some('\\').into_iter().chain([character])
            })
            .collect()
    }

    fn table<T: AsRef<str>>(
        self,
        heads: &[T],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> String {
        let mut table = Table::new();
        table.load_style(if self == Self::Markdown {
            presets::ASCII_MARKDOWN
        } else {
            presets::NOTHING
        });
        table.set_header(heads.iter().map(|head| self.escape(head.as_ref())));
        table.add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| self.escape(&cell))));
        table
            .column_iter_mut()
            .skip(1)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        table.trim_fmt()
    }

    fn list(self, items: &[String]) -> String {
        let bullet = if self == Self::Markdown { "- " } else { "" };
        items
            .iter()
            .map(|item| format!("{bullet}{}", self.escape(item)))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// The facts to show of the machine and the build, each with its name.
pub fn facts(record: &BenchRecord) -> [(&'static str, String); 8] {
    let machine = &record.machine;
    let rounds = record.measurements.iter().map(|measurement| measurement.samples.len()).max();
    let manner = format!(
        "{}{}",
        if record.quick { ", quick" } else { "" },
        if record.pinned { ", pinned" } else { "" }
    );
    [
        ("CPU", format!("{} ({})", machine.cpu, machine.architecture)),
        ("Cores", machine.cores_text()),
        ("Caches", machine.caches_text()),
        ("GPU", machine.gpu.clone().unwrap_or_else(|| "none measured".into())),
        ("System", machine.os.clone()),
        ("Build", format!("ninefold {}, {}", record.ninefold, record.compiler)),
        (
            "Run",
            format!(
                "{}, -j {}, {} rounds{manner}",
                record.backend,
                record.threads,
                rounds.unwrap_or(0)
            ),
        ),
        ("Date", record.date.clone().unwrap_or_else(|| "not recorded".into())),
    ]
    .map(|(name, fact)| (name, printable(&fact)))
}

pub fn record_text(record: &BenchRecord) -> String {
    let (figures, text) = (Figures::whole(record), Markup::Text);
    let shown = |speed: Option<Estimate>| speed.map(|speed| speed.to_string()).unwrap_or_default();
    let workloads = 0..record.workloads.len();
    let speeds = |scope| {
        let figures = &figures;
        workloads.clone().map(move |workload| {
            let [one, all] =
                Threads::BOTH.map(|threads| shown(figures.speed(workload, scope, threads)));
            vec![figures.name(workload), one, all]
        })
    };
    let [one, all] = Threads::BOTH.map(Threads::text);
    let score = std::iter::once(format!("Score, {}", figures.method))
        .chain(Threads::BOTH.map(|threads| figures.score(threads).to_string()));
    let scaling = figures.scaling();
    let scaled = scaling.iter().map(|&(threads, speed)| {
        let gain = speed.value / scaling[0].1.value;
        vec![
            threads.to_string(),
            speed.to_string(),
            format!("{gain:.2}×"),
            format!("{:.0}%", 100.0 * gain / threads as f64),
        ]
    });
    let solvers =
        figures.solvers().into_iter().map(|(solver, speed)| vec![solver.into(), speed.to_string()]);

    let mut parts = vec![
        facts(record).map(|(name, fact)| format!(" {name:<7} {fact}")).join("\n"),
        format!(
            " Puzzles a second. {}\n A score is the geometric mean of its column.",
            figures.method.legend()
        ),
        text.table(
            &["Search alone", one, all],
            [score.collect()].into_iter().chain(speeds(Scope::Search)),
        ),
        text.table(&["File to file", one, all], speeds(Scope::File)),
        text.table(&["Threads", &figures.last_name(), "gain", "efficiency"], scaled),
        text.table(&["One thread of", &figures.last_name()], solvers),
    ];
    if record.machine.gpu.is_some() {
        parts.push(text.table(
            &["GPU", "with copies"],
            workloads.map(|workload| vec![figures.name(workload), shown(figures.gpu(workload))]),
        ));
    }
    if let kinds @ [_, ..] = &figures.kinds()[..] {
        let rows = kinds.iter().map(|(kind, score)| vec![printable(kind), score.to_string()]);
        parts.push(text.table(&["Kind of core", &format!("score, {}", figures.method)], rows));
    }
    parts.extend(figures.sustained().map(|run| sustained_text(&figures.last_name(), run)));
    parts.join("\n\n") + "\n"
}

fn sustained_text(workload: &str, run: &Sustained) -> String {
    let parts = run.parts(12);
    let fastest = parts.iter().map(|&(_, speed)| speed).fold(0.0, f64::max);
    let bars = parts.iter().map(|&(end, speed)| {
        let bar = "█".repeat((40.0 * speed / fastest).round() as usize);
        format!(" {end:>7.*} s {:>7}  {bar}\n", usize::from(run.seconds < 60), rate(speed))
    });
    format!(" Sustained: {workload}, all threads\n{} {}", String::from_iter(bars), run.summary())
}

pub fn comparison_text(comparison: &Comparison<'_>, markup: Markup) -> String {
    let table = markup.table(&comparison.heads(), comparison.rows().iter().map(|row| row.cells()));
    let parts = [
        markup.list(&comparison.verdicts()),
        table,
        comparison.legend(),
        markup.list(&comparison.notes),
    ];
    parts.join("\n\n").trim_end().to_owned() + "\n"
}

/// A row for each figure and a column for each record, in puzzles a second.
pub fn comparison_csv(comparison: &Comparison<'_>) -> String {
    let number = |speed: &Option<Estimate>| {
        let decimals = |value: f64| if value < 1e3 { 3 } else { 0 };
        speed.map(|it| format!("{:.*}", decimals(it.value), it.value)).unwrap_or_default()
    };
    let labels: Vec<String> = comparison.sides.iter().map(|side| csv_field(&side.label)).collect();
    let rows = comparison.rows().into_iter().map(|row| {
        let speeds: Vec<String> = row.speeds.iter().map(number).collect();
        format!("{},{}\n", csv_field(&row.title), speeds.join(","))
    });
    format!("figure,{}\n{}", labels.join(","), String::from_iter(rows))
}
