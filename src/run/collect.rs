//! What stands where an encoder does for a file: it turns a batch's answers into a caller's values.

use crate::analysis::Difficulty;
use crate::engine::Outcome;
use crate::puzzle::Grid;
use crate::read::Batch;
use crate::write::{Answers, Fact, Values, Verdict};

pub type Collect<T> = dyn Fn(&Batch<'_>, &Answers<'_>) -> Vec<T> + Send + Sync;

pub fn outcomes(_: &Batch<'_>, answers: &Answers<'_>) -> Vec<Outcome> {
    let [Values::Solutions(findings)] = answers.columns[..] else {
        unreachable!("solving gives solutions")
    };
    findings.iter().map(Outcome::of).collect()
}

pub fn counts(_: &Batch<'_>, answers: &Answers<'_>) -> Vec<u64> {
    let [Values::Counts { findings, .. }] = answers.columns[..] else {
        unreachable!("counting gives counts")
    };
    findings.iter().map(|finding| finding.solutions).collect()
}

pub fn verdicts(_: &Batch<'_>, answers: &Answers<'_>) -> Vec<Verdict> {
    let [Values::Verdicts(verdicts)] = &answers.columns[..] else {
        unreachable!("verifying gives verdicts")
    };
    verdicts.clone()
}

pub fn difficulties(_: &Batch<'_>, answers: &Answers<'_>) -> Vec<Option<Difficulty>> {
    let [Values::Ratings(ratings)] = &answers.columns[..] else {
        unreachable!("rating gives ratings")
    };
    ratings.iter().map(|rating| rating.ok()).collect()
}

fn facts<'a>(column: &'a Values<'_>) -> &'a [Fact] {
    let Values::Facts(facts) = column else { unreachable!("computed columns hold facts") };
    facts
}

pub fn grids_if_any(_: &Batch<'_>, answers: &Answers<'_>) -> Vec<Option<Grid>> {
    let grid = |fact: &Fact| if let Fact::Grid(grid) = fact { Some(*grid) } else { None };
    facts(&answers.columns[0]).iter().map(grid).collect()
}

pub fn grids(batch: &Batch<'_>, answers: &Answers<'_>) -> Vec<Grid> {
    grids_if_any(batch, answers).into_iter().flatten().collect()
}

pub fn truths(_: &Batch<'_>, answers: &Answers<'_>) -> Vec<bool> {
    facts(&answers.columns[0]).iter().map(|fact| *fact == Fact::Boolean(true)).collect()
}

/// Each grid, after the index of its puzzle among all.
pub fn listed(batch: &Batch<'_>, answers: &Answers<'_>) -> Vec<(usize, Grid)> {
    let [Values::Lists(stretches)] = &answers.columns[..] else {
        unreachable!("listing gives lists")
    };
    let rows = stretches.iter().flat_map(|stretch| {
        let index = batch.line_of(&stretch.record) as usize;
        stretch.grids.iter().flatten().map(move |&grid| (index, grid))
    });
    rows.collect()
}

/// Each of `columns` is the index of one, or `None` for the puzzle.
pub fn rows(columns: &[Option<usize>], batch: &Batch<'_>, answers: &Answers<'_>) -> Vec<Vec<Fact>> {
    let row = |(index, &puzzle)| {
        let fact = |column: usize| facts(&answers.columns[column])[index];
        columns.iter().map(|column| column.map_or(Fact::Grid(puzzle), fact)).collect()
    };
    batch.records.puzzles.iter().enumerate().map(row).collect()
}

pub fn puzzles(batch: &Batch<'_>, _: &Answers<'_>) -> Vec<Grid> {
    batch.records.puzzles.clone()
}

pub fn equivalents(batch: &Batch<'_>, answers: &Answers<'_>) -> Vec<Grid> {
    let copies = answers.chosen.iter().map(|it| (it.transform, &batch.records.puzzles[it.record]));
    copies.map(|(transform, puzzle)| transform.map_or(*puzzle, |it| it.apply(puzzle))).collect()
}

pub fn chosen(batch: &Batch<'_>, answers: &Answers<'_>) -> Vec<bool> {
    let mut is_chosen = vec![false; batch.records.records.len()];
    answers.chosen.iter().for_each(|chosen| is_chosen[chosen.record] = true);
    is_chosen
}

pub fn nothing(_: &Batch<'_>, _: &Answers<'_>) -> Vec<()> {
    Vec::new()
}
