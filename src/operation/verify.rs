//! `verify`: whether each answer solves its puzzle, and how many do.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::contract::{Needs, Operation};
use super::fields::Fields;
use super::score::Score;
use super::stint::Stint;
use super::tally::Tally;
use crate::engine::{Goal, Search};
use crate::error::Error;
use crate::puzzle::{CELLS, Grid, verify, verify_marks};
use crate::read::{AnswerGrid, AnswerGrids, Batch, Column, Outline, Records, Role, Type};
use crate::write::{Answers, Field, Output, Values, Verdict};

/// Each group is kept in memory and in the resume journal.
const MOST_GROUPS: usize = 1000;

/// How [`Job::verify`](crate::Job::verify) grades, and afterwards the scores. Clones share the scores.
///
/// ```
/// use ninefold::{Grading, Input, Job};
///
/// let text = format!("level,puzzle,response\neasy,{},I give up\n", ".".repeat(81));
/// let grading = Grading::new().extract(true).by("level".parse()?);
/// Job::verify(&grading).run([Input::reader("log", std::io::Cursor::new(text))], std::io::sink())?;
/// assert_eq!((grading.total().answers, grading.total().right), (1, 0));
/// assert_eq!(grading.groups()[0].0, "easy");
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Grading {
    extract: bool,
    by: Option<Fields>,
    results: Arc<Mutex<Results>>,
}

#[derive(Debug, Default)]
struct Results {
    columns: Vec<Column>,
    tally: Tally,
}

impl Grading {
    /// Each answer is a grid and nothing else, and all are scored together.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether an answer is the last full grid in some free text.
    pub fn extract(self, extract: bool) -> Self {
        Self { extract, ..self }
    }

    /// Also scores apart the answers that share the values of these fields, in up to 1,000 groups.
    pub fn by(self, fields: Fields) -> Self {
        Self { by: Some(fields), ..self }
    }

    /// The score of the last job that finished.
    pub fn total(&self) -> Score {
        let (tally, mut total) = (&self.results().tally, Score::default());
        tally.scores.values().for_each(|&score| total += score);
        // A run that was resumed from journal format 1 has totals from before its scores.
        total.answers = tally.totals.puzzles - tally.totals.invalid;
        total.right = total.answers - tally.totals.wrong;
        total
    }

    /// Each group's values and score, in the order of the values: by number if all are numbers.
    pub fn groups(&self) -> Vec<(String, Score)> {
        let mut groups = Vec::from_iter(
            self.results().tally.scores.clone().into_iter().filter(|_| self.by.is_some()),
        );
        let number = |(value, _): &(String, Score)| value.parse::<f64>().ok();
        if groups.iter().all(|group| group.0.is_empty() || number(group).is_some()) {
            groups.sort_by(|a, b| {
                number(a).unwrap_or(f64::MAX).total_cmp(&number(b).unwrap_or(f64::MAX))
            });
        }
        groups
    }

    /// The columns that were graded. A bare list of answers has none.
    pub fn columns(&self) -> Vec<Column> {
        self.results().columns.clone()
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Verify {
    grading: Grading,
    /// Whether to count right cells, for which the puzzles with wrong answers must be solved.
    counts_cells: bool,
    group_fields: OnceLock<Vec<Field>>,
}

impl Verify {
    pub fn new(grading: &Grading, counts_cells: bool) -> Self {
        *grading.results() = Results::default();
        Self { grading: grading.clone(), counts_cells, group_fields: OnceLock::new() }
    }

    /// What each of the batch's puzzles has in its record's column of answers.
    fn read_answers(&self, batch: &Batch<'_>) -> AnswerGrids {
        if batch.records.puzzles.is_empty() {
            return AnswerGrids::default();
        }
        let column = batch.outline().choice.second.expect("an input with none is not accepted");
        let records = batch.records.iter().filter_map(|(record, puzzle)| puzzle.and(Some(record)));
        AnswerGrids::in_column(
            &*batch.origin.layout,
            batch.text,
            records,
            column,
            self.grading.extract,
        )
    }

    /// How many blanks each wrong answer has right, held to the puzzle's solution, or to one of them.
    fn partial_credit(
        &self,
        batch: &Batch<'_>,
        answers: &[AnswerGrid<'_>],
        verdicts: &[Verdict],
        search: &mut Search<'_>,
    ) -> Result<Vec<u8>, Error> {
        let (puzzles, mut credit) = (&batch.records.puzzles, vec![0; answers.len()]);
        let is_wrong = |&(index, _): &(usize, &AnswerGrid<'_>)| {
            self.counts_cells && !verdicts[index].is_right()
        };
        let wrong: Vec<(usize, &Grid)> = answers
            .iter()
            .enumerate()
            .filter(is_wrong)
            .filter_map(|(index, it)| Some((index, it.ok()?)))
            .collect();
        let unsolved: Vec<Grid> = wrong.iter().map(|&(index, _)| puzzles[index]).collect();
        let marks = wrong
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, *batch.records.marks_of(it.0)?)));
        let findings =
            search.run_with_marks(&unsolved, &marks.collect::<Vec<_>>(), Goal::solve(false))?;
        for (&(index, answer), finding) in
            wrong.iter().zip(findings).filter(|(_, it)| it.solutions == 1)
        {
            let is_right = |&cell: &usize| {
                puzzles[index].0[cell] == 0 && answer.0[cell] == finding.solution.0[cell]
            };
            credit[index] = (0..CELLS).filter(is_right).count() as u8;
        }
        Ok(credit)
    }

