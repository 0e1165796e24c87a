//! Reads a record's samples as the figures that people quote.

use super::estimate::Estimate;
use super::method::Method;
use super::record::{BenchRecord, Measurement, Scope, Sustained, WorkDone};
use ninefold::{Backend, Engine};

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    One,
    All,
}

impl Threads {
    pub const BOTH: [Self; 2] = [Self::One, Self::All];

    pub fn text(self) -> &'static str {
        match self {
            Self::One => "one thread",
            Self::All => "all threads",
        }
    }
}

/// A record, seen through some of its workloads.
pub struct Figures<'a> {
    pub record: &'a BenchRecord,
    /// Safe to print, and unlike that of any other record beside it.
    pub label: String,
    /// Indices into the record's workloads. The methods take indices into this.
    pub workloads: Vec<usize>,
    pub method: Method,
}

impl<'a> Figures<'a> {
    pub fn whole(record: &'a BenchRecord) -> Self {
        Self {
            record,
            label: ninefold::printable(&record.label),
            workloads: (0..record.workloads.len()).collect(),
            method: Method::of(record),
        }
    }

    pub fn signature(&self, workload: usize) -> &'a WorkDone {
        &self.record.workloads[self.workloads[workload]]
    }

    fn count(&self, threads: Threads) -> usize {
        if threads == Threads::One { 1 } else { self.record.threads }
    }

    pub fn speed(&self, workload: usize, scope: Scope, threads: Threads) -> Option<Estimate> {
        let measurement =
            self.record.find(self.workloads[workload], scope, self.count(threads), None);
        Some(self.method.estimate(&[measurement?]))
    }

    /// The geometric mean over the workloads of the search's speed.
    pub fn score(&self, threads: Threads) -> Estimate {
        let [these, alone] = [self.count(threads), 1].map(|threads| {
            self.parts_of_score(threads, None).expect("records are checked for these")
        });
        self.method.estimate_together(&these, &alone)
    }

    /// The one-thread score on each kind of core, if there are several.
    pub fn kinds(&self) -> Vec<(&'a str, Estimate)> {
        let first = self.record.measurements.iter().filter(|it| it.setup.workload == 0);
        let kinds = first.filter_map(|it| it.setup.core.as_deref());
        let score = |kind| Some(self.method.estimate(&self.parts_of_score(1, Some(kind))?));
        kinds.filter_map(|kind| Some((kind, score(kind)?))).collect()
    }

    fn parts_of_score(&self, threads: usize, core: Option<&str>) -> Option<Vec<&'a Measurement>> {
        let find = |&workload: &usize| self.record.find(workload, Scope::Search, threads, core);
        self.workloads.iter().map(find).collect()
    }

    /// The sustained run, if it was of the last of these workloads.
    pub fn sustained(&self) -> Option<&'a Sustained> {
        let is_shown = self.workloads.last() == Some(&(self.record.workloads.len() - 1));
        self.record.sustained.as_ref().filter(|_| is_shown)
    }

    fn searches(&self, workload: usize) -> impl Iterator<Item = (&'a str, usize, Estimate)> {
        let (wanted, method) = ((self.workloads[workload], Scope::Search, &None), self.method);
        let is_wanted = move |Measurement { setup, .. }: &&Measurement| {
            (setup.workload, setup.scope, &setup.core) == wanted
        };
        let searches = self.record.measurements.iter().filter(is_wanted);
        searches.map(move |it| (&*it.setup.solver, it.setup.threads, method.estimate(&[it])))
    }

    pub fn gpu(&self, workload: usize) -> Option<Estimate> {
        self.searches(workload)
            .find(|(solver, ..)| *solver == Backend::Cuda.to_string())
            .map(|(.., speed)| speed)
    }

    /// The speed at each number of threads, on the last workload.
    pub fn scaling(&self) -> Vec<(usize, Estimate)> {
        let searches = self
            .searches(self.workloads.len() - 1)
            .filter(|(solver, ..)| *solver == self.record.backend);
        let mut scaling: Vec<_> = searches.map(|(_, threads, speed)| (threads, speed)).collect();
        scaling.sort_by_key(|&(threads, _)| threads);
        scaling
    }

    /// One thread's speed on the last workload with each back end, and then with `mrv`.
    pub fn solvers(&self) -> Vec<(&'a str, Estimate)> {
        let searches = self
            .searches(self.workloads.len() - 1)
            .filter(|&(solver, threads, _)| threads == 1 && solver != Backend::Cuda.to_string());
        let mut solvers: Vec<_> = searches.map(|(solver, _, speed)| (solver, speed)).collect();
        solvers.sort_by_key(|&(solver, _)| solver == Engine::Mrv.to_string());
        solvers
    }

    pub fn last_name(&self) -> String {
        self.name(self.workloads.len() - 1)
    }

    pub fn name(&self, workload: usize) -> String {
        ninefold::printable(&self.signature(workload).name)
    }
}
