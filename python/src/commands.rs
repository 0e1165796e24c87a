//! The job that a command's name and its options stand for.

use std::path::PathBuf;
use std::str::FromStr;

use ninefold::{Criteria, Description, Duplicates, Error, Fields, Grading, Input, Job, Kind};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::ranges;
use crate::workers::raise;

/// Named groups of named totals, to be read when the job is done.
pub type Counts = Vec<(String, Vec<(String, u64)>)>;
pub type Counting = Box<dyn FnOnce() -> Counts>;

/// The fields of `ninefold._commands.Options`.
#[derive(FromPyObject)]
pub struct Options<'py> {
    limit: Option<u64>,
    unique: bool,
    format: Option<String>,
    column: Option<String>,
    command: Option<String>,
    arguments: Bound<'py, PyDict>,
}

impl<'py> Options<'py> {
    pub fn job(&self) -> PyResult<(Job<'static>, Counting)> {
        let (job, counting) = match self.command.as_deref() {
            Some("verify") => self.verify()?,
            Some("dedupe") => self.dedupe()?,
            Some("describe") => self.describe()?,
            command => (self.plain(command)?, Box::new(Vec::new) as Counting),
        };
        let format = self.format.as_deref().map(str::parse).transpose().map_err(raise)?;
        let job = self.column.iter().flat_map(|it| it.parse()).fold(job, Job::column);
        let solutions = self.get::<String>("solution_column")?;
        let job = solutions.iter().flat_map(|it| it.parse()).fold(job, Job::solution_column);
        Ok((format.into_iter().fold(job, Job::format), counting))
    }

    /// A job with no totals of its own.
    fn plain(&self, command: Option<&str>) -> PyResult<Job<'static>> {
        Ok(match (command, self.limit) {
            (None, Some(limit)) => Job::count(limit),
            (None, None) if self.unique => Job::solve_unique(),
            (None, None) => Job::solve(),
            (Some("canon"), _) => Job::canon(),
            (Some("rate"), _) => Job::rate(),
            (Some("minimize"), _) => Job::minimize(self.get("seed")?),
            (Some("solutions"), _) => Job::solutions(self.get("limit")?.unwrap_or(1000)),
            (Some("neighbors"), _) => {
                Job::neighbors(self.get("remove")?.unwrap_or(1), self.get("add")?.unwrap_or(1))
            }
            (Some("convert"), _) => {
                Job::convert(self.fields()?).zero_blanks(self.get("blank")? == Some('0'))
            }
            (Some("filter"), _) => Job::filter_by(self.criteria()?),
            (Some("shuffle"), _) => {
                Job::shuffle(self.get("seed")?.unwrap_or(0), self.get("copies")?.unwrap_or(1))
            }
            (Some(other), _) => return Err(PyValueError::new_err(format!("no command {other:?}"))),
        })
    }

    fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.arguments.get_item(name)?.map(|value| value.extract().map_err(Into::into)).transpose()
    }

    fn parsed<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get::<String>(name)?.map(|text| text.parse().map_err(raise)).transpose()
    }

    fn fields(&self) -> PyResult<Fields> {
        let fields = self.parsed("fields")?.unwrap_or_default();
        Ok(self.get("limit")?.into_iter().fold(fields, Fields::limit))
    }

    fn criteria(&self) -> PyResult<Criteria> {
        let mut criteria = Criteria::new();
        if let Some(names) = self.get::<String>("keep")? {
            let kinds: Result<Vec<Kind>, _> = names.split(',').map(str::parse).collect();
            criteria = criteria.kinds(&kinds.map_err(raise)?);
        }
        if self.get("minimal")? == Some(true) {
            criteria = criteria.minimal();
        }
        let criteria =
            self.get("clues")?.map(ranges::clues).into_iter().fold(criteria, Criteria::clues);
        let rating = self.get("rating")?.map(ranges::ratings).transpose()?;
        Ok(rating.into_iter().fold(criteria, Criteria::rating))
    }

    fn verify(&self) -> PyResult<(Job<'static>, Counting)> {
        let grading = Grading::new().extract(self.get("extract")? == Some(true));
        let grading = self.parsed("by")?.into_iter().fold(grading, Grading::by);
        let answers = self.get::<PathBuf>("answers")?.map(Input::file);
        let job = answers.into_iter().fold(Job::verify(&grading), Job::answers);
        let counting = move || {
            let groups =
                grading.groups().into_iter().map(|(value, it)| (format!(" for {value}"), it));
            let scores = [(String::new(), grading.total())].into_iter().chain(groups);
            let counts = scores.flat_map(|(group, it)| {
                let totals = [it.answers, it.right, it.blanks, it.right_blanks];
                let names = ["answers", "right", "blanks", "right_blanks"];
                names.map(|name| format!("{name}{group}")).into_iter().zip(totals)
            });
            vec![(String::new(), counts.collect())]
        };
        Ok((job, Box::new(counting)))
    }

    fn dedupe(&self) -> PyResult<(Job<'static>, Counting)> {
        let keep_seen = match self.get::<String>("keep")?.as_deref() {
            None | Some("new") => false,
            Some("seen") => true,
            Some(_) => return Err(PyValueError::new_err("keep is 'new' or 'seen'")),
        };
        let duplicates =
            Duplicates::new().exact(self.get("exact")? == Some(true)).keep_seen(keep_seen);
        let against: Vec<PathBuf> = self.get("against")?.unwrap_or_default();
        let job = against.iter().map(Input::file).fold(Job::dedupe(&duplicates), Job::against);
        let counting = move || {
            let names = against.iter().map(|path| format!("found in {}", path.display()));
            let counts = [("repeats".into(), duplicates.repeats())].into_iter();
            vec![(String::new(), counts.chain(names.zip(duplicates.found())).collect())]
        };
        Ok((job, Box::new(counting)))
    }

    fn describe(&self) -> PyResult<(Job<'static>, Counting)> {
        let description = Description::new(self.fields()?);
        let job = Job::describe(&description);
        let counting =
            move || description.histograms().into_iter().map(|it| (it.field, it.counts)).collect();
        Ok((job, Box::new(counting)))
    }
}