    fn add_to_groups(
        &self,
        batch: &Batch<'_>,
        score: impl Fn(usize) -> Score,
        search: &mut Search<'_>,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let Some((by, fields)) = self.grading.by.as_ref().zip(self.group_fields.get()) else {
            let all = tally.scores.entry(String::new()).or_default();
            (0..batch.records.puzzles.len()).for_each(|puzzle| *all += score(puzzle));
            return Ok(());
        };
        // What a field's search finds is no part of this job's totals.
        let columns =
            by.compute(batch, search, &mut Stint::new(Default::default(), None, &|_, _| {}))?;
        columns.table(batch, fields).for_each_row(|_, puzzle, row| {
            if let Some(puzzle) = puzzle {
                let values: Vec<_> = row.iter().map(|value| value.text()).collect();
                let group = String::from_utf8_lossy(&values.join(&b", "[..])).into_owned();
                *tally.scores.entry(group).or_default() += score(puzzle);
            }
        });
        Ok(())
    }
}

/// Leaves out the answers that are paired with invalid records.
fn of_puzzles<'a>(paired: &'a [AnswerGrid<'a>], records: &Records) -> Cow<'a, [AnswerGrid<'a>]> {
    if paired.len() == records.puzzles.len() {
        return paired.into();
    }
    let records = records.iter().filter(|(record, _)| record.is_data());
    records.zip(paired).filter_map(|((_, puzzle), &answer)| puzzle.and(Some(answer))).collect()
}

impl Operation for Verify {
    fn command(&self) -> String {
        let by = self.grading.by.as_ref().map(|fields| format!(" --by {fields}"));
        format!(
            "verify{}{}",
            if self.grading.extract { " --extract" } else { "" },
            by.unwrap_or_default()
        )
    }

    fn needs(&self) -> Needs {
        let by = self.grading.by.as_ref().map(Fields::needs).unwrap_or_default();
        Needs { role: Role::Graded, is_prose: self.grading.extract, takes_marks: true, ..by }
    }

    fn output(&self, inputs: &[&Outline]) -> Result<Output, String> {
        if let Some(by) = &self.grading.by {
            _ = self.group_fields.set(by.resolve(inputs)?);
        }
        Ok(Output::Answer(Field::answer("verdict", Type::Text)))
    }

    fn accept(
        &self,
        input: &Outline,
        role: Role,
        is_chosen: bool,
    ) -> Result<Option<String>, String> {
        let index = match (role, input.choice.second) {
            (Role::Graded, Some(second)) => second,
            (Role::Graded, None) if input.has_puzzles => {
                return Err("no solution column found; name one with --solution-column, or give --answers FILE".into());
            }
            (Role::Answers, _)
                if input.names.len() > 1 || input.names.iter().any(|it| !it.is_empty()) =>
            {
                input.choice.main
            }
            _ => return Ok(None),
        };
        let (graded, columns) =
            (Column::at(index, &input.names), &mut self.grading.results().columns);
        if !columns.contains(&graded) {
            columns.push(graded.clone());
        }
        let rival =
            input.choice.rival.filter(|_| !is_chosen).map(|rival| Column::at(rival, &input.names));
        Ok(rival.map(|rival| format!("grading column {graded}, but column {rival} also holds full grids; --solution-column chooses")))
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let own;
        let answers = match batch.paired {
            Some(paired) => of_puzzles(paired, batch.records),
            None => {
                own = self.read_answers(batch);
                own.iter().collect()
            }
        };
        let verdicts = Vec::from_iter(answers.iter().enumerate().map(|(index, answer)| {
            Verdict::new(answer.map(|answer| match batch.records.marks_of(index) {
                Some(marks) => verify_marks(marks, answer),
                None => verify(&batch.records.puzzles[index], answer),
            }))
        }));
        stint.tally.totals.wrong =
            verdicts.iter().filter(|verdict| !verdict.is_right()).count() as u64;
        let credit = self.partial_credit(batch, &answers, &verdicts, search)?;
        let score = |puzzle: usize| {
            let is_right = verdicts[puzzle].is_right();
            let blanks = (CELLS - batch.records.puzzles[puzzle].clues()) as u64;
            let right_blanks = if is_right { blanks } else { credit[puzzle].into() };
            Score { answers: 1, right: is_right.into(), blanks, right_blanks }
        };
        self.add_to_groups(batch, score, search, &mut stint.tally)?;
        Ok(Answers::column(Values::Verdicts(verdicts)))
    }

    fn fold(&self, tally: &Tally) -> Result<(), String> {
        match self.grading.by.as_ref().filter(|_| tally.scores.len() > MOST_GROUPS) {
            Some(by) => {
                Err(format!("{by} has over {MOST_GROUPS} values, which is too many to group by"))
            }
            None => Ok(()),
        }
    }

    fn finish(&self, tally: &Tally) {
        self.grading.results().tally = tally.clone();
    }
}
