//! Finds the header among the lines above the first puzzle, and the columns that it names.

use super::cells::cell;
use super::fields::Separator;
use super::layout::{Column, Header, Role, is_nearly_puzzle};
use super::lines::Line;

/// How far above the first puzzle a header is looked for.
const MOST_TITLES: usize = 100;

/// The headers of a model's answers, which `verify` prefers to those of the ground truth.
const PREDICTIONS: [&str; 7] =
    ["prediction", "predictions", "pred", "predicted", "response", "completion", "output"];

/// The two columns to find, and how each is known.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub role: Role,
    /// The user's puzzle column and solution column. In a file of answers, the first is the answer.
    pub columns: [Option<&'a Column>; 2],
}

impl Wanted<'_> {
    /// Best first. The output of `--format append` has `solved`, perhaps beside a solution column.
    fn usual_names(self, which: usize) -> &'static [&'static str] {
        match (self.role, which) {
            (Role::Puzzles | Role::Graded, 0) => {
                &["puzzle", "puzzles", "quiz", "quizzes", "question"]
            }
            (Role::Puzzles | Role::Graded, _) => &["solution", "solutions", "answer", "solved"],
            (Role::Answers, 0) => &["solved", "solution", "solutions", "answer", "answers"],
            (Role::Answers, _) => &[],
        }
    }

    /// Where `header` has the name of each column.
    fn named_in(self, header: &[u8], separator: Separator) -> [Option<usize>; 2] {
        let position = |name: &str| {
            let mut fields =
                separator.fields(header).map(|span| String::from_utf8_lossy(&header[span]));
            fields.position(|field| field.trim().to_lowercase() == name.to_lowercase())
        };
        [0, 1].map(|which| match self.columns[which] {
            Some(Column::Name(name)) => position(name),
            _ => {
                let is_graded =
                    matches!((self.role, which), (Role::Graded, 1) | (Role::Answers, 0));
                let first: &[&str] = if is_graded { &PREDICTIONS } else { &[] };
                first.iter().chain(self.usual_names(which)).find_map(|name| position(name))
            }
        })
    }

    /// 1 if `header` lacks the name of the rows' labels, as R writes it, and otherwise 0.
    fn unnamed_fields(self, header: &[u8], separator: Separator, fields: &[&[u8]]) -> usize {
        let named = self.named_in(header, separator);
        let fit = |shift: usize| {
            let [first, second] = named.map(|column| fields.get(column? + shift));
            let has_blank = |field: &&[u8]| field.iter().any(|&byte| cell(byte) == Some(0));
            let first = first.filter(|field| is_nearly_puzzle(field));
            usize::from(first.is_some())
                + usize::from(
                    first.is_some_and(|field| has_blank(field) != (self.role == Role::Answers)),
                )
                + usize::from(
                    second.is_some_and(|field| is_nearly_puzzle(field) && !has_blank(field)),
                )
        };
        usize::from(separator.fields(header).count() + 1 == fields.len() && fit(1) > fit(0))
    }

    /// Each column, if the user or the header says which it is.
    pub fn chosen(
        self,
        header: Option<&Header>,
        separator: Separator,
    ) -> Result<[Option<usize>; 2], String> {
        let mut chosen = self.named_in(header.map_or(&[], |header| &header.text), separator);
        chosen.iter_mut().flatten().for_each(|column| *column += header.map_or(0, |it| it.unnamed));
        for (chosen, column) in chosen.iter_mut().zip(self.columns) {
            match column {
                Some(Column::Number(number)) => *chosen = Some(number.get() - 1),
                Some(name) if chosen.is_none() => {
                    return Err(format!("no header names a column {name}"));
                }
                _ => {}
            }
        }
        Ok(chosen)
    }

    /// The last title that names a column, else the last of all if it has a label for each field.
    pub fn header(
        self,
        titles: &[Line<'_>],
        first: Line<'_>,
        separator: Separator,
    ) -> Option<Header> {
        let fields = separator.split(first.text);
        let unnamed = |title: &Line<'_>| match titles.last() {
            Some(last) if last.start == title.start => {
                self.unnamed_fields(title.text, separator, &fields)
            }
            _ => 0,
        };
        let excess = |title: &Line<'_>| {
            (separator.fields(title.text).count() + unnamed(title)) as isize - fields.len() as isize
        };
        // A title may only seem to name a column, as "My puzzle list" does when split at spaces.
        let names_a_column = |title: &&Line<'_>| {
            let Some(column) = self.named_in(title.text, separator).into_iter().flatten().next()
            else {
                return false;
            };
            let suits =
                fields.get(column + unnamed(title)).is_some_and(|field| is_nearly_puzzle(field));
            match separator {
                Separator::Byte(_) => suits || excess(title) == 0,
                Separator::Spaces => suits,
                Separator::Any => suits && excess(title) == 0,
            }
        };
        let labels_each_field = |title: &&Line<'_>| {
            let labels = separator.split(title.text);
            let words = labels
                .iter()
                .filter(|label| String::from_utf8_lossy(label).chars().any(char::is_alphabetic));
            // An index column has no label. Among answers, one word is more likely a garbled one.
            labels.len() == fields.len().max(2)
                && excess(title) == 0
                && self.named_in(title.text, separator) == [None; 2]
                && labels[1..].iter().all(|label| !label.is_empty())
                && words.count() > usize::from(self.role == Role::Answers)
        };
        let title = titles
            .iter()
            .rev()
            .take(MOST_TITLES)
            .find(names_a_column)
            .or(titles.last().filter(labels_each_field))?;
        Some(Header { unnamed: unnamed(title), ..Header::new(*title, excess(title)) })
    }

    /// `line` as a header with no puzzle under it, and its separator.
    pub fn lone_header(self, line: Line<'_>) -> Option<(Header, u8)> {
        let mut separators = b",;\t".iter().copied();
        let separator = separators
            .find(|&byte| self.named_in(line.text, Separator::Byte(byte)) != [None; 2])?;
        Some((Header::new(line, 0), separator))
    }
}
