//! Learns the columns of JSON records from the first of them.

use memchr::memmem;

use super::head::{Failure, Head};
use super::layout::{Arrangement, JsonLayout};
use super::record::{Columns, Form};
use super::scan::is_opener;
use crate::read::columns::Role;
use crate::read::framed::{self, CUT_SHORT, Next, TOO_LONG};
use crate::read::layout::Holder;
use crate::read::lines::{lines, whole_lines};
use crate::read::survey::{SURVEYED, Survey};
use crate::read::value::Type;

const BY_COLUMNS: &str = "no puzzle found: it seems to be a table by columns; in pandas, save it with orient=\"records\"";

impl Head<'_> {
    pub fn survey(&self, arrangement: Arrangement, holder: Holder) -> Result<JsonLayout, Failure> {
        let (records, after) = self.first_records(arrangement);
        let sound = records.iter().find(|it| Columns::survey_of(it, self.wanted).main().is_some());
        let is_unquoted =
            |record: &&[u8]| !record.trim_ascii().first().is_some_and(|&it| is_opener(it));
        if sound.is_some_and(is_unquoted)
            && holder == Holder::JsonLines
            && self.wanted.role != Role::Answers
        {
            return Err(Failure::IsText);
        }
        let model = sound.or(records.first());
        let mut columns = Columns::new(model.map_or(Form::Bare, |record| Form::of(record)));
        let mut survey = Survey::new(self.wanted, Vec::new());
        // A key that the first record lacks may be the one to grade or to copy.
        let needs_all_keys = self.wanted.all_columns
            || self.wanted.role != Role::Puzzles
            || self.wanted.second.is_some();
        let is_settled = records.iter().any(|record| {
            columns.learn(record, &mut survey);
            !needs_all_keys && survey.is_sure()
        });
        self.wait_unless(is_settled || !matches!(after, Some(Next::Unknown)))?;
        let damage = match after.filter(|_| survey.main().is_none()) {
            Some(Next::Damage(cause)) => cause,
            Some(Next::Unknown) if self.ended => CUT_SHORT,
            Some(Next::Unknown) => TOO_LONG,
            _ => {
                let mut outline = survey.outline(holder, |_| Type::Text).map_err(|cause| {
                    match memmem::find(model.unwrap_or(&self.text), b":{\"0\":") {
                        Some(_) => Failure::Refusal(BY_COLUMNS.into()),
                        None => Failure::Refusal(cause),
                    }
                })?;
                outline.measure(records.iter().map(|record| record.len()));
                columns.main = outline.choice.main;
                return Ok(JsonLayout { arrangement, columns, outline });
            }
        };
        Err(Failure::Refusal(format!("row {}: {damage}", records.len() + 1)))
    }

    /// The first records, and what comes after them if that is not another.
    fn first_records(&self, arrangement: Arrangement) -> (Vec<&[u8]>, Option<Next>) {
        let (text, mut records) = (self.text, Vec::new());
        let steps: Box<dyn Iterator<Item = Next>> = match &arrangement {
            Arrangement::Values(values) => Box::new(framed::steps(values, text, 0, self.ended)),
            &Arrangement::Lines(rules) => Box::new(
                lines(if self.ended { text } else { whole_lines(text) })
                    .filter(move |&line| rules.is_record(line, line.start as u64))
                    .map(|line| Next::Record(line.start..line.next))
                    .chain([if self.ended { Next::End(0) } else { Next::Unknown }]),
            ),
        };
        let mut first = None;
        for step in steps {
            match step {
                Next::Record(span) if span.start <= *first.get_or_insert(span.start) + SURVEYED => {
                    records.push(&text[span])
                }
                Next::Record(_) => break,
                other => return (records, Some(other)),
            }
        }
        (records, None)
    }
}
