//! Which column holds the puzzle and which the solution, whatever holds the columns.

use std::convert::Infallible;
use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

use super::grid_value::Look;

/// A field of each record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The one with this header, in any letter case.
    Name(String),
    /// The one at this place, counted from 1.
    Number(NonZero<usize>),
}

impl Column {
    /// Column `index`, counted from 0: by its name if it has one.
    pub(crate) fn at(index: usize, names: &[String]) -> Self {
        match names.get(index).filter(|name| !name.is_empty()) {
            Some(name) => Self::Name(name.clone()),
            None => Self::Number(NonZero::<usize>::MIN.saturating_add(index)),
        }
    }

    /// A number is a place even beyond the last of `names`. A name in the same letter case is preferred.
    pub(crate) fn position(&self, names: &[String]) -> Option<usize> {
        match self {
            Self::Name(name) => {
                names.iter().position(|it| it == name).or_else(|| position(name, names))
            }
            Self::Number(number) => Some(number.get() - 1),
        }
    }
}

fn position(name: &str, names: &[String]) -> Option<usize> {
    let name = name.to_lowercase();
    names.iter().position(|other| other.trim().to_lowercase() == name)
}

/// A number from 1 up is a place, and anything else a name.
impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| Self::Name(text.into()), Self::Number))
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}

// Each list is best first.
const PUZZLES: &[&str] = &["puzzle", "puzzles", "quiz", "quizzes", "question"];
/// These may as well name a solution or a number, so they count only where an unsolved grid is.
const LIKELY_PUZZLES: &[&str] = &["givens", "board", "grid"];
const SOLUTIONS: &[&str] = &["solution", "solutions", "answer", "solved"];
/// The output of `--format append` has `solved`, perhaps beside a solution column.
const ANSWERS: &[&str] = &["solved", "solution", "solutions", "answer", "answers"];
const PREDICTIONS: &[&str] =
    &["prediction", "predictions", "pred", "predicted", "response", "completion", "output"];

/// What an input is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Puzzles, perhaps with their solutions.
    #[default]
    Puzzles,
    /// Puzzles, each beside an answer to grade.
    Graded,
    /// Answers alone. Garbage among them is a wrong answer, and never a title.
    Answers,
}

/// What the job and its user ask of an input's columns.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub role: Role,
    /// The user's choice of the main column: the puzzle, or in a file of answers the answer.
    pub main: Option<Column>,
    /// Whether that choice was made for another input, and gives way if it does not suit this one.
    pub is_main_a_hint: bool,
    /// The user's choice of the solution, or of the answer to grade.
    pub second: Option<Column>,
    /// Whether answers are free text with a grid somewhere in it.
    pub is_prose: bool,
    /// Whether the job needs the name of every column, and not only those two.
    pub all_columns: bool,
}

/// The columns that the user or their names point to.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Named {
    pub main: Option<usize>,
    pub second: Option<usize>,
}

/// Columns count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub main: usize,
    pub second: Option<usize>,
    /// Another column that holds full grids.
    pub rival: Option<usize>,
}

impl Wanted {
    /// `looks` are of the first records' fields, and may be none.
    pub fn named(&self, names: &[String], looks: &[Look]) -> Named {
        let find = |chosen: &Option<Column>, usual: &[&[&str]]| match chosen {
            Some(name @ Column::Name(_)) => name.position(names),
            _ => usual.iter().copied().flatten().find_map(|name| position(name, names)),
        };
        let likely = || {
            let mut columns = LIKELY_PUZZLES.iter().filter_map(|name| position(name, names));
            columns.find(|&column| {
                looks.is_empty() || looks.get(column).is_some_and(Look::is_unsolved)
            })
        };
        let puzzle =
            || find(&self.main, &[PUZZLES]).or_else(|| self.main.is_none().then(likely)?);
        match self.role {
            Role::Puzzles => Named { main: puzzle(), second: find(&self.second, &[SOLUTIONS]) },
            Role::Graded => {
                Named { main: puzzle(), second: find(&self.second, &[PREDICTIONS, SOLUTIONS]) }
            }
            Role::Answers => {
                Named { main: find(&self.main, &[PREDICTIONS, ANSWERS]), second: None }
            }
        }
    }

    /// Whether a field that looks so is what the main column should hold.
    pub fn suits(&self, look: &Look) -> bool {
        look.has_blank != (self.role == Role::Answers)
    }

    /// Also says whether the main column is sure. A record whose only grid is full may have lost its
    /// puzzle, and to believe it would be to solve the input's solutions.
    pub fn choose(&self, names: &[String], looks: &[Look]) -> Result<(Choice, bool), String> {
        let named = self.named(names, looks);
        let settle = |chosen: &Option<Column>, named: Option<usize>| match chosen {
            Some(column) => match column.position(names) {
                None => Err(format!("no header names a column {column}")),
                found => Ok(found),
            },
            None => Ok(named),
        };
        let (named_main, named_second) =
            (settle(&self.main, named.main)?, settle(&self.second, named.second)?);
        let find = |other: Option<usize>, test: &dyn Fn(&Look) -> bool| {
            (0..looks.len()).find(|&column| Some(column) != other && test(&looks[column]))
        };
        let main = named_main
            .or_else(|| find(named_second, &|look| look.is_grid && self.suits(look)))
            .or_else(|| find(named_second, &|look| look.is_grid))
            .or_else(|| find(None, &|look| look.is_grid))
            .unwrap_or_default();
        let second = (named_second.filter(|&column| column != main))
            .or_else(|| find(Some(main), &|look| look.is_grid))
            .or_else(|| find(Some(main), &|look| look.is_nearly_grid))
            .filter(|_| self.role != Role::Answers);
        let rival = (0..looks.len()).find(|&column| {
            looks[column].is_grid
                && !looks[column].has_blank
                && column != main
                && Some(column) != second
        });
        let is_sure = named_main.is_some()
            || looks.len() == 1
            || looks.get(main).is_some_and(|look| look.is_grid && self.suits(look));
        Ok((Choice { main, second, rival }, is_sure))
    }
}
