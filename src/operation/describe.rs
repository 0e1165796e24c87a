//! `describe`: a histogram of each field.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::contract::{Needs, Operation};
use super::fields::Fields;
use super::histogram::{Counter, Histogram};
use super::stint::Stint;
use crate::engine::Search;
use crate::error::Error;
use crate::read::{Batch, Outline};
use crate::write::{Answers, Field, Output};

/// The fields that [`Job::describe`](crate::Job::describe) counts, and afterwards their histograms.
/// Clones share those.
///
/// ```
/// use ninefold::{Description, Input, Job};
///
/// let description = Description::new("status".parse()?);
/// Job::describe(&description).run([Input::file("data/hard.txt")], std::io::sink())?;
/// assert_eq!(description.histograms()[0].counts, [("unique".into(), 500)]);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Description {
    fields: Fields,
    counters: Arc<Mutex<Vec<(String, Counter)>>>,
}

impl Description {
    /// With nothing counted yet.
    pub fn new(fields: Fields) -> Self {
        Self { fields, counters: Arc::default() }
    }

    /// One for each field, from the last job.
    pub fn histograms(&self) -> Vec<Histogram> {
        self.counters().iter().map(|(name, counter)| counter.histogram(name)).collect()
    }

    fn counters(&self) -> MutexGuard<'_, Vec<(String, Counter)>> {
        self.counters.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Describe {
    description: Description,
    fields: OnceLock<Vec<Field>>,
}

impl Describe {
    pub fn new(description: &Description) -> Self {
        Self { description: description.clone(), fields: OnceLock::new() }
    }
}

impl Operation for Describe {
    fn command(&self) -> String {
        "describe".into()
    }

    fn needs(&self) -> Needs {
        let Needs { needs_whole_input, remembers, .. } =
            Needs::remembering("its totals are of the whole input");
        Needs { needs_whole_input, remembers, ..self.description.fields.needs() }
    }

    fn output(&self, inputs: &[&Outline]) -> Result<Output, String> {
        let fields = self.description.fields.resolve(inputs)?;
        *self.description.counters() =
            fields.iter().map(|field| (field.name.clone(), Counter::default())).collect();
        _ = self.fields.set(fields);
        Ok(Output::Nothing)
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        search: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let fields = self.fields.get().expect("the output is planned first");
        let mut counters = Vec::from_iter(fields.iter().map(|_| Counter::default()));
        let columns = self.description.fields.compute(batch, search, stint)?;
        columns.table(batch, fields).for_each_row(|_, _, row| {
            counters.iter_mut().zip(row).for_each(|(counter, value)| counter.count(value));
        });
        let description = self.description.clone();
        stint.answer_in_order(move |_| {
            description
                .counters()
                .iter_mut()
                .zip(counters)
                .for_each(|((_, all), more)| all.add(more));
            Ok(Answers::default())
        });
        Ok(Answers::default())
    }
}
