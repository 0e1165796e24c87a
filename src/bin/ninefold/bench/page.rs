//! A comparison as one page.

use maud::html;

use super::charts::{bars, colour, scaling};
use super::compare::{Comparison, LEGEND, Row};
use super::estimate::Estimate;
use super::figures::{Figures, Threads};
use super::record::Scope;
use super::report::facts;
use crate::numbers::rate;

pub fn page(comparison: &Comparison<'_>) -> String {
    let sides = &comparison.sides;
    let rows = |speed: &dyn Fn(&Figures<'_>, usize) -> Option<Estimate>| -> Vec<Row> {
        comparison
            .workloads()
            .map(|workload| comparison.row(sides[0].name(workload), |side| speed(side, workload)))
            .collect()
    };
    let speeds = |scope, threads| rows(&|side, workload| side.speed(workload, scope, threads));
    let per_core = |side: &Figures<'_>| {
        let score = side.score(Threads::All);
        let cores = side.record.machine.cores.unwrap_or(usize::MAX).clamp(1, side.record.threads);
        Some(Estimate { value: score.value / cores as f64, ..score })
    };
    let cores = [
        comparison.row("one thread alone".into(), |side| Some(side.score(Threads::One))),
        comparison.row("a core, all busy".into(), per_core),
    ];
    let title = sides.iter().map(|side| &*side.label).collect::<Vec<_>>().join(" vs ");

    let body = html! {
        @for verdict in comparison.verdicts() { p.verdict { (verdict) } }
        div.cards {
            @for (number, side) in sides.iter().enumerate() {
                section.card style={ "border-top-color:" (colour(number)) } {
                    h3 { (side.label) }
                    @for threads in Threads::BOTH {
                        @let score = side.score(threads);
                        p { strong { (rate(score.value)) } (format!(" ±{:.0}% on {}", 100.0 * score.spread, threads.text())) }
                    }
                }
            }
        }
        p.aside { "Scores are puzzles a second: the geometric mean over the workloads, for the search alone." }
        @for note in &comparison.notes { p.note { (note) } }

        h2 { "Throughput" }
        p.aside { "Each workload has a scale of its own. Whiskers show the spread of the samples." }
        (bars(comparison, "Search on all threads, puzzles a second", &speeds(Scope::Search, Threads::All)))
        (bars(comparison, "File to file on all threads, puzzles a second", &speeds(Scope::File, Threads::All)))
        @if sides.iter().any(|side| side.gpu(0).is_some()) {
            (bars(comparison, "Search on the GPU with copies, puzzles a second", &rows(&|side, workload| side.gpu(workload))))
        }
        h2 { "Scaling" }
        (scaling(comparison))
        h2 { "Per core" }
        (bars(comparison, "Score for each core, puzzles a second", &cores))
        (bars(comparison, "Search on one thread, puzzles a second", &speeds(Scope::Search, Threads::One)))

        h2 { "Machines" }
        div.sheet { table.facts {
            tr { th {} @for side in sides { th { (side.label) } } }
            @for (index, (name, _)) in facts(sides[0].record).iter().enumerate() {
                tr { th { (name) } @for side in sides { td { (facts(side.record)[index].1) } } }
            }
        } }
        h2 { "Every figure" }
        p.aside { (LEGEND) }
        div.sheet { table.figures {
            tr { @for head in comparison.heads() { th { (head) } } }
            @for row in comparison.rows() { tr { @for cell in row.cells() { td { (cell) } } } }
        } }
    };
    crate::page::page("Sudoku throughput, measured with ninefold", &title, body)
}
