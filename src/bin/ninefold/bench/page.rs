//! One record, or a comparison, as a page.

use maud::html;

use super::charts::{bars, colour, scaling, sustained};
use super::compare::{Comparison, Row};
use super::estimate::Estimate;
use super::figures::{Figures, Threads};
use super::record::Scope;
use super::report::facts;
use super::suite::about;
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
    let mut cores = vec![
        comparison.row("one thread alone".into(), |side| Some(side.score(Threads::One))),
        comparison.row("a core, all busy".into(), per_core),
    ];
    cores.extend(comparison.kind_rows(|kind| format!("one {kind} core")));
    let title = sides.iter().map(|side| &*side.label).collect::<Vec<_>>().join(" vs ");

    let body = html! {
        @for verdict in comparison.verdicts() { p.verdict { (verdict) } }
        div.cards.scores {
            @for (number, side) in sides.iter().enumerate() {
                section.card style={ "border-top-color:" (colour(number)) } {
                    h3 { (side.label) }
                    @for threads in Threads::BOTH {
                        @let score = side.score(threads);
                        p { small { (threads.text()) } strong { (rate(score.value)) } " " (score.error_text()) }
                    }
                }
            }
        }
        p.aside {
            "Scores are puzzles a second, " (comparison.method)
            ": the geometric mean over the workloads, for the search alone."
        }
        @for note in &comparison.notes { p.note { (note) } }

        h2 { "Throughput" }
        dl.sheet {
            @for workload in comparison.workloads() {
                dt { (sides[0].name(workload)) }
                dd { (about(sides[0].signature(workload))) }
            }
        }
        p.aside { "Each workload has a scale of its own. Whiskers show the error." }
        (bars(comparison, "Search on all threads", &speeds(Scope::Search, Threads::All)))
        (bars(comparison, "File to file on all threads", &speeds(Scope::File, Threads::All)))
        @if sides.iter().any(|side| side.gpu(0).is_some()) {
            (bars(comparison, "Search on the GPU, with copies", &rows(&|side, workload| side.gpu(workload))))
        }
        h2 { "Scaling" }
        (scaling(comparison))
        @if sides.iter().any(|side| side.sustained().is_some()) {
            h2 { "Sustained" }
            (sustained(comparison))
            @for side in sides {
                @if let Some(run) = side.sustained() { p.aside { (side.label) ". " (run.summary()) } }
            }
        }
        h2 { "Per core" }
        (bars(comparison, "Score for each core", &cores))
        (bars(comparison, "Search on one thread", &speeds(Scope::Search, Threads::One)))

        h2 { @if sides.len() > 1 { "Machines" } @else { "Machine" } }
        div.cards {
            @for (number, side) in sides.iter().enumerate() {
                section.card style={ "border-top-color:" (colour(number)) } {
                    h3 { (side.label) }
                    table.facts { @for (name, fact) in facts(side.record) { tr { th { (name) } td { (fact) } } } }
                }
            }
        }
        h2 { "Every figure" }
        p.aside { (comparison.legend()) }
        div.sheet { table.figures {
            tr { @for head in comparison.heads() { th { (head) } } }
            @for row in comparison.rows() { tr { @for cell in row.cells() { td { (cell) } } } }
        } }
    };
    crate::page::page("Sudoku throughput, measured with ninefold", &title, body)
}
