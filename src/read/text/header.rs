//! Finds the header among the lines above the first puzzle.

use super::fields::Separator;
use crate::read::columns::{Named, Role, Wanted};
use crate::read::grid_value::Look;
use crate::read::lines::Line;

/// How far above the first puzzle a header is looked for.
const MOST_TITLES: usize = 100;

#[derive(Clone, Debug)]
pub struct Header {
    pub offset: u64,
    pub text: Vec<u8>,
    /// One for each field of a row, from the first.
    pub names: Vec<String>,
    /// How many names it has, less the fields of the first record.
    pub excess: isize,
}

impl Header {
    pub fn new(line: Line<'_>, names: Vec<String>, fields: usize) -> Self {
        let excess = names.len() as isize - fields as isize;
        Self { offset: line.start as u64, text: line.text.to_vec(), names, excess }
    }

    /// The last title that names a column, else the last of all if it has a label for each field.
    /// `looks` are of the first record's fields.
    pub fn among(
        titles: &[Line<'_>],
        separator: Separator,
        looks: &[Look],
        wanted: &Wanted,
    ) -> Option<Self> {
        let header = |title: &Line<'_>| Self::new(*title, separator.names(title.text), looks.len());
        let last = titles.last()?;
        let last =
            Self::new(*last, aligned(separator.names(last.text), looks, wanted), looks.len());
        // A title may only seem to name a column, as "My puzzle list" does when split at spaces.
        let names_a_column = |header: &Self| {
            let named = wanted.named(&header.names, looks);
            named.main.or(named.second).is_some_and(|column| {
                let suits = looks.get(column).is_some_and(|look| look.is_nearly_grid);
                match separator {
                    Separator::Byte(_) => suits || header.excess == 0,
                    Separator::Spaces => suits,
                    Separator::Any => suits && header.excess == 0,
                }
            })
        };
        let labels_each_field = |header: &Self| {
            let words = header.names.iter().filter(|name| name.chars().any(char::is_alphabetic));
            // An index column has no label. Among answers, one word is more likely a garbled one.
            header.excess == 0
                && looks.len() >= 2
                && wanted.named(&header.names, looks) == Named::default()
                && header.names[1..].iter().all(|name| !name.is_empty())
                && words.count() > usize::from(wanted.role == Role::Answers)
        };
        let earlier = titles.iter().rev().take(MOST_TITLES).skip(1).map(header);
        let named = [last.clone()].into_iter().chain(earlier).find(names_a_column);
        named.or(Some(last).filter(labels_each_field))
    }

    /// `line` as a header with no puzzle under it, and its separator.
    pub fn alone(line: Line<'_>, wanted: &Wanted) -> Option<(Self, u8)> {
        b",;\t|".iter().find_map(|&byte| {
            let names = Separator::Byte(byte).names(line.text);
            let fields = names.len();
            (wanted.named(&names, &[]) != Named::default())
                .then(|| (Self::new(line, names, fields), byte))
        })
    }
}

/// `names` with an empty one first, if they lack that of the rows' labels, as R writes them.
fn aligned(names: Vec<String>, looks: &[Look], wanted: &Wanted) -> Vec<String> {
    let fit = |names: &[String]| {
        let named = wanted.named(names, looks);
        let look = |column: Option<usize>| looks.get(column?).filter(|look| look.is_nearly_grid);
        let main = look(named.main).map_or(0, |look| 1 + u8::from(wanted.suits(look)));
        main + u8::from(look(named.second).is_some_and(|look| !look.has_blank))
    };
    let shifted = [&[String::new()], &names[..]].concat();
    if shifted.len() == looks.len() && fit(&shifted) > fit(&names) { shifted } else { names }
}
