//! Records and comparisons as text.

use comfy_table::{CellAlignment, Table, presets};

use super::compare::{Comparison, LEGEND};
use super::estimate::Estimate;
use super::figures::{Figures, Threads};
use super::record::{BenchRecord, Scope};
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
pub fn facts(record: &BenchRecord) -> [(&'static str, String); 7] {
    let machine = &record.machine;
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
                record.measurements[0].samples.len()
            ),
        ),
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
    let score = std::iter::once("Score".into())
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
        " Puzzles a second: medians ± their spread. A score is the geometric mean of its column."
            .into(),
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
    parts.join("\n\n") + "\n"
}

pub fn comparison_text(comparison: &Comparison<'_>, markup: Markup) -> String {
    let table = markup.table(&comparison.heads(), comparison.rows().iter().map(|row| row.cells()));
    let parts =
        [markup.list(&comparison.verdicts()), table, LEGEND.into(), markup.list(&comparison.notes)];
    parts.join("\n\n").trim_end().to_owned() + "\n"
}
