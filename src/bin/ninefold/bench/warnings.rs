//! Reasons to distrust a record, or its ratios to another.

use super::figures::{Figures, Threads};
use super::method::Method;
use super::record::BenchRecord;
use ninefold::printable;

/// A score with a larger error cannot tell processors apart that differ by a tenth.
const NOISY: f64 = 0.05;

pub fn warnings(figures: &Figures<'_>) -> Vec<String> {
    let record = figures.record;
    let noisy = Threads::BOTH.into_iter().filter_map(|threads| {
        let score = figures.score(threads);
        let remedy = if record.quick { "leave out --quick" } else { "stop other programs" };
        let (threads, error) = (threads.text(), score.error_text());
        (score.error > NOISY)
            .then(|| format!("the machine was noisy ({error} on {threads}); {remedy}"))
    });
    let debug = record
        .debug_build
        .then(|| "this is a debug build, which is much slower; build with --release".into());
    noisy.take(1).chain(debug).collect()
}

/// The ways in which the sides were not measured alike.
pub fn differences(sides: &[Figures<'_>]) -> Vec<String> {
    type Fact = fn(&BenchRecord) -> String;
    let facts: [(&str, Fact); 6] = [
        ("back end", |record| record.backend.clone()),
        ("threads", |record| record.threads.to_string()),
        ("version", |record| record.ninefold.clone()),
        ("compiler", |record| record.compiler.clone()),
        ("length", |record| if record.quick { "quick" } else { "full" }.into()),
        ("pinning", |record| if record.pinned { "pinned" } else { "free" }.into()),
    ];
    let mut notes = Vec::new();
    for (name, fact) in facts {
        if sides.iter().any(|side| fact(side.record) != fact(sides[0].record)) {
            let each = |side: &Figures<'_>| {
                format!("{} for {}", printable(&fact(side.record)), side.label)
            };
            let each: Vec<String> = sides.iter().map(each).collect();
            notes.push(format!("The records differ in {name}: {}.", each.join("; ")));
        }
    }
    let (old, new): (Vec<_>, Vec<_>) =
        sides.iter().partition(|side| Method::of(side.record) == Method::Medians);
    if !old.is_empty() && !new.is_empty() {
        let old: Vec<&str> = old.iter().map(|side| &*side.label).collect();
        notes.push(format!(
            "The records differ in method. Format 1 has no peaks, so all are read by medians, which are \
             lower and less sure, and a few percent may be the method's. Run bench again for {}.",
            old.join(" and ")
        ));
    }
    notes
}
