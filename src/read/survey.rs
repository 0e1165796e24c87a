//! Chooses the columns of a holder that has them, from its first records.

use super::columns::{Column, Role, Wanted};
use super::grid_value::Look;
use super::layout::{Holder, Outline};
use super::value::{Type, Value};

/// Only records that start within this many bytes of the first are looked at.
pub const SURVEYED: usize = 1 << 20;
/// How many records may be read to settle a doubt about the first.
const SECOND_OPINIONS: usize = 16;

pub struct Survey<'a> {
    wanted: &'a Wanted,
    pub names: Vec<String>,
    /// Of each column's first grid, or else of what came nearest.
    looks: Vec<Look>,
    pub records: usize,
}

impl<'a> Survey<'a> {
    pub fn new(wanted: &'a Wanted, names: Vec<String>) -> Self {
        Self { wanted, names, looks: Vec::new(), records: 0 }
    }

    pub fn see(&mut self, fields: &[Value<'_>]) {
        self.records += 1;
        self.names.resize(self.names.len().max(fields.len()), String::new());
        self.looks.resize(self.names.len(), Look::default());
        for (best, field) in self.looks.iter_mut().zip(fields).filter(|(best, _)| !best.is_grid) {
            let look = Look::of(&field.text());
            if look.is_grid || !best.is_nearly_grid && best.other_side.is_none() {
                *best = look;
            }
        }
    }

    /// The main column, if that is sound: it has had a grid, or is known to hold answers.
    pub fn main_column(&self) -> Option<usize> {
        let (choice, is_sure) = self.wanted.choose(&self.names, &self.looks).ok()?;
        let is_grid = self.looks.get(choice.main)?.is_grid;
        // An object's only key may as well be that of an array of answers.
        let is_known = is_sure && self.looks.len() > 1
            || self.wanted.named(&self.names, &self.looks).main.is_some()
            || self.names == [""];
        (is_grid || is_known && self.wanted.role == Role::Answers).then_some(choice.main)
    }

    /// The look of that column.
    pub fn main(&self) -> Option<Look> {
        self.main_column().map(|column| self.looks[column])
    }

    /// Whether the main column has had a grid, and is named as such.
    pub fn is_named(&self) -> bool {
        self.main().is_some_and(|look| look.is_grid)
            && self.wanted.named(&self.names, &self.looks).main.is_some()
    }

    /// Whether more records would not change the choice of the main column.
    pub fn is_sure(&self) -> bool {
        let is_sure =
            self.wanted.choose(&self.names, &self.looks).is_ok_and(|(_, is_sure)| is_sure);
        self.main().is_some() && (is_sure || self.records > SECOND_OPINIONS)
    }

    /// The same, of every column. The first records may have nulls.
    #[cfg(feature = "formats")]
    pub fn is_thorough(&self) -> bool {
        self.is_sure() && self.records > SECOND_OPINIONS
    }

    /// `kind` gives the type of a column that holds no grids.
    pub fn outline(self, holder: Holder, kind: impl Fn(usize) -> Type) -> Result<Outline, String> {
        let chosen = self.wanted.choose(&self.names, &self.looks).map(|(choice, _)| choice);
        let has_puzzles = self.records > 0;
        if has_puzzles && self.main().is_none() {
            let main = chosen?.main;
            let cause = Look::explain(self.looks.iter().copied());
            return Err(format!(
                "no puzzle found: {}",
                cause.unwrap_or_else(|| self.absence(main))
            ));
        }
        let is_grid = |column: usize| self.looks.get(column).is_some_and(|look| look.is_grid);
        let types = (0..self.names.len()).map(|it| if is_grid(it) { Type::Grid } else { kind(it) });
        Ok(Outline {
            types: types.collect(),
            choice: chosen.unwrap_or_default(),
            names: self.names,
            has_puzzles,
            ..Outline::of(holder)
        })
    }

    fn absence(&self, main: usize) -> String {
        let names: Vec<&str> = self.names.iter().take(20).map(String::as_str).collect();
        match self.looks.iter().position(|look| look.is_grid) {
            Some(other) => format!(
                "column {} holds no grid, though column {} does; --column chooses",
                Column::at(main, &self.names),
                Column::at(other, &self.names)
            ),
            None if names.concat().is_empty() => {
                "no record is a grid of 81 cells, or of nine rows of nine".into()
            }
            None => format!("none of its columns ({}) holds a grid of 81 cells", names.join(", ")),
        }
    }
}
